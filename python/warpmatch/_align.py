"""Alignments with substitution scores and affine gaps."""

import os
from collections.abc import Mapping
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from warpmatch import _core
from warpmatch._errors import RequestError, warn
from warpmatch._files import Format, PathLike, check_readable, pieces_of
from warpmatch._inputs import Strings, strings_of
from warpmatch._tables import Alignment, FileAlignment, Table, table_of_alignments

Mode: TypeAlias = Literal["local", "global", "semi-global"]
Molecule: TypeAlias = Literal["auto", "protein", "dna"]
Matrix: TypeAlias = PathLike | Mapping[tuple[str, str], float]

_MAX_SCORE = 32767


def _native_matrix(matrix: Matrix | None) -> bytes | tuple[bytes, list[int]] | None:
    if matrix is None:
        return None
    if isinstance(matrix, (str, bytes, os.PathLike)):
        return pieces_of(matrix)[0].path
    if not hasattr(matrix, "items"):
        raise TypeError(f"matrix must be a name, a path or a mapping of pairs of letters, not {type(matrix).__name__}")
    scores = {}
    for key, score in matrix.items():
        if len(key) != 2 or not all(isinstance(each, str) and len(each) == 1 and each.isascii() for each in key):
            raise RequestError(f"a matrix's keys are pairs of ASCII letters, such as ('A', 'C'), not {key!r}")
        if isinstance(score, (str, bytes)) or not -_MAX_SCORE <= score <= _MAX_SCORE or score != int(score):
            raise RequestError(f"the score of {key!r} is no whole number from {-_MAX_SCORE} to {_MAX_SCORE}")
        scores[key[0], key[1]] = int(score)
    scores = {(other, one): score for (one, other), score in scores.items()} | scores
    letters = sorted({one for one, _ in scores})
    try:
        return "".join(letters).encode(), [scores[one, other] for one in letters for other in letters]
    except KeyError as error:
        raise RequestError(f"the matrix has no score for {error}") from None


def _sequences(strings: Strings | str | bytes, name: str) -> _core.Source:
    if isinstance(strings, os.PathLike):
        raise TypeError(f"{name} must be sequences, not a path; align_file takes a file of targets")
    if isinstance(strings, str) and "." in strings and os.path.isfile(strings):  # noqa: PTH113 (Path fails on long text)
        raise RequestError(f"{name} must be sequences, but {strings!r} is a file; align_file takes a file of targets")
    return strings_of([strings] if isinstance(strings, (str, bytes)) else strings, name)


def _keywords(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {"top": None, **arguments, "matrix": _native_matrix(arguments["matrix"])}


def align(
    queries: Strings | str | bytes,
    targets: Strings | str | bytes,
    *,
    top: int | None = 10,
    mode: Mode = "local",
    alphabet: Molecule = "auto",
    matrix: Matrix | None = None,
    match: int | None = None,
    mismatch: int | None = None,
    gap_open: int | None = None,
    gap_extend: int | None = None,
    device: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
) -> Table[Alignment]:
    """Each query's best targets with their alignments, in the order of query, falling score and target.

    One string counts as a list of one. A null is an error. Case is ignored, a letter is a byte, and of DNA only the
    strand that is given is aligned. Targets on a GPU are scored where they lie.

    Args:
        top: How many targets each query keeps; ``None`` for all. Ties go to the earlier target.
        mode: ``"local"`` (Smith-Waterman; a score of 0 is no hit), ``"global"``, or ``"semi-global"`` for all of the
            query and the best part of the target.
        alphabet: ``"auto"`` is told from the matrix, or else from the queries' first 10,000 letters.
        matrix: ``"BLOSUM62"`` (the default for protein), another BLOSUM or PAM, a file in NCBI's format, or a mapping
            from (query's letter, target's letter) to score, in which one order may stand for both.
        match, mismatch: In place of a matrix. For DNA, 2 and -3.
        gap_open, gap_extend: A gap of L letters costs ``gap_open + L * gap_extend``: 11 and 1 for protein, 5 and 2 for
            DNA. parasail's and Biopython's cost of opening is the sum of the two.
        device, threads, max_memory: As for a ``Searcher``.
    """
    keywords = _keywords(locals())
    rows, warnings = _core.align(_sequences(queries, "queries"), _sequences(targets, "targets"), keywords)
    warn(warnings)
    return table_of_alignments(Alignment, rows)


def align_file(
    queries: Strings | str | bytes,
    path: PathLike,
    *,
    format: Format = "auto",
    field: str | None = None,
    column: str | None = None,
    top: int | None = 10,
    mode: Mode = "local",
    alphabet: Molecule = "auto",
    matrix: Matrix | None = None,
    match: int | None = None,
    mismatch: int | None = None,
    gap_open: int | None = None,
    gap_extend: int | None = None,
    device: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
) -> Table[FileAlignment]:
    """As ``align``, with the records of a file as targets: plain, gzip or zstd.

    FASTA, FASTQ and JSON Lines are read a block at a time, and may be larger than memory, though no record may.
    ``field`` names the key of JSON Lines that holds the targets, and ``column`` their heading in a CSV or TSV file.
    """
    keywords = _keywords(locals())
    name = pieces_of(os.fspath(path))[0].path
    check_readable(name)
    options = _core.FileOptions.of(format, field)
    rows, warnings = _core.align_file(_sequences(queries, "queries"), name, options, keywords)
    warn(warnings)
    return table_of_alignments(FileAlignment, rows)


def alignment_scores(
    queries: Strings | str | bytes,
    targets: Strings | str | bytes,
    *,
    mode: Mode = "local",
    alphabet: Molecule = "auto",
    matrix: Matrix | None = None,
    match: int | None = None,
    mismatch: int | None = None,
    gap_open: int | None = None,
    gap_extend: int | None = None,
    device: str | None = None,
    threads: int | None = None,
    max_memory: int | None = None,
) -> NDArray[np.int64]:
    """The score of each query against each target, with a row for each query. The keywords are those of ``align``."""
    keywords = _keywords(locals())
    lists = _sequences(queries, "queries"), _sequences(targets, "targets")
    scores, warnings = _core.alignment_scores(*lists, keywords)
    warn(warnings)
    return scores.view(np.int64).reshape(lists[0].count, lists[1].count)
