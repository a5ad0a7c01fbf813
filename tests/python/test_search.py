"""Searches of strings and lists, against the oracle."""

import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
import warpmatch
from warpmatch import Searcher

# Each width of a str's units and of UTF-8.
LETTERS = "abé語😀"
patterns_of = st.lists(st.text(LETTERS, min_size=3, max_size=6), min_size=1, max_size=3)
texts_of = st.lists(st.none() | st.text(st.sampled_from(LETTERS + "aab\0\ud800\udcc3\udca9"), max_size=40), max_size=6)
options_of = st.fixed_dictionaries(
    {
        "k": st.integers(0, 2),
        "metric": st.sampled_from(["edit", "hamming"]),
        "report": st.sampled_from(["sites", "ends", "best"]),
    }
)


@given(patterns=patterns_of, texts=texts_of, options=options_of, as_bytes=st.booleans())
def test_every_call_agrees_with_the_oracle(device, patterns, texts, options, as_bytes):
    if as_bytes:
        patterns = [pattern.encode() for pattern in patterns]
        texts = [text if text is None else text.encode(errors="surrogatepass") for text in texts]
    searcher = Searcher(patterns, device=device, **options)
    expected = oracle.hits(patterns, texts, **options)
    counts = [sum(row[0] == record for row in expected) for record in range(len(texts))]
    assert list(searcher.find(texts)) == expected
    assert searcher.count(texts).tolist() == counts
    assert searcher.contains(texts).tolist() == [count > 0 for count in counts]
    table = np.zeros((len(patterns), options["k"] + 1), int)
    for row in expected:
        table[row[1], row[4]] += 1
    assert np.array_equal(searcher.count_by_pattern(texts), table)
    for record, text in enumerate(texts):
        if text is not None:
            own = [(0, *row[1:]) for row in expected if row[0] == record]
            assert [row[:6] for row in searcher.find(text, cigar=True)] == own
            assert (searcher.count(text), searcher.contains(text)) == (len(own), bool(own))


@pytest.mark.parametrize("records", [1, 50_000])
def test_code_points_hold_across_chunks_and_threads(device, records):
    generator = random.Random(1)
    texts = ["".join(generator.choices(["ab", "é", "語", "x" * 20], k=600_000 // records)) for _ in range(records)]
    hits = Searcher(["ab", "語é"], device=device, threads=4).find(texts)
    assert len(hits) == sum(text.count("ab") + text.count("語é") for text in texts)
    assert all(texts[hit.record][hit.start : hit.end] == ["ab", "語é"][hit.pattern] for hit in hits)


def test_matches_have_their_text_and_alignment(device):
    assert list(Searcher("naïve", 1, ignore_case=True, device=device).find("So NAIVE!", cigar=True)) == [
        (0, 0, 3, 8, 1, ".", "NAIVE", "2=1X2=")
    ]
    assert Searcher(b"a\xffb").find(b"-a\xffb", cigar=True)[0].match == b"a\xffb"


def test_dna_options(device):
    assert list(Searcher(["GATTACA"], alphabet="dna", device=device).find("étgtaatc")) == [(0, 0, 1, 8, 0, "-")]
    assert list(Searcher(["GATTACA"], pam="NGG", device=device).find("GATTACATGG GATTACATTT")) == [
        (0, 0, 0, 10, 0, "+")
    ]
    assert not Searcher(["GATTACA"], alphabet="dna", strand="forward").contains("TGTAATC")
    assert Searcher(["GATTACA"], strand="both").contains("TGTAATC")
    assert Searcher(["ab"], window=(-3, None)).find("ababab").start.tolist() == [4]


def test_a_hit_that_splits_a_code_point_holds_all_of_it():
    searcher = Searcher([b"\xa9x\xe8"], alphabet="bytes")
    assert [hit[2:4] for hit in searcher.find("-éx語-")] == [(1, 4)]


def test_patterns_come_in_any_form():
    named = Searcher({"first": "ab", 2: "é"})
    assert (named.patterns, named.names) == (("ab", "é"), ("first", "2"))
    assert Searcher(pattern for pattern in [b"a\xff"]).names == ("a\\xff",)
    assert Searcher(np.array(["ab", "c"])).count("abc") == 2
    with pytest.warns(warpmatch.SearchWarning, match="no patterns"):
        assert len(Searcher([]).find(["a"])) == len(Searcher([]).find(b"a")) == 0
    assert Searcher("é").find("café".encode())[0].end == 5


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Searcher(["a", ""]), ValueError, "number 1 is empty"),
        (lambda: Searcher(["ab"], k=2), warpmatch.RequestError, "k"),
        (lambda: Searcher(["ab"], k=-1), ValueError, "k must be at least 0"),
        (lambda: Searcher(["ab"], k=1.0), TypeError, "k must be an int"),
        (lambda: Searcher(["ab"], metric="indel"), ValueError, "'edit', 'hamming', not 'indel'"),
        (lambda: Searcher(["ab"], alphabet="rna"), ValueError, "'auto'"),
        (lambda: Searcher(["ab"], window=3), TypeError, "pair"),
        (lambda: Searcher("ab", window=(0, 4)).count(["ab", "ééab"]), ValueError, "must be ASCII"),
        (lambda: Searcher(["ab"], device="tpu"), ValueError, "no device"),
        (lambda: Searcher(["ab"], device="cuda:99"), warpmatch.DeviceError, "GPU"),
        (lambda: Searcher(["ab", None]), ValueError, "item 1 is null"),
        (lambda: Searcher(["a\ud800"]), ValueError, "surrogate"),
        (lambda: Searcher(["ab", b"c"]), TypeError, "mixes"),
        (lambda: Searcher([b"ab"]).find("ab"), TypeError, "bytes but the text is str"),
        (lambda: Searcher("ab").find(["ab", 3]), TypeError, "item 1 is int"),
        (lambda: Searcher("ab").find(None), TypeError, "NoneType"),
        (lambda: Searcher("a", max_memory=2_000_000).find("a" * 1_000_000), MemoryError, "raise max_memory"),
        (
            lambda: Searcher("a", max_memory=2_000_000).find("a" * 1_000_000, cigar=True),
            MemoryError,
            "raise max_memory",
        ),
    ],
)
def test_mistakes_are_named(call, error, words):
    with pytest.raises(error, match=words):
        call()
