"""The plots of docs/techniques.md."""

from collections.abc import Callable
from pathlib import Path

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from study_rows import Row, Table, table_of

# Okabe and Ito's, which the colour-blind tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"]
TIMELINE_MILLISECONDS = 10


def draw_lines(
    axes: Axes, table: Table, title: str, across: str, up: str, value: Callable[[Row], float] = lambda row: row.rate
) -> None:
    measured = dict.fromkeys(variant for rows in table.values() for variant in rows)
    variants = sorted(measured, key=lambda variant: (variant != "generic", variant != "baked"))
    for variant, colour in zip(variants, COLOURS, strict=False):
        points = [(int(label), value(rows[variant])) for label, rows in table.items() if variant in rows]
        axes.loglog(*zip(*points, strict=True), "o-", color=colour, label=variant, markersize=3)
    axes.set(title=title, xlabel=across, ylabel=up)
    axes.minorticks_off()
    axes.set_xticks([int(label) for label in table], list(table))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)


def specialising(rows: list[Row]) -> Figure:
    figure, axes = plt.subplots(1, 3, figsize=(11, 3.4))
    draw_lines(axes[0], table_of(rows, "contents"), "Naive search", "rule contents", "GB/s")
    draw_lines(axes[1], table_of(rows, "automata"), "Aho-Corasick", "words", "GB/s")
    filters = table_of(rows, "convolution")
    dense = {name.removeprefix("random:"): each for name, each in filters.items() if name.startswith("random:")}
    draw_lines(axes[2], dense, "Convolution", "diameter", "GB/s of image")
    return figure


def tries(rows: list[Row]) -> Figure:
    figure, axes = plt.subplots(1, 2, figsize=(9, 3.4))
    draw_lines(axes[0], table_of(rows, "tries"), "Memory", "words", "MB", lambda row: row.memory / 1e6)
    draw_lines(axes[1], table_of(rows, "tries"), "Speed", "words", "GB/s")
    axes[0].legend().remove()
    axes[1].legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def timeline(rows: list[Row]) -> Figure:
    figure, axes = plt.subplots(2, 1, figsize=(9, 4.6), height_ratios=[1, 6], sharex=True)
    for each, label in zip(axes, table_of(rows, "timeline"), strict=True):
        chunks = [row for row in rows if (row.table, row.label) == ("timeline", label)]
        began = chunks[len(chunks) // 2].times[0]
        for step, name in enumerate(["to the GPU", "kernel", "back"]):
            bars = [(int(row.variant), *(1e3 * (at - began) for at in row.times[step : step + 2])) for row in chunks]
            shown = [(y, end - at, at) for y, at, end in bars if end > 0 and at < TIMELINE_MILLISECONDS]
            streams, widths, starts = zip(*shown, strict=True)
            each.barh(streams, widths, left=starts, color=COLOURS[step], label=name)
        each.set(ylabel="stream", yticks=range(0, int(label), 3), xlim=(0, TIMELINE_MILLISECONDS))
    axes[1].set_xlabel("ms, from the middle of the run")
    axes[0].legend(ncols=3, frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure


def save(figure: Figure, path: Path) -> None:
    """The same figures give the same file."""
    figure.tight_layout()
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "warpmatch"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def draw_all(rows: list[Row], folder: Path) -> None:
    plt.rcParams["font.size"] = 9
    folder.mkdir(exist_ok=True)
    for draw in (specialising, tries, timeline):
        save(draw(rows), folder / f"{draw.__name__}.svg")
