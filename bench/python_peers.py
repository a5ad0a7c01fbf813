"""rapidfuzz and StringZillas, each used the fastest way that we know."""

import importlib
import statistics
import time
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from measure import Timing

Row = tuple[int, int, int]  # The left and right line numbers, and the cost.


def close_pairs(path: Path, errors: int, threads: int) -> tuple[float, list[Row]]:
    """Only the upper triangle is computed, in bands. Picking the pairs out of them is not timed."""
    band = 2048
    words = path.read_text().splitlines()
    seconds = 0.0
    rows: list[Row] = []
    for first in range(0, len(words), band):
        left, right = words[first : first + band], words[first:]
        began = time.perf_counter()
        costs = cdist(
            left, right, scorer=Levenshtein.distance, score_cutoff=errors, dtype=np.uint8, workers=threads
        ).ravel()
        seconds += time.perf_counter() - began
        for at in np.flatnonzero(costs <= errors).tolist():
            row, column = divmod(at, len(right))
            if row < column:
                rows.append((first + row + 1, first + column + 1, int(costs[at])))
    return seconds, rows


def nearest(left: Path, right: Path, count: int, step: int) -> tuple[float, list[Row]]:
    """Of every `step`th left line, on all cores."""
    sample, others = left.read_text().splitlines()[::step], right.read_text().splitlines()
    began = time.perf_counter()
    matrix = cdist(sample, others, scorer=Levenshtein.distance, dtype=np.uint8, workers=-1)
    seconds = time.perf_counter() - began
    return seconds, [
        (row * step + 1, column + 1, int(costs[column]))
        for row, costs in enumerate(matrix)
        for column in np.argsort(costs, kind="stable")[:count].tolist()
    ]


def stringzillas_matrix(left: Path, right: Path, runs: int) -> Timing:
    """On the first GPU, with the strings moved there already."""
    single, batch = (importlib.import_module(name) for name in ("stringzilla", "stringzillas"))
    device = batch.DeviceScope(gpu_device=0)
    engine = batch.LevenshteinDistances(capabilities=device)
    lists = [batch.to_device(single.Strs(path.read_text().splitlines())) for path in (left, right)]
    costs = engine(*lists, device=device)
    seconds = []
    for _ in range(runs):
        began = time.perf_counter()
        engine(*lists, device=device, out=costs)
        seconds.append(time.perf_counter() - began)
    flat = costs.ravel()
    answer = {"count": int(flat.sum()), "places": int(flat @ np.arange(flat.size, dtype=np.uint64))}
    return Timing("stringzillas-cuda", statistics.median(seconds), answer)
