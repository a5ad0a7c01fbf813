"""The Python package beside the C++ calls that it makes, and beside its peers."""

import hashlib
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import ahocorasick_rs
import numpy as np
import polars as pl
import pyarrow as pa
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import lists
import warpmatch
from inputs import ENGLISH_BYTES
from measure import RUNS, Timing
from workloads import CORES, Bench, report

STRINGS = 1_000_000
Answer = Mapping[str, int | str]


def time_call(name: str, call: Callable[[], Any], answer: Callable[[Any], Answer]) -> Timing:
    result, seconds = call(), []
    for _ in range(RUNS):
        began = time.perf_counter()
        again = call()
        seconds.append(time.perf_counter() - began)
        del again
    return Timing(name, statistics.median(seconds), answer(result))


def numbers(values: Any) -> Answer:
    array = np.ascontiguousarray(values, np.int32)
    return {"count": int(array.sum()), "values": hashlib.sha256(array.data).hexdigest()}


def spans(found: Any) -> Answer:
    """Of warpmatch's table, or of ahocorasick-rs's list for each string."""
    if isinstance(found, list):
        rows = np.array([(record, *hit) for record, hits in enumerate(found) for hit in hits], np.int64)
    else:
        rows = np.column_stack([found[name] for name in ("record", "pattern", "start", "end")])
    return {"count": len(rows), "spans": hashlib.sha256(rows[np.lexsort(rows.T)].tobytes()).hexdigest()}


def english_lines(bench: Bench) -> Path:
    lines = (line for line in bench.inputs.dictionary.decode("cp1252", "replace").split("\n") if line)
    return bench.inputs.write(
        "lines-1m", (f"{line}\n".encode() for line in itertools.islice(itertools.cycle(lines), STRINGS))
    )


def column_peers(words: list[str], strings: list[str]) -> tuple[list[Timing], list[Timing]]:
    """polars builds its automaton in each call, and has no way not to."""
    series = pl.Series("text", strings)
    query = series.to_frame().lazy().select(pl.col("text").str.contains_any(words))
    automaton = ahocorasick_rs.AhoCorasick(words, implementation=ahocorasick_rs.Implementation.DFA)
    find = automaton.find_matches_as_indexes
    flags = [
        time_call("polars", lambda: series.str.contains_any(words), numbers),
        time_call("polars,streaming", lambda: query.collect(engine="streaming")["text"], numbers),
        time_call("ahocorasick-rs", lambda: [bool(find(string)) for string in strings], numbers),
    ]
    return flags, [time_call("ahocorasick-rs", lambda: [find(string, True) for string in strings], spans)]


def our_calls(bench: Bench, paths: tuple[Path, Path], columns: dict[str, Any], name: str, threads: int) -> list[Timing]:
    """In C++ on flat strings and on views, and then in Python on each kind of column."""
    lines, words = paths
    searcher = warpmatch.Searcher.from_file(words, device="cpu", threads=threads)
    contenders = [f"cpu-{name},threads={threads}{layout}" for layout in ("", ",views")]
    call, answer = (searcher.contains, numbers) if name == "contains" else (searcher.find, spans)
    return bench.race([lines, 1, words, 0, "lines"], contenders) + [
        time_call(f"{kind},threads={threads}", partial(call, text), answer) for kind, text in columns.items()
    ]


def column(bench: Bench) -> None:
    path = english_lines(bench)
    strings = path.read_text("utf-8").split("\n")[:-1]
    columns = {
        "large_string": pa.array(strings, pa.large_string()),
        "string": pa.array(strings),
        "polars column": pl.Series(strings),
        "list": strings,
    }
    for count in (10, 1000, 100_000):
        words = bench.inputs.words(count)
        flags, hits = column_peers(words.read_text().split(), strings)
        for threads in (1, CORES):
            # A call of two milliseconds is at the mercy of the host, so on all cores the race is run several times.
            for timings, name in ((flags, "contains"), (hits, "hits")):
                rounds = [
                    our_calls(bench, (path, words), columns, name, threads) for _ in range(RUNS if threads > 1 else 1)
                ]
                timings += [
                    sorted(same, key=lambda each: each.seconds)[len(same) // 2] for same in zip(*rounds, strict=True)
                ]
        report(f"python-column {count:,} contains", flags, 0, "")
        report(f"python-column {count:,} find", hits, 0, "")


def cdist(bench: Bench) -> None:
    """rapidfuzz is timed with its narrowest costs too, which take less memory than our 32 bits."""
    words = bench.inputs.words(10_000).read_text().split()
    long_ones = [path.read_text().split() for path in lists.random_strings(bench.inputs, 500, 1000)]
    for name, (left, right), narrowest in (("words", (words, words[::-1]), np.uint8), ("1,000", long_ones, np.uint16)):
        timings = []
        for threads in (1, CORES):
            calls: dict[str, Callable[[], Any]] = {
                "warpmatch": partial(warpmatch.cdist, left, right, device="cpu", threads=threads)
            }
            for dtype in (np.int32, narrowest):
                calls[f"rapidfuzz,{dtype.__name__}"] = partial(
                    process.cdist, left, right, scorer=Levenshtein.distance, dtype=dtype, workers=threads
                )
            timings += [time_call(f"{who},threads={threads}", call, numbers) for who, call in calls.items()]
        report(f"python-cdist {name}", timings, 0, "")


def loops(bench: Bench) -> None:
    """What a call costs, when there is one for each short string."""
    words = bench.inputs.words(100_000).read_text().split()
    measures: dict[str, Callable[[str, str], int]] = {
        "warpmatch": warpmatch.distance,
        "rapidfuzz": Levenshtein.distance,
    }

    def each(function: Callable[..., object], *arguments: list[str]) -> list[object]:
        return list(map(function, *arguments))

    timings = [time_call(name, partial(each, call, words, words[::-1]), numbers) for name, call in measures.items()]
    report("python-loops distance", timings, 0, "")
    find = ahocorasick_rs.AhoCorasick(words[:1000]).find_matches_as_indexes
    tests: dict[str, Callable[[str], bool]] = {
        "warpmatch": warpmatch.Searcher(words[:1000], device="cpu").contains,
        "ahocorasick-rs": lambda word: bool(find(word)),
    }
    report(
        "python-loops contains",
        [time_call(name, partial(each, call, words), numbers) for name, call in tests.items()],
        0,
        "",
    )


def cluster(bench: Bench) -> None:
    """Four workers on this machine share its cores, and any GPU. The files are in the page cache."""
    import distributed
    import pyarrow.parquet as pq

    import warpmatch.dask

    paths, words = [bench.inputs.english(ENGLISH_BYTES)] * 16, bench.inputs.words(1000)

    def search(searcher: warpmatch.Searcher) -> int:
        with tempfile.TemporaryDirectory() as folder:
            return sum(
                pq.read_metadata(part).num_rows for part in warpmatch.dask.find_in_files(searcher, paths, folder)
            )

    searchers = {device: warpmatch.Searcher.from_file(words, device=device) for device in bench.devices}
    timings = [time_call("one process", lambda: len(searchers["cpu"].find_in_files(paths)), numbers)]
    with distributed.Client(
        n_workers=4, threads_per_worker=max(CORES // 4, 1), host="127.0.0.1", dashboard_address=None
    ):
        timings += [time_call(f"dask,{device}", partial(search, each), numbers) for device, each in searchers.items()]
    report("python-cluster", timings, sum(path.stat().st_size for path in paths), "GB/s")
