"""Synthesises, places and routes a chip for an iCE40 HX8K, and prints its size and clock rate.

The pins are left to nextpnr unless --pins names a file of them, and paths through them are not timed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
MODULES = ["link", "row", "unit", "queue", "chip"]


def read_designs() -> dict[str, dict[str, int]]:
    lines = [line.split() for line in (HERE / "designs.txt").read_text().splitlines() if line.strip()]
    heading = next(line[1:] for line in lines if line[:2] == ["#", "NAME"])
    rows = [line for line in lines if not line[0].startswith("#")]
    return {row[0]: dict(zip(heading[2:], map(int, row[2:]), strict=True)) for row in rows}


def run(command: list[str | Path], log: Path) -> None:
    with log.open("w") as output:
        if subprocess.run(command, stdout=output, stderr=output, cwd=log.parent, check=False).returncode != 0:
            errors = [line for line in log.read_text().splitlines() if "ERROR" in line]
            sys.exit("\n".join([*errors, f"{command[0]} failed; see {log}"]))


def synthesise(sizes: dict[str, int], folder: Path) -> dict[str, int]:
    """Returns how many there are of each kind of cell."""
    settings = " ".join(f"-set {name} {size}" for name, size in sizes.items())
    script = f"chparam {settings} wm_chip; synth_ice40 -top wm_chip -json chip.json"
    sources = [HERE / f"rtl/wm_{module}.sv" for module in MODULES]
    run(["yosys", "-p", script, *sources], folder / "yosys.log")
    kinds = [
        cell["type"] for cell in json.loads((folder / "chip.json").read_text())["modules"]["wm_chip"]["cells"].values()
    ]
    return {kind: sum(name.startswith(kind) for name in kinds) for kind in ("SB_LUT4", "SB_DFF", "SB_RAM")}


def place(seed: int, pins: Path | None, folder: Path) -> Any:
    command: list[str | Path] = ["nextpnr-ice40", "--hx8k", "--package", "ct256", "--json", "chip.json"]
    command += ["--seed", str(seed), "--freq", "100", "--timing-allow-fail"]
    command += ["--asc", f"chip-{seed}.asc", "--report", f"report-{seed}.json"]
    run(command + (["--pcf", pins.resolve()] if pins else []), folder / f"nextpnr-{seed}.log")
    return json.loads((folder / f"report-{seed}.json").read_text())


def main() -> None:
    designs = read_designs()
    parser = argparse.ArgumentParser(prog="./run synthesise", description=__doc__)
    parser.add_argument("design", nargs="?", default="ice40", choices=designs)
    parser.add_argument("--seeds", type=int, default=5, choices=range(100), metavar="N", help="placements (default: 5)")
    parser.add_argument("--pins", type=Path, metavar="FILE", help="a .pcf file")
    arguments = parser.parse_args()
    sizes = designs[arguments.design]
    folder = HERE.parent / "build/synthesis" / arguments.design
    folder.mkdir(parents=True, exist_ok=True)

    cells = sizes["UNITS"] * sizes["ROWS"] * sizes["COLUMNS"]
    luts, flip_flops, memories = synthesise(sizes, folder).values()
    print(f"{cells} cells a cycle from {luts} LUTs, {flip_flops} flip-flops and {memories} block RAMs")
    print(f"{cells / luts:.3f} cells per LUT", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        reports = list(pool.map(lambda seed: place(seed + 1, arguments.pins, folder), range(arguments.seeds)))
    if reports:
        logic = reports[0]["utilization"]["ICESTORM_LC"]
        rates = [min(clock["achieved"] for clock in report["fmax"].values()) for report in reports]
        print(f"{logic['used']} of {logic['available']} logic cells")
        print(f"{statistics.median(rates):.1f} MHz, the median of", ", ".join(f"{rate:.1f}" for rate in rates))
        print(f"the fastest is {folder}/chip-{rates.index(max(rates)) + 1}.asc")


if __name__ == "__main__":
    main()
