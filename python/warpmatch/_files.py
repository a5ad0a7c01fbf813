"""What searches of files share, on one machine or a cluster."""

import errno
import os
import stat
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from warpmatch import _core
from warpmatch._errors import warn

PathLike: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Format: TypeAlias = Literal["auto", "lines", "raw", "fasta", "fastq", "pcap", "jsonl"]


class Piece(NamedTuple):
    """A file, or the records that begin in a range of its bytes."""

    path: bytes
    label: bytes  # For the column `file`.
    start: int = 0
    stop: int | None = None


class Sample(NamedTuple):
    """What the first file that is not empty suggests."""

    format: str
    alphabet: str

    @classmethod
    def of(cls, file: _core.File | None) -> "Sample | None":
        return None if file is None else cls(file.format, file.alphabet)

    @property
    def holds_sequences(self) -> bool:
        return self.format in ("fasta", "fastq")

    def doubt_about(self, later: "Sample", ignores_case: bool) -> str | None:
        """The first file chooses for all, so one of another kind may have other hits than it would alone."""
        if later.alphabet == "dna" and self.alphabet != "dna":
            return "looks like DNA, but the first file did not; give alphabet='dna' to search both strands"
        if self.alphabet == "dna" and later.alphabet != "dna":
            return "does not look like DNA, but is searched as DNA, as the first file is; search it apart"
        if ignores_case or later.holds_sequences == self.holds_sequences:
            return None
        case = "either" if self.holds_sequences else "its own"
        return f"is searched in {case} case, as the first file is; give ignore_case=True, or search it apart"


def pieces_of(paths: PathLike | Iterable[PathLike]) -> list[Piece]:
    """`-` is a file's name here, not standard input."""
    labels = [os.fsencode(path) for path in ([paths] if isinstance(paths, (str, bytes, os.PathLike)) else paths)]
    if not labels:
        warn(["there are no files, so nothing can be found"])
    return [Piece(b"./-" if label == b"-" else label, label) for label in labels]


def check_readable(path: bytes) -> os.stat_result:
    """Raises what `open` would, before a long search and without opening a pipe."""
    name = os.fsdecode(path)
    status = os.stat(name)  # noqa: PTH116
    if stat.S_ISDIR(status.st_mode) or not os.access(name, os.R_OK):
        number = errno.EISDIR if stat.S_ISDIR(status.st_mode) else errno.EACCES
        raise OSError(number, os.strerror(number), name)
    return status


def open_first(pieces: list[Piece], options: _core.FileOptions) -> tuple[int, _core.File | None]:
    """The first that is not empty, with its place. A pipe cannot be opened again."""
    for place, piece in enumerate(pieces):
        file = _core.File.open(piece.path, options)
        if not file.is_empty:
            return place, file
    return len(pieces), None
