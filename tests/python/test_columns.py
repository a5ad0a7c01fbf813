"""Every kind of column goes in as the list of its strings would, and results come out to every library."""

import array
import ctypes
import gc
import itertools
import mmap
import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import oracle
import warpmatch
from warpmatch import Column, Searcher

PATTERNS = ["aba", "éa語"]
STR_TYPES = [pa.string(), pa.large_string(), pa.string_view()]
BYTES_TYPES = [pa.binary(), pa.large_binary(), pa.binary_view()]
texts_of = st.lists(st.none() | st.text("abé語", max_size=30), max_size=20)


def encoded(texts):
    return [text if text is None else text.encode() for text in texts]


@given(texts=texts_of, kind=st.sampled_from(STR_TYPES + BYTES_TYPES), cuts=st.lists(st.integers(0, 20), max_size=3))
def test_arrow_slices_nulls_and_chunks(device, texts, kind, cuts):
    whole = pa.array(["abab"] * 3 + texts + ["aba"], kind)[3:-1]
    cuts = [0, *sorted(cuts), 20]
    chunks = pa.chunked_array([whole[start:stop] for start, stop in itertools.pairwise(cuts)])
    searcher = Searcher(PATTERNS, 1, device=device)
    expected = oracle.hits(PATTERNS, texts, 1) if kind in STR_TYPES else list(searcher.find(encoded(texts)))
    for column in (whole, chunks):
        assert list(searcher.find(column)) == expected
        assert searcher.count(column).tolist() == searcher.count(texts).tolist()


CONTAINERS = {
    "polars": lambda texts: pl.Series(texts, dtype=pl.String),
    "polars-gathered": lambda texts: pl.Series(texts[::-1], dtype=pl.String).reverse(),
    "polars-object": lambda texts: pl.Series(texts, dtype=pl.Object),
    "polars-categorical": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "pandas": lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
    "pandas-arrow": lambda texts: pd.Series(texts, dtype=pd.ArrowDtype(pa.string())),
    "pandas-python": lambda texts: pd.Series(texts, dtype="string[python]"),
    "pandas-object": lambda texts: pd.Series(texts, dtype=object),
    "pandas-categorical": lambda texts: pd.Series(texts, dtype="category"),
    "pandas-index": pd.Index,
    "arrow": pa.array,
    "arrow-chunks": lambda texts: pa.chunked_array([texts[:9], texts[9:1000], texts[1000:]], pa.string()),
    "arrow-dictionary": lambda texts: pa.array(texts).dictionary_encode(),
    "arrow-null-in-dictionary": lambda texts: pa.array(texts).dictionary_encode(null_encoding="encode"),
    "numpy-object": lambda texts: np.array(texts, dtype=object),
    "generator": iter,
}


@pytest.fixture(scope="module")
def many():
    generator = random.Random(1)
    sizes = generator.choices([0, 3, 12, 13, 60], k=30_000)
    return [None if size == 0 else "".join(generator.choices("abcé語", k=size)) for size in sizes]


@pytest.mark.parametrize("container", CONTAINERS)
def test_each_container(device, many, container):
    make, searcher = CONTAINERS[container], Searcher(PATTERNS, device=device, threads=3)
    assert searcher.find(make(many)) == searcher.find(many)
    assert searcher.contains(make(many)).tolist() == [any(each in (text or "") for each in PATTERNS) for text in many]
    assert warpmatch.join(make(many[:300]), k=1) == warpmatch.join(many[:300], k=1)
    with pytest.raises(ValueError, match=f"item {many.index(None)} is null"):
        warpmatch.cdist(make(many[:300]), ["a"])


@pytest.mark.parametrize("kind", STR_TYPES[:2])
def test_what_lies_under_a_null_is_not_searched(kind):
    _, offsets, data = pa.array(["aba"] * 3, kind).buffers()
    column = pa.Array.from_buffers(kind, 3, [pa.py_buffer(bytes([0b101])), offsets, data])
    assert Searcher("aba").count(column).tolist() == [1, 0, 1]


