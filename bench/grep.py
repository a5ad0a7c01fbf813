"""The workloads of `warpmatch grep`, and of compressed files. All are cold."""

import shutil
import subprocess
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path

from inputs import ENGLISH_BYTES
from measure import RUNS, Command, Timing, check_agreement, time_process
from workloads import CORES, Bench, lines, number, report

WORD_COUNTS = (1, 3, 10, 100, 1000, 10_000, 100_000)
CLOSE_TO_FASTEST = 1.3
NOISE_SECONDS = 0.05
GNU_GREP: Command = ["env", "LC_ALL=C", "grep"]
ONE_THREAD: dict[str, Command] = {"rg": ["rg", "-j", 1], "ugrep": ["ugrep", "-J", 1], "grep": GNU_GREP}
PACKED_BYTES = 256 << 20


def grep_of(bench: Bench) -> Command:
    return [bench.programs / "warpmatch", "grep"]


def count_or_none(output: bytes) -> Mapping[str, int]:
    """ripgrep prints nothing for no lines."""
    return number(output or b"0")


def time_peers(bench: Bench, words: Path) -> list[Timing]:
    """Some take minutes, so only those near the fastest on an eighth of the text are timed on all of it."""

    def time_peer(name: str, size: int, runs: int) -> Timing:
        command: Command = [*ONE_THREAD[name], "-aFc", "-f", words, bench.inputs.english(size)]
        return time_process(name, command, count_or_none, runs=runs, is_warm=runs > 0)

    names = list(filter(shutil.which, ONE_THREAD))
    for size in (1000, ENGLISH_BYTES // 8):  # The first round loads the programs.
        bench.inputs.english(size)
        with ThreadPoolExecutor(CORES) as pool:
            trials = list(pool.map(time_peer, names, repeat(size), repeat(0)))
    limit = CLOSE_TO_FASTEST * min(trial.seconds for trial in trials) + NOISE_SECONDS
    return [time_peer(trial.name, ENGLISH_BYTES, RUNS) for trial in trials if trial.seconds < limit]


def grep_words(bench: Bench) -> None:
    for count in WORD_COUNTS:
        words = bench.inputs.word() if count == 1 else bench.inputs.words(count)
        search: Command = ["-c", "-f", words, bench.inputs.english(ENGLISH_BYTES)]
        timings = [
            time_process("warpmatch -j 1", [*grep_of(bench), "-j", 1, "--device", "cpu", *search], number),
            time_process("warpmatch", [*grep_of(bench), *search], number),
        ]
        report(f"grep-words {count:,}", timings + time_peers(bench, words), ENGLISH_BYTES, "GB/s")


def grep_errors(bench: Bench) -> None:
    """tre-agrep's lines are compared on one copy of the text. ugrep misses some, so its count is only shown."""
    ours: Command = [*grep_of(bench), "-k", 2, "--device", "cpu", "-f", bench.inputs.word()]
    word = bench.inputs.word().read_text().strip()
    unit = bench.inputs.english()
    check_agreement(
        [
            time_process("warpmatch", [*ours, "-n", unit], runs=0),
            time_process("tre-agrep", ["env", "LC_ALL=C", "tre-agrep", "-n", "-k", "-E", 2, word, unit], runs=0),
        ]
    )
    text = bench.inputs.english(ENGLISH_BYTES)
    timings = [
        time_process("warpmatch -j 1", [*ours, "-c", "-j", 1, text], number),
        time_process("warpmatch", [*ours, "-c", text], number),
    ]
    report("grep-errors", timings, ENGLISH_BYTES, "GB/s")
    if shutil.which("ugrep"):
        peer = time_process("ugrep", [*ONE_THREAD["ugrep"], "-aFc", "-Z2", word, text], number, is_warm=True)
        print(f"| grep-errors | ugrep | {peer.seconds * 1000:,.3f} ms | | {peer.answer['count']} |", flush=True)


def grep_small(bench: Bench) -> None:
    search: Command = ["Webster", bench.inputs.english(1000)]
    timings = [
        time_process("warpmatch", [*grep_of(bench), *search], runs=501),
        time_process("grep", ["grep", "-F", *search], runs=501),
    ]
    report("grep-small", timings, 0, "")


def grep_tree(bench: Bench) -> None:
    search: Command = ["-aFn", "language", bench.inputs.english_tree()]
    timings = [
        time_process("warpmatch", [*grep_of(bench), "-r", *search], lines),
        time_process("grep", [*GNU_GREP, "-r", *search], lines),
    ]
    if shutil.which("rg"):
        timings.append(time_process("rg", ["rg", "-uu", *search], lines))
    report("grep-tree", timings, 0, "")


def grep_lines(bench: Bench) -> None:
    search: Command = ["-Fxvc", "-f", *bench.inputs.number_lists(3_000_000)]
    timings = [
        time_process("warpmatch -j 1", [*grep_of(bench), "-j", 1, *search], number),
        time_process("warpmatch", [*grep_of(bench), *search], number),
        time_process("grep", [*GNU_GREP, *search], number, runs=0),
    ]
    report("grep-lines", timings, 0, "")


def packed(bench: Bench, tool: str, size: int) -> Path:
    plain = bench.inputs.english(size)
    path = plain.with_suffix(f".{tool}")
    threads = ["-@", str(CORES)] if tool == "bgzip" else []
    if not path.exists():
        bench.inputs.write(path.name, [subprocess.check_output([tool, *threads, "-c", plain])])
    return path


def compressed(bench: Bench) -> None:
    def total(output: bytes) -> Mapping[str, int]:
        return {"count": sum(map(int, output.split()))}

    for name, paths in {
        "gzip": [packed(bench, "gzip", PACKED_BYTES)],
        "bgzip": [packed(bench, "bgzip", PACKED_BYTES)],
        "zstd": [packed(bench, "zstd", PACKED_BYTES)],
        "16 gzip files": [packed(bench, "gzip", PACKED_BYTES // 16)] * 16,
    }.items():
        search: Command = ["-aFhc", "language", *paths]
        timings = [
            time_process("warpmatch -j 1", [*grep_of(bench), "-j", 1, *search], total),
            time_process("warpmatch", [*grep_of(bench), *search], total),
        ]
        if shutil.which("ugrep"):
            timings.append(time_process("ugrep", ["ugrep", "-z", *search], total))
        report(f"compressed: {name}", timings, PACKED_BYTES, "GB/s")


WORKLOADS: dict[str, Callable[[Bench], None]] = {
    "grep-words": grep_words,
    "grep-errors": grep_errors,
    "grep-small": grep_small,
    "grep-tree": grep_tree,
    "grep-lines": grep_lines,
    "compressed": compressed,
}
