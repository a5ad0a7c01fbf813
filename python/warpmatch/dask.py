"""Searching files on a Dask cluster. It needs the extra ``warpmatch[dask]``."""

import os
import pickle
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

try:
    import distributed

    from warpmatch import _tasks
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(f"warpmatch.dask needs {missing.name}: pip install 'warpmatch[dask]'") from missing

from warpmatch import _core, _parts
from warpmatch._errors import RequestError, warn
from warpmatch._files import Format, PathLike, pieces_of
from warpmatch._searcher import Searcher

__all__ = ["find_in_files"]


def find_in_files(
    searcher: Searcher,
    paths: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    format: Format = "auto",
    field: str | None = None,
    part_size: int = 1 << 30,
    client: Any = None,
) -> list[Path]:
    """Writes the hits of ``searcher.find_in_files`` as Parquet parts, and returns their paths in order.

    A part appears only once it is whole. If the search fails or is stopped, the same call does just what is left, and
    searches again any file that has changed. The workers must see the files and ``output`` under the same paths as
    this process would.

    Args:
        output: A folder, which may hold the parts of no other search.
        format, field: As for ``Searcher.find_in_files``.
        part_size: Roughly the bytes of input for each task. Smaller files are grouped. Larger ones are cut, unless they
            are compressed.
        client: A ``distributed.Client``; by default the current one.
    """
    if not isinstance(searcher, Searcher):
        raise TypeError(f"searcher must be a warpmatch.Searcher, not {type(searcher).__name__}")
    if isinstance(part_size, str) or not part_size >= 1:
        raise RequestError("part_size must be a number of bytes, at least 1")
    _core.FileOptions.of(format, field)
    if b"://" in os.fsencode(output):
        raise RequestError("output must be a folder that the workers have mounted, not a URL")
    client = client or distributed.get_client()
    if not isinstance(client, distributed.Client):
        raise TypeError(f"client must be a distributed.Client, not {type(client).__name__}")
    here = os.fsencode(Path.cwd())
    pieces = [piece._replace(path=os.path.join(here, piece.path)) for piece in pieces_of(paths)]  # noqa: PTH118
    state = searcher.__getstate__()
    job = _parts.Job.of(state, Path(os.fsdecode(output)).absolute(), format, field, int(part_size))

    sample, parts = client.submit(_parts.plan, job, pickle.dumps(pieces), pure=False).result()
    call = uuid4().hex
    # As a task's result, the patterns travel once to each worker, and come back if a worker that held them dies.
    query = client.submit(pickle.loads, pickle.dumps(_tasks.Query(job, sample, call, pickle.dumps(state))), pure=False)
    try:
        found = _outcomes(client, _tasks.search, parts, query=query)
    finally:
        query.release()
        client.run(_tasks.forget, call, on_error="ignore")
    renumbered = _outcomes(client, _tasks.renumber, _with_earlier_records(parts, found))
    client.submit(_parts.remove_drafts, job, pure=False).result()
    for outcome in found + renumbered:
        if isinstance(outcome, BaseException):
            raise outcome
    warn(dict.fromkeys(warning for _, warnings in found for warning in warnings))
    return [part.path for part in parts]


def _outcomes(client: Any, task: Any, parts: Sequence[_parts.Part], **shared: object) -> list[Any]:
    """A result or an exception for each, so that one that fails does not keep the others from being done."""
    futures = client.map(task, parts, pure=False, **shared)
    try:
        distributed.wait(futures)
        errors = [future.exception() if future.status == "error" else None for future in futures]
        results = iter(client.gather([future for future, error in zip(futures, errors, strict=True) if error is None]))
        return [next(results) if error is None else error for error in errors]
    finally:
        client.cancel(futures)


def _with_earlier_records(parts: list[_parts.Part], found: list[Any]) -> list[_parts.Part]:
    """The parts that go on from others, as far as it is known how many records those hold."""
    known: list[_parts.Part] = []
    total: int | None = None
    for part, outcome in zip(parts, found, strict=True):
        if not part.is_continuation:
            total = 0
        if total is None or isinstance(outcome, BaseException):
            total = None
            continue
        if part.is_continuation:
            known.append(replace(part, earlier_records=total))
        total += outcome[0]
    return known
