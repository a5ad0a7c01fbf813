"""The Searcher."""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, Literal, TypeAlias, get_args, overload

import numpy as np
from numpy.typing import NDArray

from warpmatch import _core
from warpmatch._compare import Alphabet
from warpmatch._errors import RequestError, check_version, warn
from warpmatch._files import Format, PathLike, Piece, Sample, check_readable, open_first, pieces_of
from warpmatch._inputs import String, Strings, source_of, strings_of
from warpmatch._tables import FileHit, Hit, Match, Table, Texts, table_of_hits

_PICKLE_VERSION = 1
_ALPHABETS = get_args(Alphabet)

Patterns: TypeAlias = str | bytes | Strings | Mapping[str, str] | Mapping[str, bytes]
Sink: TypeAlias = Callable[[Table[FileHit]], object]


class Searcher:
    """Literal patterns, made ready for search. Any number of threads may share one, and it can be pickled.

    A text is one string: a ``str``, a buffer of bytes, or an array of bytes on a GPU. Or it is many: a list, a column
    of NumPy, Arrow, pandas or polars, or a ``Column``. No hit crosses from one into the next, and a null has none.
    Positions count code points in a ``str`` and bytes in all else, so ``text[start:end]`` is the match.

    Args:
        patterns: One, a list or column of them, or a dict from names to patterns. They are numbered from 0.
        k: The errors allowed. Each pattern must be longer.
        metric: ``"edit"``, or ``"hamming"`` for substitutions only.
        alphabet: What a symbol is. ``"auto"`` is ``"utf8"``, a code point, for ``str`` patterns, and ``"bytes"`` for
            others; in files it is told from the first. ``"dna"`` takes IUPAC letters in any case, on both strands.
        strand: ``"both"``, ``"forward"`` or ``"reverse"``. This or ``pam`` makes ``"auto"`` choose DNA.
        report: ``"sites"`` gives each match once, ``"ends"`` every place where one ends, and ``"best"`` the cheapest
            sites of each string.
        pam: Letters that must follow each pattern without error, such as ``"NGG"``.
        window: Only ``text[start:stop]`` of each string is searched. It counts bytes, so a ``str`` must be ASCII.
        device: ``"auto"``, ``"cpu"``, ``"cuda"`` or a list such as ``"cuda:0,1"``. By default ``$WARPMATCH_DEVICE``, or
            else ``"auto"``, which starts a GPU once that pays.
        threads: By default, the cores this process may use.
        max_memory: In bytes. By default, half of the machine's.
        expected_text: Roughly how many bytes will be searched in all, so that no index is built that cannot pay.
    """

    def __init__(
        self,
        patterns: Patterns,
        k: int = 0,
        *,
        metric: Literal["edit", "hamming"] = "edit",
        ignore_case: bool = False,
        alphabet: Alphabet = "auto",
        strand: Literal["both", "forward", "reverse"] | None = None,
        report: Literal["sites", "ends", "best"] = "sites",
        pam: str | None = None,
        window: tuple[int | None, int | None] | None = None,
        device: str | None = None,
        threads: int | None = None,
        max_memory: int | None = None,
        expected_text: int | None = None,
    ) -> None:
        if alphabet not in _ALPHABETS:
            raise RequestError(f"alphabet must be one of {', '.join(map(repr, _ALPHABETS))}, not {alphabet!r}")
        if window is not None and not (isinstance(window, (tuple, list)) and len(window) == 2):
            raise TypeError("window must be a pair such as (0, 24) or (-150, None)")
        options = {
            "k": k,
            "metric": metric,
            "ignore_case": bool(ignore_case),
            "alphabet": "dna" if alphabet == "auto" and (strand or pam) else alphabet,
            "strand": strand or "both",
            "report": report,
            "pam": pam,
            "window": window or (None, None),
            "device": device,
            "threads": threads,
            "max_memory": max_memory,
            "expected_text": expected_text,
        }
        warn(self._compile(*_list_of(patterns), {name: _plain(value) for name, value in options.items()}, None))

    @classmethod
    def from_file(
        cls,
        path: PathLike,
        k: int = 0,
        *,
        format: Literal["auto", "lines", "fasta", "table", "hex", "snort"] = "auto",
        column: str | None = None,
        **options: Any,
    ) -> "Searcher":
        """Reads patterns and their names from a file of any format that the command's ``-f`` takes.

        ``"auto"`` goes by the extension, and ``column`` heads the patterns of a table. The other keywords are those of
        the constructor. With ``alphabet="dna"``, spaces are dropped and FASTA is also told by its first letter.
        """
        (piece,) = pieces_of(path)
        check_readable(piece.path)
        is_dna = options.get("alphabet") == "dna" or bool(options.get("pam") or options.get("strand"))
        patterns, warnings = _core.Patterns.read(piece.path, format, column, is_dna)
        warn(warnings)
        return cls(patterns, k, **options)  # type: ignore[arg-type]

    def _compile(
        self, patterns: _core.Patterns, is_str: bool, options: dict[str, Any], sample: Sample | None
    ) -> list[str]:
        self._is_str = is_str
        self._options = options
        self._guesses = options["alphabet"] == "auto"
        self._natives: dict[tuple[str, bool], _core.Searcher] = {}
        self._native, warnings = self._native_for(sample, patterns)
        return warnings

    def _native_for(self, sample: Sample | None, patterns: _core.Patterns) -> tuple[_core.Searcher, list[str]]:
        """As the command chooses, with any warnings if it is new. Sequences that are not DNA are proteins."""
        alphabet, ignore_case = self._options["alphabet"], self._options["ignore_case"]
        if self._guesses:
            alphabet = "utf8" if sample is None else sample.alphabet
            alphabet = "bytes" if alphabet == "utf8" and not self._is_str else alphabet
            ignore_case |= sample is not None and sample.holds_sequences
        if native := self._natives.get((alphabet, ignore_case)):
            return native, []
        # Two threads may both compile. A lock would stay held in a child that is forked meanwhile.
        options = self._options | {"alphabet": alphabet, "ignore_case": ignore_case}
        try:
            native = _core.Searcher.compile(patterns, options)
        except RequestError as error:
            if not (self._guesses and "give format=" in str(error)):
                raise
            advice = "from_file drops spaces, and tells FASTA by its first letter, only under alphabet='dna'"
            raise RequestError(f"{str(error).rpartition('; ')[0]}; {advice}") from None
        return self._natives.setdefault((alphabet, ignore_case), native), native.warnings()

    def __getstate__(self) -> dict[str, Any]:
        patterns = self._native.patterns()
        texts, names = Texts.of(patterns.texts(False)).tolist(), Texts.of(patterns.names(False)).tolist()
        return {
            "version": _PICKLE_VERSION,
            "patterns": texts,
            "names": None if names == texts else names,
            "ignoring_case": patterns.ignoring_case(),
            "is_str": self._is_str,
            "options": self._options,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._restore(state, None)

    def _restore(self, state: dict[str, Any], sample: Sample | None) -> list[str]:
        check_version(state, _PICKLE_VERSION, "Searcher")
        names = None if state["names"] is None else source_of(state["names"])
        patterns = _core.Patterns.of(source_of(state["patterns"]), names, state["ignoring_case"])
        return self._compile(patterns, state["is_str"], state["options"], sample)

    def __repr__(self) -> str:
        count = len(self._native.patterns())
        return f"<warpmatch.Searcher of {count:,} pattern{'s' * (count != 1)}, k={self._options['k']}>"

    @cached_property
    def patterns(self) -> tuple[str, ...] | tuple[bytes, ...]:
        """In the order of their numbers."""
        return tuple(Texts.of(self._native.patterns().texts(self._is_str)).tolist())

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Likewise. A pattern without a name is called by its text."""
        return tuple(Texts.of(self._native.patterns().names(True)).tolist())

    def _source(self, text: object) -> _core.Source:
        source = source_of(text)
        if source.is_str and self._guesses and not self._is_str:
            raise TypeError("the patterns are bytes but the text is str; convert either, or give an alphabet")
        return source

    @overload
    def find(self, text: String | Strings, *, cigar: Literal[False] = False) -> Table[Hit]: ...
    @overload
    def find(self, text: String | Strings, *, cigar: Literal[True]) -> Table[Match]: ...
    def find(self, text: String | Strings, *, cigar: bool = False) -> Table[Hit] | Table[Match]:
        """Every hit, overlapping or not, in the order of record, end, pattern and strand.

        With ``cigar`` each also has its text and alignment, which takes longer.
        """
        if cigar:
            return table_of_hits(Match, *self._native.find_matches(self._source(text), self._is_str))
        return table_of_hits(Hit, self._native.find(self._source(text)), {})

    @overload
    def count(self, text: String) -> int: ...  # type: ignore[overload-overlap]
    @overload
    def count(self, text: Strings) -> NDArray[np.int64]: ...
    def count(self, text: String | Strings) -> int | NDArray[np.int64]:
        """The number of hits in one string, or in each of many."""
        counts = self._native.count(self._source(text))
        return counts if isinstance(counts, int) else counts.view(np.int64)

    @overload
    def contains(self, text: String) -> bool: ...  # type: ignore[overload-overlap]
    @overload
    def contains(self, text: Strings) -> NDArray[np.bool_]: ...
    def contains(self, text: String | Strings) -> bool | NDArray[np.bool_]:
        """Whether one string has a hit, or each of many."""
        flags = self._native.contains(self._source(text))
        return flags if isinstance(flags, bool) else flags.view(np.bool_)

    def count_by_pattern(self, text: String | Strings) -> NDArray[np.int64]:
        """The number of hits in all of the text, with a row for each pattern and a column for each cost."""
        return self._native.count_by_pattern(self._source(text)).view(np.int64).reshape(-1, self._options["k"] + 1)

    @overload
    def find_in_files(
        self, paths: PathLike | Iterable[PathLike], *, format: Format = ..., field: str | None = ..., sink: None = None
    ) -> Table[FileHit]: ...
    @overload
    def find_in_files(
        self, paths: PathLike | Iterable[PathLike], *, format: Format = ..., field: str | None = ..., sink: Sink
    ) -> None: ...
    def find_in_files(
        self,
        paths: PathLike | Iterable[PathLike],
        *,
        format: Format = "auto",
        field: str | None = None,
        sink: Sink | None = None,
    ) -> Table[FileHit] | None:
        """The hits that ``warpmatch find`` prints, from one file or many: plain, gzip or zstd. Positions count bytes.

        Args:
            format: ``"auto"`` tells lines, FASTA, FASTQ and captures apart.
            field: Of JSON Lines, which it makes ``"auto"`` choose.
            sink: Takes the hits in batches, so that memory does not grow with them. It is called in order, but from any
                thread. What it returns is ignored; it may raise to stop the search.
        """
        options = _core.FileOptions.of(format, field)
        pieces = pieces_of(paths)
        for piece in pieces:
            check_readable(piece.path)
        place, first = open_first(pieces, options)
        table, _, warnings = self._search_pieces(pieces[place:], options, Sample.of(first), sink, first)
        warn(warnings)
        if sink is None:
            return table
        if table:
            sink(table)
        return None

    def _search_pieces(
        self,
        pieces: list[Piece],
        options: _core.FileOptions,
        sample: Sample | None,
        sink: Sink | None,
        first: _core.File | None = None,
    ) -> tuple[Table[FileHit], list[int], list[str]]:
        """The rows that the sink has not had, the records of each piece, and warnings."""
        forward = None if sink is None else lambda rows: sink(table_of_hits(FileHit, *rows))
        native, warnings = self._native_for(sample, self._native.patterns())
        rows, records, more, kinds = _core.search_files(native, pieces, options, first, self._is_str, forward)
        if self._guesses and sample is not None:
            for kind, name in kinds.items():
                if doubt := sample.doubt_about(Sample(*kind), self._options["ignore_case"]):
                    more.append(f"{name} {doubt}")
        return table_of_hits(FileHit, *rows), records, warnings + more

    def explain(self) -> str:
        """What was chosen and why, and how many bytes each device has scanned, for people to read."""
        parts = []
        for native in list(self._natives.values()):
            scanned, decision = native.usage()
            lines = [f"gpu: {decision}\n"] * bool(decision) + [
                f"{name}: {size} bytes\n" for name, size in scanned.items()
            ]
            parts.append(native.explain() + "".join(lines))
        return "\n".join(parts)


def _plain(value: Any) -> Any:
    """NumPy's scalars would end up in pickles, and make equal options look different."""
    if isinstance(value, (tuple, list)):
        return tuple(map(_plain, value))
    if isinstance(value, str):
        return "".join(value)
    return operator.index(value) if hasattr(value, "__index__") and not isinstance(value, bool) else value


def _list_of(patterns: Any) -> tuple[_core.Patterns, bool]:
    """With whether they are text."""
    if isinstance(patterns, _core.Patterns):
        return patterns, patterns.is_text()
    names = None
    if isinstance(patterns, Mapping):
        names, patterns = source_of([str(name) for name in patterns]), list(patterns.values())
    texts = strings_of([patterns] if isinstance(patterns, (str, bytes, bytearray)) else patterns, "patterns")
    return _core.Patterns.of(texts, names, []), texts.is_str or texts.count == 0
