"""The definitions, as slowly and plainly as they can be written. They take str or bytes."""

from fractions import Fraction


def table_of(rows, columns, is_start_free=False, substitution=1):
    table = [[0 if is_start_free else at for at in range(len(columns) + 1)]]
    for row, symbol in enumerate(rows, 1):
        above, line = table[-1], [row]
        for at, other in enumerate(columns):
            line.append(min(above[at] + substitution * (symbol != other), above[at + 1] + 1, line[at] + 1))
        table.append(line)
    return table


def distance(left, right, metric="edit"):
    if metric == "hamming":
        return sum(one != other for one, other in zip(left, right, strict=True))
    return table_of(left, right, substitution=2 if metric == "indel" else 1)[-1][-1]


def start_of(table, pattern, text, end):
    row = len(pattern)
    while row > 0:
        if end > 0 and table[row][end] == table[row - 1][end - 1] + (pattern[row - 1] != text[end - 1]):
            row, end = row - 1, end - 1
        elif end > 0 and table[row][end] == table[row][end - 1] + 1:
            end -= 1
        else:
            row -= 1
    return end


def places(pattern, text, k, metric, report):
    """Each is (start, end, cost)."""
    size = len(pattern)
    if metric == "hamming" or k == 0:
        windows = [
            (at, at + size, distance(pattern, text[at : at + size], "hamming")) for at in range(len(text) - size + 1)
        ]
        return [window for window in windows if window[2] <= k]
    table = table_of(pattern, text, is_start_free=True)
    ends = [(end, cost) for end, cost in enumerate(table[-1]) if cost <= k]

    def is_shadowed(end, cost):
        return any(abs(end - other) <= cost + its and (its, -other) < (cost, -end) for other, its in ends)

    kept = [(end, cost) for end, cost in ends if report == "ends" or not is_shadowed(end, cost)]
    return [(start_of(table, pattern, text, end), end, cost) for end, cost in kept]


def hits(patterns, texts, k=0, metric="edit", report="sites"):
    """As the rows of `Searcher.find`."""
    rows = []
    for record, text in enumerate(texts):
        own = [
            (record, number, *place, ".")
            for number, pattern in enumerate(patterns)
            for place in places(pattern, text or pattern[:0], k, metric, report)
        ]
        least = min((row[4] for row in own), default=0)
        rows += sorted((row for row in own if report != "best" or row[4] == least), key=lambda row: (row[3], row[1]))
    return rows


def pairs(left, right, k, min_ratio, top):
    """As the rows of `join`."""
    rows = []
    for row, one in enumerate(left):
        close = []
        for column, other in enumerate(left if right is None else right):
            if not one or not other or (right is None and (column == row if top else column <= row)):
                continue
            cost = distance(one, other)
            ratio = 1 - Fraction(cost, max(len(one), len(other)))
            if (k is None or cost <= k) and ratio >= (min_ratio or 0):
                close.append((cost, column))
        rows += [(row, column, cost) for cost, column in sorted(close)[:top]]
    return rows
