"""How the time of a whole command grows with ten times its text, its patterns or its hits."""

from collections.abc import Callable

from inputs import repeat
from measure import Command, check_agreement, time_process
from workloads import Bench

MEGABYTE = 1_000_000


def growth(bench: Bench) -> None:
    inputs = bench.inputs

    def words(count: int, size: int) -> Command:
        return ["-f", inputs.words(count), inputs.english(size)]

    def guides(count: int, bases: int) -> Command:
        return ["-k", 3, "-f", inputs.guides(count), inputs.genome(bases)]

    def run_of(length: int) -> Command:
        return ["--format", "bed", "a", inputs.write(f"a-{length}.txt", repeat(b"a" * MEGABYTE, length))]

    def one_pattern(length: int) -> Command:
        return ["-c", "-f", inputs.guides(1, length), inputs.genome(len(inputs.fly))]

    searches: dict[str, Callable[[int], Command]] = {
        "text: 1,000 words in 200 MB": lambda times: words(1000, times * 200 * MEGABYTE),
        "text: 1,024 guides in 31 Mbp": lambda times: guides(1024, times * 31 * MEGABYTE),
        "patterns: 10,000 words in 200 MB": lambda times: words(times * 10_000, 200 * MEGABYTE),
        "patterns: 1,000 guides in 31 Mbp": lambda times: guides(times * 1000, 31 * MEGABYTE),
        "patterns: 10,000 guides in 31 Mbp": lambda times: guides(times * 10_000, 31 * MEGABYTE),
        "length: 100 kbp in fly": lambda times: one_pattern(times * 100_000),
        "hits: a million in one line": lambda times: run_of(times * MEGABYTE),
    }
    for name, search in searches.items():
        seconds = []
        for times in (1, 10):
            command: Command = [*bench.find, *search(times)]
            timing = time_process("warpmatch", command)
            check_agreement([timing, time_process("one thread", [*command, "--device", "cpu", "-j", 1], runs=0)])
            seconds.append(timing.seconds)
        small, large = seconds
        print(
            f"| growth: {name} | warpmatch | {small * 1000:,.0f} / {large * 1000:,.0f} ms | {large / small:.1f} x | |"
        )
