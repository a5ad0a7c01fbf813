"""The workloads of approximate search at scale."""

import hashlib
import random
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path

from inputs import BARCODE_LENGTH, GENOME_BASES, WINDOW, read_fasta
from measure import RUNS, Command, Timing, peak_memory, time_process, whole_output
from workloads import CORES, ON_TWO_CORES, Bench, number, report


def digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def rows(output: bytes) -> Mapping[str, int | str]:
    return {"count": output.count(b"\n") - 1, **whole_output(output)}


def table(output: bytes) -> Mapping[str, int | str]:
    """Of --count-by pattern."""
    counts = [[int(field) for field in line.split()[1:]] for line in output.splitlines()[1:]]
    least = [(at, next(cost for cost, count in enumerate(row) if count)) for at, row in enumerate(counts) if any(row)]
    return {"count": sum(map(sum, counts)), "least": digest(least), **whole_output(output)}


def sassy(guides: Path, texts: list[bytes], errors: int, *, both_strands: bool, threads: int, runs: int) -> Timing:
    """It picks other ends than warpmatch's sites, so what can be compared is each pattern's least cost."""
    import sassy_peer  # Only these workloads need the package.

    name, seconds, least = sassy_peer.Search(read_fasta(guides), texts, errors, both_strands, threads).fastest(runs)
    return Timing(name, seconds, {"least": digest(sorted(least.items()))})


def least_costs(bench: Bench, search: Command) -> str:
    return str(time_process("check", [*bench.find, "--count-by", "pattern", *search], table, runs=0).answer["least"])


def guides(bench: Bench) -> None:
    for count in (1024, 16384):
        search: Command = [bench.inputs.fly_letters(), GENOME_BASES, bench.inputs.guides(count), 3, "dna"]
        contenders = ["resident-count", "cpu-count,once"] if bench.has_gpu else ["cpu-count", "cpu-hits,once"]
        report(f"guides: {count}", bench.race(search, contenders), 2 * count * GENOME_BASES, "G/s")


def nfa(bench: Bench) -> None:
    bases = 8 * len(bench.inputs.fly)
    places = ["resident", "cpu"] if bench.has_gpu else ["cpu"]
    for errors in (1, 3, 7, 15):
        search: Command = [bench.inputs.fly_letters(), bases, bench.inputs.guides(1, 1024), errors, "dna"]
        contenders = [f"{place}-count,engine={engine}" for place in places for engine in ("nfa", "myers")]
        report(f"nfa: {errors} edits", bench.race(search, contenders), 2 * bases, "G/s")


def engines(bench: Bench) -> None:
    """For the planner's costs: its choice beside each engine, on one core and on a GPU."""
    for count, errors, metric in [(1, 3, ""), (4, 1, ""), (4, 3, ""), (32, 3, ""), (32, 6, ""), (32, 6, ",hamming")]:
        for place, copies in [("resident-count", 50), ("cpu-count,threads=1", 1)][0 if bench.has_gpu else 1 :]:
            bases = copies * len(bench.inputs.fly)
            search: Command = [bench.inputs.fly_letters(), bases, bench.inputs.guides(count), errors, "dna"]
            contenders = [f"{place}{metric},engine={engine}" for engine in ("auto", "myers", "nfa", "seed")]
            timings = bench.race(search, contenders)
            report(f"engines: {count} guides, k {errors}", timings, 2 * count * bases, "G/s")


def repeats(bench: Bench) -> None:
    """Every position is a candidate for every guide, so seeds must give way to the scan."""
    generator = random.Random(1)
    listed = (b"A" * 12 + bytes(generator.choices(b"CGT", k=11)) + b"\n" for _ in range(1024))
    patterns = bench.inputs.write("half-poly-a.txt", listed)
    text = bench.inputs.write("poly-a.txt", [b"A" * 10**6, patterns.read_bytes()[:23]])
    for place, bases in [("resident-count", 10**8), ("cpu-count", 10**6 * CORES)][0 if bench.has_gpu else 1 :]:
        contenders = [place, f"{place},engine=myers", f"{place},engine=seed,once"]
        timings = bench.race([text, bases, patterns, 3, "dna"], contenders)
        report("repeats", timings, 2 * 1024 * bases, "G/s")


