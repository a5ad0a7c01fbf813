"""Checks the table of who may include whom, in ARCHITECTURE.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PUBLIC = "include/warpmatch"


def read_table() -> dict[str, set[str]]:
    """For each folder, the folders that it may include, and "system" if it may include <headers>."""
    rows = re.findall(r"^\| `(\S+)/` \|.*\|(.*)\|$", (ROOT / "ARCHITECTURE.md").read_text(), re.MULTILINE)
    folders = {Path(folder).name: folder for folder, _ in rows}
    table = {}
    for folder, allowed in rows:
        table[folder] = {folder} | {folders[name] for name in re.findall(r"`(\w+)`", allowed)}
        if "only" not in allowed:
            table[folder] |= {PUBLIC, "system"}
    return table


def folder_of(path: Path) -> str:
    return str(path.resolve().parent.relative_to(ROOT))


def included_folders(source: Path) -> Iterator[tuple[str, str]]:
    for name in re.findall(r'^\s*#\s*include\s*["<](.*)[">]', source.read_text(), re.MULTILINE):
        bases = (source.parent, ROOT / "src", ROOT / "include", ROOT / "examples", ROOT / "hardware")
        found = [base / name for base in bases if (base / name).is_file()]
        yield name, folder_of(found[0]) if found else "system"


def find_faults() -> Iterator[str]:
    table = read_table()
    for top in ("include", "src", "cli", "python", "examples", "hardware"):
        for source in sorted((ROOT / top).rglob("*.[ch][pu]*")):
            for name, folder in included_folders(source):
                if folder not in table.get(folder_of(source), set()):
                    yield f"{source.relative_to(ROOT)} may not include {name}"


if __name__ == "__main__":
    sys.exit("\n".join(find_faults()) or None)
