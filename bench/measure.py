"""Timing library calls and whole processes, and comparing their answers."""

import hashlib
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

RUNS = 5
NOTHING_SELECTED = 1  # The exit status of a grep.

Command = Sequence[str | Path | int]


@dataclass(frozen=True)
class Timing:
    name: str
    seconds: float
    answer: Mapping[str, int | str]


def check_agreement(timings: Sequence[Timing]) -> None:
    """Each answer must share a fact with another, and no shared fact may differ."""
    for timing in timings:
        others = [other.answer for other in timings if other is not timing]
        agreements = [
            other[fact] == value for fact, value in timing.answer.items() for other in others if fact in other
        ]
        if not agreements or not all(agreements):
            raise SystemExit(f"the answers differ: {[(each.name, each.answer) for each in timings]}")


def time_calls(command: Command) -> list[Timing]:
    """Runs warpmatch_bench."""
    return [Timing(**json.loads(line)) for line in subprocess.check_output(list(map(str, command))).splitlines()]


def whole_output(output: bytes) -> Mapping[str, str]:
    return {"output": hashlib.sha256(output).hexdigest()}


def time_process(
    name: str,
    command: Command,
    read_answer: Callable[[bytes], Mapping[str, int | str]] = whole_output,
    runs: int = RUNS,
    first_ever: bool = False,
    is_warm: bool = False,
) -> Timing:
    """The median of whole runs after one to warm up, unless it is warm; or with no runs the time of that one."""
    arguments = [str(argument) for argument in command]
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        rows = Path(folder) / "rows"
        environment = {**os.environ, "XDG_CACHE_HOME": folder} if first_ever else os.environ
        for _ in range(runs + (0 if is_warm else 1)):
            with rows.open("wb") as file:
                redirect = [(os.POSIX_SPAWN_DUP2, file.fileno(), 1)]
                began = time.perf_counter()
                _, status = os.waitpid(os.posix_spawnp(arguments[0], arguments, environment, file_actions=redirect), 0)
                seconds.append(time.perf_counter() - began)
            if os.waitstatus_to_exitcode(status) not in (0, NOTHING_SELECTED):
                raise SystemExit(f"{name} failed: {arguments}")
        return Timing(name, statistics.median(seconds[-runs:]), read_answer(rows.read_bytes()))


def peak_memory(command: Command, feed: Iterable[bytes]) -> tuple[int, int]:
    """Pipes `feed` through the command. Returns its peak resident bytes, by GNU time, and the lines that it printed."""
    with (
        subprocess.Popen(["wc", "-l"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as counter,
        subprocess.Popen(
            ["time", "-f", "peak %M", *map(str, command)],
            stdin=subprocess.PIPE,
            stdout=counter.stdin,
            stderr=subprocess.PIPE,
        ) as process,
    ):
        assert process.stdin is not None
        process.stdin.writelines(feed)
        report = process.communicate()[1]
        lines = int(counter.communicate()[0])
    peak = re.search(rb"peak (\d+)", report)
    if process.returncode != 0 or peak is None:
        raise SystemExit(f"{command} failed: {report.decode()}")
    return int(peak[1]) * 1024, lines
