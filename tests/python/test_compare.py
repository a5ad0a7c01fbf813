"""Distances and joins, against the oracle."""

import re
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import oracle
import warpmatch

strings_of = st.text("abé語😀", max_size=9)
lists_of = st.lists(strings_of, max_size=6)
limits_of = st.none() | st.integers(0, 4)


@given(left=lists_of, right=lists_of, metric=st.sampled_from(["edit", "indel"]), k=limits_of, as_bytes=st.booleans())
def test_distances(device, left, right, metric, k, as_bytes):
    if as_bytes:
        left, right = [text.encode() for text in left], [text.encode() for text in right]
    options = {"metric": metric, "k": k, "device": device}
    expected = [
        [min(oracle.distance(one, other, metric), 99 if k is None else k + 1) for other in right] for one in left
    ]
    matrix = warpmatch.cdist(left, right, **options)
    assert (matrix.shape, matrix.dtype, matrix.tolist()) == ((len(left), len(right)), np.int32, expected)
    both = min(len(left), len(right))
    diagonal = matrix.diagonal().tolist()
    assert warpmatch.cpdist(left[:both], right[:both], **options).tolist() == diagonal
    assert [warpmatch.distance(*pair, **options) for pair in zip(left, right, strict=False)] == diagonal


@given(left=strings_of, right=strings_of)
def test_edit_scripts_are_optimal(device, left, right):
    cost, cigar = warpmatch.edit_script(left, right, device=device)
    steps = "".join(step * int(count) for count, step in re.findall(r"(\d+)(.)", cigar))
    assert cost == oracle.distance(left, right) == len(steps.replace("=", ""))
    assert (len(steps.replace("D", "")), len(steps.replace("I", ""))) == (len(left), len(right))


@given(
    left=lists_of,
    right=st.none() | lists_of,
    k=limits_of,
    top=st.none() | st.integers(1, 3),
    ratio=st.none() | st.fractions(0, 1, max_denominator=9),
)
def test_joins(device, left, right, k, top, ratio):
    assume((k, top, ratio) != (None, None, None))
    pairs = warpmatch.join(left, right, k=k, top=top, min_ratio=ratio and float(ratio), device=device)
    assert list(pairs) == oracle.pairs(left, right, k, ratio, top)
    assert pairs.offsets.tolist() == np.searchsorted(pairs.left, range(len(left) + 1)).tolist()


def test_known_answers():
    assert warpmatch.distance("Straße", "STRAẞE", ignore_case=True) == 0
    assert warpmatch.distance("é", "e", alphabet="bytes") == 2
    assert warpmatch.distance("é", "é".encode()) == warpmatch.distance("acgu", bytearray(b"ACGT"), alphabet="dna") == 0
    assert warpmatch.distance("karolin", "kathrin", metric="hamming") == 3
    assert warpmatch.distance("é" * 100_000, "a" + "é" * 99_000) == 1000
    assert warpmatch.edit_script("kitten", "sitting", k=2) == (3, "")
    for ratio in (5 / 6, Fraction(5, 6)):
        assert list(warpmatch.join(["abcdef", "abcdeX"], min_ratio=ratio)) == [(0, 1, 1)]


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: warpmatch.distance("a", None), TypeError, "NoneType"),
        (lambda: warpmatch.distance("a", np.zeros(2)), TypeError, "wider"),
        (lambda: warpmatch.distance("a", "\ud800"), ValueError, "surrogate"),
        (lambda: warpmatch.distance("a", "ab", metric="hamming"), ValueError, "equal lengths"),
        (lambda: warpmatch.cdist("abc", ["a"]), TypeError, "not one string"),
        (lambda: warpmatch.cdist(["a"] * 1_000_000, ["a"] * 1_000_000), MemoryError, "use join"),
        (lambda: warpmatch.cpdist(["a"], ["a", "b"]), ValueError, "do not pair up"),
        (lambda: warpmatch.cpdist(["a"], [float("nan")]), ValueError, "null"),
        (lambda: warpmatch.join(["a"]), ValueError, "at least one of"),
        (lambda: warpmatch.join(["a"], min_ratio=90), ValueError, "from 0 to 1"),
        (lambda: warpmatch.join(["a"], top=0), ValueError, "top must be at least 1"),
    ],
)
def test_mistakes_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()
