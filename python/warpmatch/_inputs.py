"""Tells what kind of text an object is, and hands it to the native module where it lies."""

import mmap
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from warpmatch import _core
from warpmatch._errors import RequestError

_CUDA_DEVICE_TYPES = (2, 13)  # DLPack's, for plain and for managed memory.
_LEGACY_STREAM = 1


@dataclass(frozen=True, eq=False)
class Column:
    """Strings as one array of bytes and one of offsets: string i is ``data[offsets[i]:offsets[i + 1]]``.

    Both are on the host, or both on one GPU, as the arrays of PyTorch and CuPy can be. Offsets have 32 or 64 bits.
    Positions count bytes.
    """

    data: Any
    offsets: Any


class _ArrowArray(Protocol):
    def __arrow_c_array__(self, requested_schema: Any = None) -> Any: ...


class _ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


String: TypeAlias = str | bytes | bytearray | memoryview | mmap.mmap | NDArray[np.uint8]
Strings: TypeAlias = Iterable[str | None] | Iterable[bytes | None] | Column | _ArrowArray | _ArrowStream


class _GpuArray(NamedTuple):
    owner: object
    address: int
    length: int
    dtype: np.dtype[Any]
    stream: int | None


def _dlpack_of(array: Any) -> Any:
    """Only a capsule with a version can hold an array that is read-only."""
    try:
        return array.__dlpack__(stream=_LEGACY_STREAM, max_version=(1, 0))
    except (TypeError, NotImplementedError):
        return array.__dlpack__(stream=_LEGACY_STREAM)


def _on_gpu(array: Any) -> _GpuArray | None:
    """Under DLPack the producer makes the legacy stream wait for its current one, and the search waits for that."""
    if hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _CUDA_DEVICE_TYPES:
        owner, interface = _core.open_dlpack(_dlpack_of(array))
        interface["stream"] = _LEGACY_STREAM
    elif hasattr(array, "__cuda_array_interface__"):
        owner, interface = array, array.__cuda_array_interface__
    else:
        return None
    dtype = np.dtype(interface["typestr"])
    if len(interface["shape"]) != 1:
        raise TypeError("an array must have one dimension; for many strings give Column(data, offsets)")
    length = interface["shape"][0]
    if length > 1 and (interface.get("strides") or [dtype.itemsize])[0] != dtype.itemsize:
        raise RequestError("an array on a GPU must be contiguous")
    if interface.get("mask") is not None:
        raise RequestError("an array on a GPU cannot have a mask")
    return _GpuArray(owner, interface["data"][0], length, dtype, interface.get("stream"))


def _on_host(array: Any) -> np.ndarray[Any, Any]:
    if isinstance(array, bytes):
        return np.frombuffer(array, np.uint8)
    if hasattr(array, "__dlpack__") and not hasattr(array, "__array__"):
        return np.from_dlpack(array)
    return np.asarray(array)


def _check_bytes(dtype: np.dtype[Any]) -> None:
    if dtype.kind not in "iu" or dtype.itemsize != 1:
        raise TypeError(f"an array must hold strings, or the bytes of one as uint8, not {dtype}")


def _host_bytes(array: Any) -> np.ndarray[Any, Any]:
    data = _on_host(array)
    _check_bytes(data.dtype)
    if data.ndim != 1:
        raise TypeError("an array must have one dimension; for many strings give Column(data, offsets)")
    return np.ascontiguousarray(data).view(np.uint8)


def _of_column(column: Column) -> _core.Source:
    data, offsets = _on_gpu(column.data), _on_gpu(column.offsets)
    if data is None and offsets is None:
        starts = _on_host(column.offsets)
        if starts.ndim != 1 or len(starts) == 0 or starts.dtype.kind not in "iu":
            raise TypeError("offsets must be integers, one more than there are strings")
        return _core.Source.on_host(_host_bytes(column.data), np.require(starts, np.int64, ["C", "A"]))
    if data is None or offsets is None:
        raise RequestError("a Column's data and offsets must both be on the host, or both on one GPU")
    _check_bytes(data.dtype)
    if offsets.length == 0 or offsets.dtype not in (np.int32, np.int64):
        raise TypeError("offsets on a GPU must be int32 or int64, one more than there are strings")
    if data.stream and offsets.stream and data.stream != offsets.stream:
        raise RequestError("a Column's data and offsets must be on one stream")
    stream = data.stream or offsets.stream or 0
    owners, is_narrow = (data.owner, offsets.owner), offsets.dtype == np.int32
    return _core.Source.on_gpu(
        owners, data.address, data.length, stream, offsets.address, offsets.length - 1, is_narrow
    )


def _of_numpy(array: np.ndarray[Any, Any]) -> _core.Source:
    if array.dtype.kind not in "OSTU":
        return _core.Source.of_string(_host_bytes(array))
    if array.ndim != 1:
        raise TypeError("an array of strings must have one dimension")
    return _core.Source.of_tuple(tuple(array.tolist()))


def _is_in_arrow(text: Any) -> bool:
    """pandas would convert what is not in Arrow already, and needs pyarrow to. polars exports objects' addresses."""
    library, dtype = type(text).__module__.partition(".")[0], getattr(text, "dtype", None)
    if library == "pandas" and hasattr(type(text), "columns"):
        raise TypeError("expected one column of strings, not a table; pick one, as in table['text']")
    if library == "pandas":
        return getattr(dtype, "storage", None) == "pyarrow"
    return library != "polars" or str(dtype) != "Object"


def source_of(text: Any) -> _core.Source:
    """One string, or many."""
    if isinstance(text, (str, bytes, bytearray, mmap.mmap)):
        return _core.Source.of_string(text)
    if isinstance(text, (list, tuple)):
        return _core.Source.of_tuple(tuple(text))
    if isinstance(text, Column):
        return _of_column(text)
    if isinstance(text, np.ndarray):
        return _of_numpy(text)
    if hasattr(text, "__arrow_c_array__"):
        return _core.Source.of_arrow(text.__arrow_c_array__())
    if hasattr(text, "__arrow_c_stream__") and _is_in_arrow(text):
        return _core.Source.of_arrow(text.__arrow_c_stream__())
    return _of_other(text)


def _of_other(text: Any) -> _core.Source:
    if array := _on_gpu(text):
        _check_bytes(array.dtype)
        return _core.Source.on_gpu(array.owner, array.address, array.length, array.stream or 0, 0, 1, False)
    if hasattr(text, "__dlpack__"):
        return _of_numpy(_on_host(text))
    if isinstance(text, os.PathLike):
        raise TypeError("a path is not text; use Searcher.find_in_files, or Searcher.from_file for patterns")
    try:
        items = np.asarray(memoryview(text))
    except TypeError:
        if not isinstance(text, Iterable) or isinstance(text, Mapping):
            advice = "; give the whole column, where nulls have no hits" * (text is None or isinstance(text, float))
            kind = type(text).__name__
            raise TypeError(f"expected a string, or a list or column of them, not {kind}{advice}") from None
    else:
        return _core.Source.of_string(_host_bytes(items.view(np.uint8) if items.dtype == "S1" else items))
    return _core.Source.of_tuple(tuple(text.tolist() if hasattr(text, "tolist") else text))


def strings_of(strings: Any, name: str) -> _core.Source:
    source = source_of(strings)
    if source.is_single:
        raise TypeError(f"{name} must be a list or column of strings, not one string")
    return source
