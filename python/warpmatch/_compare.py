"""Distances of lists, and joins."""

from fractions import Fraction
from numbers import Rational
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from warpmatch import _core
from warpmatch._errors import RequestError
from warpmatch._inputs import Strings, strings_of
from warpmatch._tables import Pairs

Metric: TypeAlias = Literal["edit", "indel", "hamming"]
Alphabet: TypeAlias = Literal["auto", "bytes", "utf8", "dna"]


def cdist(
    left: Strings,
    right: Strings,
    *,
    k: int | None = None,
    metric: Metric = "edit",
    ignore_case: bool = False,
    alphabet: Alphabet = "auto",
    device: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
) -> NDArray[np.int32]:
    """The distance of each left string to each right one, as a matrix with a row for each left one.

    The keywords are those of ``distance``. A null is an error. For the close pairs of long lists, ``join`` is faster
    and needs far less memory.
    """
    lists = strings_of(left, "left"), strings_of(right, "right")
    return _core.cdist(
        *lists, _core.CompareOptions.of(*lists, k, metric, ignore_case, alphabet, device, threads, max_memory)
    )


def cpdist(
    left: Strings,
    right: Strings,
    *,
    k: int | None = None,
    metric: Metric = "edit",
    ignore_case: bool = False,
    alphabet: Alphabet = "auto",
    device: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
) -> NDArray[np.int32]:
    """The distance of the first strings of two lists, of the second, and so on.

    The keywords are those of ``distance``. A null is an error, as are lists of unequal lengths.
    """
    lists = strings_of(left, "left"), strings_of(right, "right")
    options = _core.CompareOptions.of(*lists, k, metric, ignore_case, alphabet, device, threads, max_memory)
    return _core.cpdist(*lists, options).view(np.int32)


def _as_fraction(ratio: float | Fraction) -> tuple[int, int]:
    """A float stands for the simple fraction that it was rounded from, so that a pair at 0.9 or 5 / 6 passes."""
    if not 0 <= ratio <= 1:
        raise RequestError(f"min_ratio must be from 0 to 1, such as 0.9, not {ratio}")
    if isinstance(ratio, Rational):
        fraction = Fraction(ratio).limit_denominator(10**18)
    else:
        fraction = Fraction(str(ratio)).limit_denominator(2**31)
    return int(fraction.numerator), int(fraction.denominator)


def join(
    left: Strings,
    right: Strings | None = None,
    *,
    min_ratio: float | Fraction | None = None,
    top: int | None = None,
    k: int | None = None,
    metric: Metric = "edit",
    ignore_case: bool = False,
    alphabet: Alphabet = "auto",
    device: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
) -> Pairs:
    """All close pairs of two lists, in memory that follows the result.

    A pair must pass all of ``k``, ``min_ratio`` and ``top`` that are given, and one is needed. An empty or null string
    is in no pair. The other keywords are those of ``distance``.

    Args:
        right: Without it ``left`` is joined with itself: each pair once, or under ``top`` each string against all the
            others.
        k: The largest cost.
        min_ratio: The least ``1 - cost / longer length``; under ``"indel"``, ``1 - cost / sum of lengths``.
        top: Each left string keeps only this many of its cheapest pairs. Ties go to the earlier right string.
    """
    if k is None and min_ratio is None and top is None:
        raise RequestError("a join needs at least one of k, min_ratio and top")
    ones = strings_of(left, "left")
    others = None if right is None else strings_of(right, "right")
    options = _core.CompareOptions.of(
        ones, others or ones, k, metric, ignore_case, alphabet, device, threads, max_memory
    )
    ratio = None if min_ratio is None else _as_fraction(min_ratio)
    offsets, rights, costs = _core.join(ones, others, options, ratio, top)
    return Pairs(offsets.view(np.int64), rights.view(np.uint32).astype(np.int64), costs.view(np.int32))
