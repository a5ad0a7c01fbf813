"""Runs clang-tidy on every source file.

Nearly all of its time goes into the standard headers, so the files of a folder are checked as one translation unit.
Their file-local names must therefore differ.
"""

import os
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

FOLDERS = ["tests", "src", "cli", "python", "bench", "examples", "hardware"]
# What a file may hold that makes it need a unit of its own.
LONERS = ["WARPMATCH_VERSION", "<simdjson.h>", "intrinsics.hpp", "<cuda.h>"]


def units() -> list[list[Path]]:
    together: dict[Path, list[Path]] = defaultdict(list)
    for folder in FOLDERS:
        for path in sorted(Path(folder).resolve().rglob("*.cpp")):
            text = path.read_text()
            together[path if any(mark in text for mark in LONERS) else path.parent].append(path)
    return sorted(together.values(), key=len, reverse=True)


def check(unit: list[Path]) -> bool:
    # Highway code is the same for each instruction set, so one is enough.
    flags = ["-DHWY_COMPILE_ONLY_STATIC", "-march=haswell"] if os.uname().machine == "x86_64" else []
    flags += [f"-include{path}" for path in unit[1:]]
    command = ["clang-tidy-22", "-p", "build", "--quiet", *(f"--extra-arg={flag}" for flag in flags), str(unit[0])]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout, result.stderr, flush=True)
    return result.returncode == 0


if __name__ == "__main__":
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        sys.exit(0 if all(list(pool.map(check, units()))) else 1)
