"""Exceptions and warnings. Each exception is also the built-in one that Python would raise."""

import re
import sys
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any


class Error(Exception):
    """The base of warpmatch's exceptions."""


class RequestError(Error, ValueError):
    """The patterns, options or arguments cannot be used."""


class InputError(Error, OSError):
    """A file is damaged, or of a kind that cannot be read."""


class DeviceError(Error, RuntimeError):
    """A GPU that was asked for is missing or has failed."""


class MemoryLimitError(Error, MemoryError):
    """The job needs more than ``max_memory``."""


class SearchWarning(UserWarning):
    """Patterns, options or a file may not be read as they were meant."""


_KEYWORDS = {"input": "format", "patterns-as": "format", "i": "ignore_case=True"}
# What is quoted is the user's own, or another program's command line.
_FLAG = re.compile(
    r"(?<!\w)'[^']*'|`[^`]*`|(?<!\S)(?:--(input|patterns-as|alphabet|strand|metric|report) "
    r"(?!and\b|out\b|is\b)([a-z]+8?)|--([a-z-]+)|-([ik])\b)"
)


def _as_keyword(found: re.Match[str]) -> str:
    flag = found[1] or found[3] or found[4]
    if flag is None:
        return found[0]
    keyword = _KEYWORDS.get(flag, flag.replace("-", "_"))
    return f"{keyword}='{found[2]}'" if found[2] else keyword


def reworded(message: str, may_name_a_file: bool = True) -> str:
    """The library's advice names the command's flags. It follows the last semicolon, and any file's name."""
    start = (message.rfind("; ") + 1 or len(message)) if may_name_a_file else 0
    advice = message[start:].replace("goes after -f", "goes to Searcher.from_file")
    return message[:start] + _FLAG.sub(_as_keyword, advice)


def error_of(kind: int, message: bytes) -> Error:
    """For the native module, which passes an ErrorKind."""
    error = (RequestError, InputError, DeviceError, MemoryLimitError)[kind]
    text = message.decode(errors="backslashreplace")
    if text.startswith(("pattern number ", "hamming needs ")):  # The command counts from 1.
        text = re.sub(r"(?<=number |string )\d+", lambda found: str(int(found[0]) - 1), text)
    return error(reworded(text, error is not RequestError))


def check_version(state: Mapping[str, Any], known: int, what: str) -> None:
    if state.get("version") != known:
        raise RequestError(f"this {what} is stored in format {state.get('version')}; upgrade warpmatch to read it")


def warn(messages: Iterable[str]) -> None:
    """They are laid at the first caller outside the package."""
    for message in messages:
        level, frame = 1, sys._getframe()
        while frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
            level, frame = level + 1, frame.f_back
        warnings.warn(reworded(message), SearchWarning, stacklevel=level)
