"""Dividing a cluster's search into parts, and the folder that holds them.

A part's name says all that a rerun needs: its place, and digests of the search, of the list of paths, and of its own
files as they were.
"""

import hashlib
import os
import pickle
import re
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from warpmatch import _core
from warpmatch._errors import InputError, RequestError
from warpmatch._files import Piece, Sample, check_readable, open_first

FORMAT_VERSION = 1
_RESOURCES = ("device", "threads", "max_memory", "expected_text")
_MOST_FILES_IN_A_PART = 2000
# A part, or with a dot before it one that is still to be renumbered or is being written.
_NAME = re.compile(
    r"(?P<dot>\.?)part-\d+-(?P<search>[0-9a-f]{12})-(?P<paths>[0-9a-f]{12})-(?P<own>[0-9a-f]{12})\.parquet"
    r"(?P<draft>\.[0-9a-f]{32})?"
)

Stamp = tuple[int, int]


def _digest(items: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for item in items:
        digest.update(ascii(item).encode() + b"\n")
    return digest.hexdigest()[:12]


@dataclass(frozen=True)
class Job:
    digest: str
    folder: Path
    format: str
    field: str | None
    part_size: int

    @classmethod
    def of(cls, state: dict[str, Any], folder: Path, format: str, field: str | None, part_size: int) -> "Job":
        """`state` is a Searcher's. Its resources change no hit, so a rerun may have others."""
        options = sorted(item for item in state["options"].items() if item[0] not in _RESOURCES)
        query = [state[key] for key in ("patterns", "names", "ignoring_case", "is_str")]
        return cls(
            _digest([FORMAT_VERSION, *query, options, format, field, part_size]),
            folder,
            format,
            field,
            part_size,
        )


@dataclass(frozen=True)
class Part:
    path: Path
    pieces: tuple[Piece, ...]
    stamps: tuple[Stamp, ...]
    is_continuation: bool  # Its records are numbered on from those of the part before,
    names_by_number: bool  # and perhaps named so too.
    earlier_records: int = 0

    @property
    def unnumbered_path(self) -> Path:
        return self.path.with_name(f".{self.path.name}")

    def check_unchanged(self) -> None:
        for piece, stamp in zip(self.pieces, self.stamps, strict=True):
            if _stamp_of(piece) != stamp:
                raise InputError(f"{os.fsdecode(piece.label)!r} has changed during the search; run it again")


def _stamp_of(piece: Piece) -> Stamp:
    status = check_readable(piece.path)
    if not stat.S_ISREG(status.st_mode):
        raise RequestError(f"a cluster searches regular files, which {os.fsdecode(piece.label)!r} is not")
    return status.st_size, status.st_mtime_ns


def _divided_format(piece: Piece, options: _core.FileOptions) -> str | None:
    """None unless it can be cut. A file that cannot be opened is left for its task to report."""
    try:
        file = _core.File.open(piece.path, options)
    except InputError:
        return None
    return file.format if file.is_divisible else None


def _groups(
    job: Job, pieces: list[Piece], options: _core.FileOptions
) -> Iterator[tuple[list[tuple[Piece, Stamp]], str | None]]:
    """Each with the format of its file, if it is a range of one."""
    group: list[tuple[Piece, Stamp]] = []
    held = 0
    for piece in pieces:
        size, _ = stamp = _stamp_of(piece)
        if group and (held + size > job.part_size or len(group) == _MOST_FILES_IN_A_PART):
            yield group, None
            group, held = [], 0
        if size > job.part_size and (format := _divided_format(piece, options)):
            count = -(-size // job.part_size)
            for at in range(count):
                yield [(piece._replace(start=size * at // count, stop=size * (at + 1) // count), stamp)], format
        else:
            group.append((piece, stamp))
            held += size
    if group or not pieces:
        yield group, None


def plan(job: Job, pickled_pieces: bytes) -> tuple[Sample | None, list[Part]]:
    """It runs on a worker, since the client need not see the files. Dask would walk through a plain list of them."""
    pieces: list[Piece] = pickle.loads(pickled_pieces)
    options = _core.FileOptions.of(job.format, job.field)
    groups = list(_groups(job, pieces, options))
    _, first = open_first(pieces, options)
    sample = Sample.of(first)
    parts, paths = [], _digest((piece.path, piece.label) for piece in pieces)
    for place, (group, format) in enumerate(groups):
        digest = _digest([sample and tuple(sample), *((*piece, *stamp) for piece, stamp in group)])
        path = job.folder / f"part-{place:07}-{job.digest}-{paths}-{digest}.parquet"
        is_continuation = format not in (None, "raw") and group[0][0].start > 0
        own, stamps = tuple(piece for piece, _ in group), tuple(stamp for _, stamp in group)
        parts.append(Part(path, own, stamps, is_continuation, format in ("lines", "jsonl")))

    job.folder.mkdir(parents=True, exist_ok=True)
    _adopt(job, paths, parts)
    remove_drafts(job)
    return sample, parts


def _names_in(folder: Path) -> list[re.Match[str]]:
    return [found for path in sorted(folder.iterdir()) if (found := _NAME.fullmatch(path.name))]


def _adopt(job: Job, paths: str, parts: list[Part]) -> None:
    """Moves the parts that are still good to their places, and removes those of files that have changed.

    If the list of paths is another, those might be all that is left of an earlier search, and so it is refused.
    """
    existing = [found for found in _names_in(job.folder) if not found["draft"]]
    names = {found[0].lstrip(".") for found in existing}
    vacant = defaultdict(list)
    for part in parts:
        if part.path.name not in names:
            vacant[part.path.stem.rpartition("-")[2]].append(part.path.name)
    wanted = {part.path.name for part in parts}
    moves = {}
    for found in existing:
        if found[0].lstrip(".") in wanted:
            continue
        target = vacant[found["own"]].pop() if vacant[found["own"]] else None
        if found["search"] != job.digest or (target is None and found["paths"] != paths):
            raise RequestError(
                f"{str(job.folder)!r} holds the parts of another search, with other "
                + ("paths" if found["search"] == job.digest else "patterns, options or part_size")
                + "; give the same to resume it, or choose another folder"
            )
        moves[job.folder / found[0]] = None if target is None else job.folder / (found["dot"] + target)
    for source, path in moves.items():
        if path is None:
            source.unlink(missing_ok=True)
        else:
            source.replace(path)


def remove_drafts(job: Job) -> None:
    """A killed worker leaves them."""
    for found in _names_in(job.folder):
        if found["draft"] and found["search"] == job.digest:
            (job.folder / found[0]).unlink(missing_ok=True)


@contextmanager
def written_atomically(path: Path) -> Iterator[Any]:
    draft = path.with_name(f".{path.name.lstrip('.')}.{uuid4().hex}")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
