"""Runs warpmatch beside its peers and prints a table. docs/performance.md describes the workloads."""

import argparse
import importlib
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

import alignments
import approximate
import distances
import exact
import grep
import growth
import workloads
from inputs import Inputs
from workloads import Bench


def of_package(name: str) -> Callable[[Bench], None]:
    """Only these workloads need the Python package and its peers."""
    return lambda bench: getattr(importlib.import_module("package"), name)(bench)


WORKLOADS = workloads.WORKLOADS | exact.WORKLOADS | approximate.WORKLOADS | grep.WORKLOADS | distances.WORKLOADS
WORKLOADS |= alignments.WORKLOADS | {"growth": growth.growth}
WORKLOADS |= {f"python-{name}": of_package(name) for name in ("column", "cdist", "loops", "cluster")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"default: all of {', '.join(WORKLOADS)}")
    parser.add_argument("--programs", type=Path, default=Path("build"), help="holds warpmatch and warpmatch_bench")
    parser.add_argument("--inputs", type=Path, default=Path("build/inputs"), help="where 35 GB of inputs are kept")
    parser.add_argument("--rules", type=Path, help="a Snort or Suricata file, called *.rules or *.rules.gz")
    parser.add_argument("--capture", type=Path, action="append", default=[], help="traffic for them; may be repeated")
    parser.add_argument("--pair", type=Path, nargs=2, action="append", default=[], help="similar sequences; likewise")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.workloads if name not in WORKLOADS]:
        parser.error(f"there is no workload {unknown[0]}")

    programs = arguments.programs.resolve()
    devices = subprocess.check_output([programs / "warpmatch", "devices"], text=True)
    print(*re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1], devices, sep="\n")
    print("| Workload | Contender | Median | Figure | Hits |\n|---|---|---:|---:|---:|", flush=True)
    has_gpu = re.search(r"^cuda:0: (?!not usable)", devices, re.MULTILINE) is not None
    bench = Bench(programs, Inputs(arguments.inputs, arguments.rules, arguments.capture, arguments.pair), has_gpu)
    for name in arguments.workloads or WORKLOADS:
        WORKLOADS[name](bench)


if __name__ == "__main__":
    main()
