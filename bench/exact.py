"""The workloads of exact search for many patterns."""

import statistics
from collections.abc import Callable
from pathlib import Path

from inputs import ENGLISH_BYTES, HOSTILE_KINDS
from measure import Command, peak_memory, time_process
from workloads import ON_TWO_CORES, Bench, lines, number, report

HOSTILE_BYTES = 100_000_000
BASELINE_BYTES = 256 << 20
ONE_CORE = ["cpu-count,threads=1", "hyperscan-count,threads=1"]


def gpu(bench: Bench, *contenders: str) -> list[str]:
    return list(contenders) if bench.has_gpu else []


def count(bench: Bench, workload: str, text: Path, patterns: Path, contenders: list[str]) -> list[float]:
    """Returns the seconds that each takes for 2 GiB."""
    timings = bench.race([text, ENGLISH_BYTES, patterns, 0, "bytes"], contenders)
    report(workload, timings, ENGLISH_BYTES, "GB/s")
    return [timing.seconds for timing in timings]


def count_everywhere(bench: Bench, workload: str, text: Path, patterns: Path) -> None:
    """The hits themselves are compared in one copy of the text."""
    checkers = [f"{place}-hits,once" for place in (*gpu(bench, "resident", "host"), "cpu", "hyperscan")]
    report(f"{workload}, one copy", bench.race([text, text.stat().st_size, patterns, 0, "bytes"], checkers), 0, "")
    count(bench, workload, text, patterns, [*gpu(bench, "resident-count"), "cpu-count", "hyperscan-count"])


def has_traffic(bench: Bench) -> bool:
    if bench.inputs.rules is None or not bench.inputs.captures:
        print("| rules | give --rules and --capture | | | |")
        return False
    return True


def word_sets(bench: Bench) -> None:
    for size in (1000, 10_000, 100_000):
        count_everywhere(bench, f"word-sets: {size:,}", bench.inputs.english(), bench.inputs.words(size))


def rules(bench: Bench) -> None:
    if has_traffic(bench) and bench.inputs.rules:
        count_everywhere(bench, "rules", bench.inputs.traffic(), bench.inputs.rules)


def exact_core(bench: Bench) -> None:
    inputs = bench.inputs
    searches = {"1 word": (inputs.english(), inputs.word())}
    searches |= {f"{size:,} words": (inputs.english(), inputs.words(size)) for size in (10, 1000, 10_000, 100_000)}
    if has_traffic(bench) and inputs.rules:
        searches["rules"] = (inputs.traffic(), inputs.rules)
    seconds = [count(bench, f"exact-core: {name}", *search, ONE_CORE) for name, search in searches.items()]
    mean = statistics.geometric_mean(theirs / ours for ours, theirs in seconds)
    print(f"| exact-core | geometric mean | | {mean:.2f} x Hyperscan | |", flush=True)


def domains(bench: Bench) -> None:
    for size in (1_000_000, 10_000_000):
        search: Command = ["-f", *bench.inputs.domains(size, planted=1000, size=10_000_000)]
        ours: Command = [*ON_TWO_CORES, *bench.find, "-c", *search]
        timings = [time_process("warpmatch", ours, number)]
        if size == 1_000_000:
            timings.append(time_process("grep", ["env", "LC_ALL=C", "grep", "-Fo", *search], lines, runs=0))
        else:
            timings.append(time_process("rows", [*bench.find, "--no-header", *search], lines, runs=0))
        report(f"domains: {size:,}", timings, 0, "")
        print(f"| domains: {size:,} | warpmatch | | {peak_memory(ours, [])[0] / 1e6:.0f} MB | |", flush=True)


def blocklist(bench: Bench) -> None:
    listed, text = bench.inputs.domains(1_000_000, planted=1000, size=10_000_000)
    count(bench, "blocklist", text, listed, [*gpu(bench, "resident-count"), "cpu-count", "cpu-hits,once"])


def hostile(bench: Bench) -> None:
    for kind in HOSTILE_KINDS:
        for length in (10, 10_000):
            patterns, unit = bench.inputs.hostile(kind, length)
            contenders = [*gpu(bench, "resident-count"), ONE_CORE[0], "plain-count"]
            timings = bench.race([unit, HOSTILE_BYTES, patterns, 0, "bytes"], contenders)
            report(f"hostile: {kind}, {length:,}", timings, HOSTILE_BYTES, "GB/s")


def exact_engines(bench: Bench) -> None:
    for size in (1, 10, 1000):
        engines = ["auto", "aho-corasick", "pfac"] + ["brute-force", "horspool", "quick-search"] * (size <= 10)
        contenders = [f"{place}-count,engine={name}" for place in (*gpu(bench, "resident"), "cpu") for name in engines]
        patterns = bench.inputs.words(size) if size > 1 else bench.inputs.word()
        timings = bench.race([bench.inputs.english(), BASELINE_BYTES, patterns, 0, "bytes"], contenders)
        report(f"exact-engines: {size:,}", timings, BASELINE_BYTES, "GB/s")


WORKLOADS: dict[str, Callable[[Bench], None]] = {
    "word-sets": word_sets,
    "rules": rules,
    "exact-core": exact_core,
    "domains": domains,
    "blocklist": blocklist,
    "hostile": hostile,
    "exact-engines": exact_engines,
}