def one_pattern(bench: Bench) -> None:
    letters = bench.inputs.plain_fly
    text = bench.inputs.write("plain-fly.txt", [letters])
    for length, errors in [(23, 3), (100, 10), (1024, 50)]:
        pattern = bench.inputs.guides(1, length)
        contenders = ["cpu-hits,threads=1,forward", "cpu-hits,threads=1,forward,engine=myers"]
        timings = bench.race([text, len(letters), pattern, errors, "dna"], contenders)
        least = least_costs(bench, ["--alphabet", "dna", "--strand", "forward", "-k", errors, "-f", pattern, text])
        timings[0] = Timing(timings[0].name, timings[0].seconds, {**timings[0].answer, "least": least})
        timings.append(sassy(pattern, [letters], errors, both_strands=False, threads=1, runs=RUNS))
        report(f"one-pattern: {length}, {errors} edits", timings, len(letters), "G/s")


def one_core(bench: Bench) -> None:
    letters = bench.inputs.plain_fly
    patterns = bench.inputs.guides(1024)
    search: Command = ["-k", 3, "-f", patterns, bench.inputs.write("plain-fly.fa", [b">fly\n", letters, b"\n"])]
    ours = time_process("warpmatch -j 1", [*bench.find, "--device", "cpu", "-j", 1, *search], rows)
    timings = [
        Timing(ours.name, ours.seconds, {**ours.answer, "least": least_costs(bench, search)}),
        sassy(patterns, [letters], 3, both_strands=True, threads=1, runs=1),
    ]
    report("one-core", timings, 2 * 1024 * len(letters), "G/s")


def on_each_device(bench: Bench, search: Command, read: Callable[[bytes], Mapping[str, int | str]]) -> list[Timing]:
    """With a GPU, the CPU runs once, to check it."""
    command: Command = [*bench.find, *search, "--device"]
    timings = [time_process("cpu", [*command, "cpu"], read, runs=0)]
    if bench.has_gpu:
        timings.append(time_process("cuda", [*command, "cuda"], read))
        timings.append(time_process("cuda, first ever", [*command, "cuda"], read, runs=0, first_ever=True))
    return [*timings, time_process("auto", [*command, "auto"], read)]


def cold_guides(bench: Bench) -> None:
    for count in (1024, 100_000):
        search: Command = ["-k", 3, "-f", bench.inputs.guides(count), bench.inputs.genome(GENOME_BASES)]
        report(f"cold-guides: {count}", on_each_device(bench, search, rows), 2 * count * GENOME_BASES, "G/s")


