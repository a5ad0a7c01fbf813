"""Draws the README's chart from the tables of docs/performance.md."""

import re
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
from matplotlib.ticker import StrMethodFormatter

from study_plots import COLOURS, save

DOCS = Path(__file__).parents[1] / "docs"
BAR = 0.38


class Comparison(NamedTuple):
    label: str
    row: str  # How it begins.
    gpu: int | None  # Columns, from 0.
    cpu: int
    peer: int
    is_time: bool = False


COMPARISONS = [
    Comparison("1 word\nHyperscan", "`word` |", 3, 5, 6),
    Comparison("10,000 words\nHyperscan", "10,000 words |", 2, 3, 4),
    Comparison("4,379 Snort contents in traffic\nHyperscan", "rules, in traffic", 2, 3, 4),
    Comparison("1,024 guides within 5 edits, whole command\nSassy, scaled from a slice", "| 5 edits", 3, 6, 7, True),
    Comparison("A 1,024-mer within 50 edits\nedlib", "`long` |", 3, 5, 6),
    Comparison("All pairs of 1,000 letters\nStringZillas on the GPU", "4,096 x 4,096", 1, 3, 4),
    Comparison("grep for 1,000 words, one thread\nugrep", "1,000 | 180,507", None, 3, 4, True),
    Comparison("grep in a tree of small files\nripgrep", "`grep-tree`", None, 2, 4, True),
    Comparison("Smith-Waterman, one core\nparasail", "all †", None, 1, 2),
]


def speed_up(page: str, comparison: Comparison, column: int) -> float:
    (row,) = re.findall(rf"^\| ({re.escape(comparison.row)}.*)", page, re.MULTILINE)
    cells = [cell.split(":")[-1] for cell in row.split("|")]
    ours, theirs = (float(re.findall(r"[\d.]+", cells[at].replace(",", ""))[0]) for at in (column, comparison.peer))
    return theirs / ours if comparison.is_time else ours / theirs


def main() -> None:
    page = (DOCS / "performance.md").read_text()
    with plt.rc_context({"font.size": 9}):
        figure, axes = plt.subplots(figsize=(8.5, 4.6))
        on_gpu = {at - BAR / 2: speed_up(page, row, row.gpu) for at, row in enumerate(COMPARISONS) if row.gpu}
        on_cpu = {at + BAR / 2 * bool(row.gpu): speed_up(page, row, row.cpu) for at, row in enumerate(COMPARISONS)}
        for name, ratios, colour in (("on the GPU", on_gpu, COLOURS[0]), ("on the CPU", on_cpu, COLOURS[4])):
            bars = axes.barh(list(ratios), [ratio - 1 for ratio in ratios.values()], BAR, 1, color=colour, label=name)
            axes.bar_label(bars, [f"{float(f'{ratio:.2g}'):g}x" for ratio in ratios.values()], padding=3)
        axes.set(xscale="log", xlim=(0.1, 1500), xlabel="times as fast as the peer")
        axes.set_yticks(range(len(COMPARISONS)), [row.label.replace("\n", "\nagainst ") for row in COMPARISONS])
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.axvline(1, color="black", linewidth=0.8)
        axes.spines[["top", "right"]].set_visible(False)
        axes.invert_yaxis()
        axes.legend(frameon=False, loc="lower right")
        save(figure, DOCS / "plots" / "peers.svg")


if __name__ == "__main__":
    main()
