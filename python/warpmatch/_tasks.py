"""What a cluster's workers run. Each task may be run again, or twice at once, with the same result."""

import hashlib
import itertools
import json
import os
import pickle
import socket
import threading
from dataclasses import dataclass
from errno import EADDRINUSE
from functools import cache
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from warpmatch import _core
from warpmatch._devices import devices
from warpmatch._files import Sample
from warpmatch._parts import FORMAT_VERSION, Job, Part, written_atomically
from warpmatch._searcher import Searcher

Found = tuple[int, list[str]]  # The records of a part's last piece, and warnings.

_FOUND = "warpmatch.found"
_compiling = threading.Lock()
_searchers: dict[str, tuple[Searcher, list[str]]] = {}  # By call.


@dataclass(frozen=True)
class Query:
    job: Job
    sample: Sample | None
    call: str
    state: bytes


@cache
def _turn_on_host() -> tuple[int, socket.socket]:
    """The least number that no other worker with the same GPUs holds.

    It is held by binding a name that nobody connects to, which the kernel frees when the process dies.
    """
    gpus = hashlib.sha256(os.fsencode(os.environ.get("CUDA_VISIBLE_DEVICES", "all"))).hexdigest()[:16]
    holder = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
    for turn in itertools.count():
        try:
            holder.bind(f"\0warpmatch-{gpus}-{turn}")
            break
        except OSError as error:
            if error.errno != EADDRINUSE:
                raise
    return turn, holder


def own_device(asked: str | None) -> str:
    """The workers of a host take its GPUs in turn, unless the searcher or the environment names a device."""
    asked = asked or os.environ.get("WARPMATCH_DEVICE") or "auto"
    if asked not in ("auto", "cuda"):
        return asked
    gpus = [device.name for device in devices()[1:] if device.usable]
    if not gpus:
        return "cpu" if asked == "auto" else asked
    return gpus[_turn_on_host()[0] % len(gpus)]


def _compile(query: Query) -> tuple[Searcher, list[str]]:
    """A worker runs as many tasks as it has threads, so each gets one unless the searcher says otherwise."""
    state = pickle.loads(query.state)
    options = state["options"]
    options.update(device=own_device(options["device"]), threads=options["threads"] or 1)
    searcher = Searcher.__new__(Searcher)
    return searcher, searcher._restore(state, query.sample)


def forget(call: str) -> None:
    _searchers.pop(call, None)


def _describe(writer: Any, found: Found) -> None:
    writer.add_key_value_metadata({"warpmatch.version": str(FORMAT_VERSION), _FOUND: json.dumps(found)})


def _found_in(path: os.PathLike[str]) -> Found | None:
    try:
        records, warnings = json.loads(pq.read_metadata(path).metadata[_FOUND.encode()])
    except FileNotFoundError:
        return None
    return records, warnings


def search(part: Part, query: Query) -> Found:
    target = part.unnumbered_path if part.is_continuation else part.path
    if found := _found_in(target) or _found_in(part.path):
        return found
    if query.call not in _searchers:
        with _compiling:
            _searchers[query.call] = _searchers.get(query.call) or _compile(query)
    searcher, warnings = _searchers[query.call]
    options = _core.FileOptions.of(query.job.format, query.job.field)
    no_rows, _, _ = searcher._search_pieces([], options, query.sample, None)
    with written_atomically(target) as file, pq.ParquetWriter(file, pa.table(no_rows).schema) as writer:

        def write(rows: object) -> None:
            writer.write_table(pa.table(rows))

        rest, counts, more = searcher._search_pieces(list(part.pieces), options, query.sample, write)
        write(rest)
        part.check_unchanged()
        _describe(writer, found := (counts[-1] if counts else 0, warnings + more))
    return found


def renumber(part: Part) -> None:
    try:
        source = pq.ParquetFile(part.unnumbered_path)
    except FileNotFoundError:
        if part.path.exists():
            return
        raise
    with source, written_atomically(part.path) as file, pq.ParquetWriter(file, source.schema_arrow) as writer:
        for group in range(source.num_row_groups):
            rows = source.read_row_group(group)
            columns = dict(zip(rows.column_names, rows.columns, strict=True))
            columns["record"] = pc.add(rows["record"], part.earlier_records)
            if part.names_by_number:
                columns["record_name"] = pc.add(columns["record"], 1).cast(pa.large_string())
            writer.write_table(pa.table(columns))
        _describe(writer, json.loads(source.metadata.metadata[_FOUND.encode()]))
    part.unnumbered_path.unlink(missing_ok=True)