def cold_counts(bench: Bench) -> None:
    """Sassy searches a slice that has no N, cut into a text for each core, and its time is scaled."""
    for source, errors in [("chrX", 3), ("fly", 5)]:
        patterns = bench.inputs.guides(1024, source=source)
        search: Command = ["-k", errors, "-f", patterns]
        genome = bench.inputs.genome(GENOME_BASES, source)
        timings = on_each_device(bench, ["--count-by", "pattern", *search, genome], table)

        stretch = bench.inputs.longest_without_n(source)
        size = min(500_000, len(stretch) // CORES)
        texts = [stretch[at * size : (at + 1) * size] for at in range(CORES)]
        part = bench.inputs.write(f"{source}-slice-{CORES}.fa", (b">part\n%s\n" % text for text in texts))
        peer = sassy(patterns, texts, errors, both_strands=True, threads=CORES, runs=3)
        if peer.answer["least"] != least_costs(bench, [*search, part]):
            raise SystemExit(f"the answers differ on a slice of {source}")
        timings.append(Timing(f"{peer.name}, scaled", peer.seconds * GENOME_BASES / (size * CORES), timings[0].answer))
        report(f"cold-counts: {source}, {errors} edits", timings, 2 * 1024 * GENOME_BASES, "G/s")


def barcodes(bench: Bench) -> None:
    """Every read must have a hit, and one that holds barcodes exactly must have just those."""
    patterns, reads = bench.inputs.barcodes(3_000_000, 1_000_000)
    options: Command = ["-k", 1, "--report", "best", "--window", f":{WINDOW}", "--strand", "forward", "--device", "cpu"]
    command: Command = [*ON_TWO_CORES, *bench.find, *options, "--format", "bed", "-f", patterns, reads]
    known = set(patterns.read_bytes().split())

    def check(output: bytes) -> Mapping[str, int]:
        exact: dict[int, set[int]] = defaultdict(set)
        for name, start, _, _, cost, _ in map(bytes.split, output.splitlines()):
            exact[int(name)] |= {int(start)} if cost == b"0" else set()
        for read, letters in enumerate(reads.read_bytes().split()[1::4]):
            starts = {at for at in range(WINDOW - BARCODE_LENGTH + 1) if letters[at : at + BARCODE_LENGTH] in known}
            if exact.get(read) != starts:
                raise SystemExit(f"read {read} has the wrong barcodes")
        return {"count": output.count(b"\n")}

    timing = time_process("warpmatch", command, check)
    peak, count = peak_memory(command, [])
    print(f"| barcodes | two cores | {timing.seconds * 1000:,.0f} ms | {peak / 1e6:,.0f} MB | {count} |", flush=True)


def auto(bench: Bench) -> None:
    """The guides have more sizes, around the one where a GPU begins to pay."""
    sizes = [10**power for power in range(6, 11)]
    for name, more in [("word", []), ("guides", [15 * 10**8, 2 * 10**9])]:
        for size in sorted(sizes + more):
            search: Command = (
                ["-f", bench.inputs.word(), bench.inputs.english(size)]
                if name == "word"
                else ["-k", 3, "-f", bench.inputs.guides(1024), bench.inputs.genome(size)]
            )
            command: Command = [*bench.find, "-c", *search, "--device"]
            timings = [time_process(device, [*command, device], number) for device in [*bench.devices, "auto"]]
            report(f"auto: {name}, {size:,} bytes", timings, size, "GB/s")


def agreement(bench: Bench) -> None:
    """Whole sets of ends beside Sassy's, in repeats and out of them. The times are of one run."""
    import sassy_peer

    for source, errors in [("fly", 3), ("fly", 5), ("chrX", 3)]:
        letters = bench.inputs.longest_without_n(source)[:2_000_000]
        text = bench.inputs.write(f"{source}-stretch.fa", [b">part\n", letters, b"\n"])
        patterns = bench.inputs.guides(1024, source=source)

        def ends(output: bytes) -> Mapping[str, int | str]:
            fields = map(bytes.split, output.splitlines())
            found = [(int(row[2]), int(row[3].removeprefix(b"guide")), int(row[4])) for row in fields]
            return {"count": len(found), "ends": digest(found)}

        search: Command = ["-k", errors, "--report", "ends", "--strand", "forward", "--format", "bed", "-f", patterns]
        timings = [time_process(at, [*bench.find, *search, text, "--device", at], ends, runs=0) for at in bench.devices]
        began = time.perf_counter()
        found = sassy_peer.all_ends(read_fasta(patterns), letters, errors)
        timings.append(Timing("Sassy", time.perf_counter() - began, {"count": len(found), "ends": digest(found)}))
        report(f"agreement: {source}, {errors} edits", timings, 0, "")


WORKLOADS: dict[str, Callable[[Bench], None]] = {
    workload.__name__.replace("_", "-"): workload
    for workload in (
        guides,
        nfa,
        engines,
        repeats,
        one_pattern,
        one_core,
        cold_guides,
        cold_counts,
        barcodes,
        auto,
        agreement,
    )
}
