"""The workloads of distances and joins. Rates count every cell of each table, whether it was computed or not."""

import hashlib
import importlib.util
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import lists
from lists import MEGABASE
from measure import RUNS, Command, Timing, time_calls, time_process
from workloads import CORES, Bench, report

SAMPLED_NAMES = 250


def race(bench: Bench, kind: str, paths: Sequence[Path], contenders: list[str]) -> list[Timing]:
    usable = [name for name in contenders if bench.has_gpu or not name.startswith(("host", "resident"))]
    if len(usable) == 1:  # Something must check it.
        usable.append("cpu,engine=pairs,once")
    return time_calls([bench.programs / "warpmatch_bench", "compare", kind, *paths, *usable])


def similar_pairs(bench: Bench) -> None:
    """WFA2 takes the square of the distance, so at 10% of a megabase it is run once."""
    for paths in lists.similar_pairs(bench.inputs):
        ours = race(
            bench, "pairs", paths, ["cpu,threads=1", "cpu", "host", "cpu,threads=1,cigar", "cpu,cigar", "host,cigar"]
        )
        once = ",once" if int(ours[0].answer["count"]) > 50_000 else ""
        peers = race(bench, "pairs", paths, [f"edlib{once}", f"wfa2{once}", f"wfa2,ultralow{once}"])
        report(f"similar-pairs {paths[1].name}", ours + peers, 0, "")


def unrelated_pair(bench: Bench) -> None:
    contenders = ["host", "host,engine=table", "cpu", "cpu,threads=1", "edlib,once"]
    report(
        "unrelated-pair",
        race(bench, "pairs", lists.random_sequences(bench.inputs, MEGABASE), contenders),
        MEGABASE**2,
        "G/s",
    )


def pair_sizes(bench: Bench) -> None:
    """What docs/hardware.md sets its projections beside."""
    for size in (1000, 4000, 16_000, 64_000, 256_000, MEGABASE):
        timings = race(bench, "pairs", lists.random_sequences(bench.inputs, size), ["host", "cpu", "cpu,threads=1"])
        report(f"pair-sizes {size:,}", timings, size**2, "G/s")


def huge_pair(bench: Bench) -> None:
    for edits in (1000, 100_000):
        timings = race(bench, "pairs", lists.huge_pair(bench.inputs, 100 * MEGABASE, edits), ["cpu,once", "host,once"])
        report(f"huge-pair {edits:,}", [*timings, Timing("as made", 0, {"count": edits})], 0, "")


def all_pairs(bench: Bench) -> None:
    for count, length in ((16_384, 100), (4096, 1000)):
        paths = lists.random_strings(bench.inputs, count, length)
        timings = race(bench, "matrix", paths, ["resident", "host", "cpu,once"])
        if bench.has_gpu and importlib.util.find_spec("stringzillas"):
            import python_peers  # Only these workloads need its packages.

            timings.append(python_peers.stringzillas_matrix(paths[0], paths[1], RUNS if length == 100 else 1))
        report(f"all-pairs {length:,}", timings, (count * length) ** 2, "G/s")


def lengths(bench: Bench) -> None:
    """Matrices and paired lists, on both sides of each length at which the engine changes."""
    for length in (16, 32, 33, 256, 1024, 1025, 4096, 8192, 8193, 30_000):
        count = min(8192, 2 * MEGABASE // length)
        timings = race(bench, "matrix", lists.random_strings(bench.inputs, count, length), ["resident", "cpu,once"])
        report(f"lengths: matrix {length:,}", timings, (count * length) ** 2, "G/s")
        count = 16 * MEGABASE // length
        timings = race(
            bench, "pairs", lists.random_strings(bench.inputs, count, length), ["host", "cpu", "cpu,threads=1,once"]
        )
        report(f"lengths: pairs {length:,}", timings, count * length**2, "G/s")


def digest(rows: Iterable[tuple[int, ...]], fact: str = "rows") -> dict[str, int | str]:
    return {fact: hashlib.sha256(repr(sorted(rows)).encode()).hexdigest()}


def numbers_in(output: bytes, left_step: int = 1) -> list[tuple[int, ...]]:
    rows = output.splitlines()
    return [
        tuple(map(int, row.split(b"\t", 3)[:3])) for row in rows if (int(row[: row.index(b"\t")]) - 1) % left_step == 0
    ]


def join_of(bench: Bench, *arguments: str | int | Path) -> Command:
    return [bench.programs / "warpmatch", "join", "--no-header", *arguments]


def join_words(bench: Bench) -> None:
    import python_peers

    def answer(output: bytes) -> Mapping[str, int | str]:
        return {"count": output.count(b"\n"), **digest(numbers_in(output))}

    words = bench.inputs.words(100_000)
    timings = []
    for threads in (1, CORES):
        command = join_of(bench, "-k", 2, words, "--device", "cpu", "-j", threads)
        for engine in ("auto", "dense", "pieces"):
            timings.append(time_process(f"warpmatch -j {threads}, {engine}", [*command, "--engine", engine], answer))
        seconds, rows = python_peers.close_pairs(words, 2, threads)
        timings.append(Timing(f"rapidfuzz on {threads}, once", seconds, digest(rows)))
    report("join-words", timings, 0, "")


def join_names(bench: Bench) -> None:
    """rapidfuzz checks a sample of the left names, and its time is scaled from that."""
    import python_peers

    count = 1_000_000
    step = count // SAMPLED_NAMES

    def answer(output: bytes) -> Mapping[str, int | str]:
        whole = hashlib.sha256(output).hexdigest()
        return {"count": output.count(b"\n"), "output": whole, **digest(numbers_in(output, step))}

    left, right = lists.names(bench.inputs, count)
    nearest = join_of(bench, "--top", 5, left, right)
    seconds, rows = python_peers.nearest(left, right, 5, step)
    timings = [Timing("rapidfuzz, scaled", seconds * step, digest(rows))]
    if bench.has_gpu:
        timings.append(
            time_process("cuda, first ever", [*nearest, "--device", "cuda"], answer, runs=0, first_ever=True)
        )
    timings.append(time_process("auto", nearest, answer, runs=RUNS if bench.has_gpu else 1, is_warm=True))
    report("join-names --top 5", timings, count**2, "G pairs/s")


def join_close_names(bench: Bench) -> None:
    close = join_of(bench, "-k", 2, *lists.names(bench.inputs, 1_000_000))
    timings = [time_process("auto", close)]
    timings += [
        time_process(f"{device}, dense", [*close, "--device", device, "--engine", "dense"], runs=0)
        for device in bench.devices
    ]
    report("join-close-names", timings, 0, "")


WORKLOADS: dict[str, Callable[[Bench], None]] = {
    "similar-pairs": similar_pairs,
    "unrelated-pair": unrelated_pair,
    "pair-sizes": pair_sizes,
    "huge-pair": huge_pair,
    "all-pairs": all_pairs,
    "lengths": lengths,
    "join-words": join_words,
    "join-names": join_names,
    "join-close-names": join_close_names,
}