def test_rarer_arrow_types():
    searcher = Searcher("ab")
    assert searcher.count(pa.array([b"xx", b"ab", None, b"ab"], pa.binary(2))[1:]).tolist() == [1, 0, 1]
    assert searcher.count(pa.nulls(2)).tolist() == [0, 0]
    assert searcher.count(pa.chunked_array([], pa.string())).tolist() == []


def test_arrow_memory_is_let_go():
    before = pa.total_allocated_bytes()
    Searcher("ab").find(pa.chunked_array([["ab"] * 1000] * 2))
    gc.collect()
    assert pa.total_allocated_bytes() <= before


def test_buffers_are_one_string(tmp_path):
    text = b"-ab-ab"
    (tmp_path / "text").write_bytes(text)
    with (tmp_path / "text").open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        spread = np.frombuffer(text, np.uint8).repeat(2)[::2]
        for buffer in (
            bytearray(text),
            memoryview(text),
            mapped,
            spread,
            array.array("B", text),
            pa.py_buffer(text),
            ctypes.create_string_buffer(text),
        ):
            assert Searcher("ab").find(buffer).start.tolist() == [1, 4]


@pytest.mark.parametrize("width", [np.int32, np.int64])
def test_bytes_with_offsets(width):
    assert Searcher("ab").count(Column(b"-abab", np.array([1, 3, 4, 5], width))).tolist() == [1, 0, 0]


def damaged_offsets():
    offsets = np.array([0, 1, 2, 3], np.int32)
    column = pa.Array.from_buffers(pa.string(), 3, [None, pa.py_buffer(offsets), pa.py_buffer(b"abc")])
    offsets[1] = 900
    return column


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: pa.table({"text": ["a"]}), TypeError, "pick one"),
        (lambda: pd.DataFrame({"text": ["a"]}), TypeError, "pick one"),
        (lambda: pa.array([1]), TypeError, "format 'l'"),
        (lambda: np.zeros((2, 2), np.uint8), TypeError, "one dimension"),
        (lambda: np.zeros(2), TypeError, "float64"),
        (lambda: array.array("i", [1]), TypeError, "int32"),
        (lambda: Column(b"ab", [0, 3]), ValueError, "offsets"),
        (lambda: Column(b"ab", []), TypeError, "one more"),
        (damaged_offsets, ValueError, "damaged"),
    ],
)
def test_what_is_no_text_is_refused(make, error, words):
    with pytest.raises(error, match=words):
        Searcher("ab").find(make())


@pytest.mark.parametrize("texts", [["xabé", "", "ab"], []])
def test_results_go_to_each_library(texts):
    for table in (
        Searcher("abé", 1).find(texts),
        Searcher("abé", 1).find(texts, cigar=True),
        warpmatch.join(texts, k=2),
    ):
        rows = [tuple(row) for row in table]
        assert len(rows) == len(table) and bool(rows) == bool(texts)
        pa.table(table).validate(full=True)
        assert pa.table(table).to_pylist() == [row._asdict() for row in table]
        assert pl.DataFrame(table).rows() == rows
        assert list(table.to_pandas().itertuples(index=False)) == rows
        assert list(pd.DataFrame(table).itertuples(index=False)) == rows
        assert np.asarray(table).tolist() == rows
        assert table.cost.tolist() == table["cost"].tolist() == [row.cost for row in table]
        assert (list(table[::-1]), list(table[1:])) == (rows[::-1], rows[1:])
        assert list(table[table.cost - 1 < 0]) == [row for row in table if row.cost == 0]


def test_the_type_of_a_match_does_not_depend_on_the_data():
    tables = [pa.table(Searcher("ab").find(texts, cigar=True)) for texts in (["ab"], [], [None])]
    assert pa.concat_tables(tables)["match"].to_pylist() == ["ab"]
