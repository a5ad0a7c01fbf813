"""The benchmarks' inputs, made from Debian packages and fixed seeds."""

import getpass
import gzip
import random
import re
import subprocess
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

ENGLISH_BYTES = 2 << 30
GENOME_BASES = 3_100_000_000
FASTA_WIDTH = 60

SOURCES = {
    "dict-gcide": "usr/share/dictd/gcide.dict.dz",
    "wamerican-huge": "usr/share/dict/american-english-huge",
    "augustus-doc": "usr/share/doc/augustus/tutorial/data/chr2R.fa",
}


def repeat(unit: bytes, size: int) -> Iterator[bytes]:
    """Copies of `unit`, the last cut short, that add up to `size` bytes."""
    for begin in range(0, size, len(unit)):
        yield unit[: size - begin]


def wrap(letters: bytes) -> bytes:
    """The lines of a FASTA record."""
    return b"".join(letters[at : at + FASTA_WIDTH] + b"\n" for at in range(0, len(letters), FASTA_WIDTH))


class Inputs:
    """Makes each file in `folder` when it is first asked for."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def write(self, name: str, parts: Iterable[bytes]) -> Path:
        path = self.folder / name
        if not path.exists():
            draft = self.folder / f"{name}.part"
            with draft.open("wb") as file:
                file.writelines(parts)
            draft.rename(path)
        return path

    def source(self, package: str) -> bytes:
        member = SOURCES[package]
        path = self.folder / Path(member).name
        if not path.exists():
            as_this_user = f"APT::Sandbox::User={getpass.getuser()}"
            subprocess.run(["apt-get", "-qq", "-o", as_this_user, "download", package], cwd=self.folder, check=True)
            archive = next(self.folder.glob(f"{package}_*.deb"))
            tar = subprocess.check_output(["dpkg", "--fsys-tarfile", archive])
            self.write(path.name, [subprocess.check_output(["tar", "-xO", f"./{member}"], input=tar)])
            archive.unlink()
        return path.read_bytes()

    @cached_property
    def dictionary(self) -> bytes:
        return gzip.decompress(self.source("dict-gcide"))

    @cached_property
    def fly(self) -> bytes:
        return self.source("augustus-doc").partition(b"\n")[2].replace(b"\n", b"")

    def english(self, size: int | None = None) -> Path:
        size = size or len(self.dictionary)
        return self.write(f"english-{size}.txt", repeat(self.dictionary, size))

    def fly_letters(self) -> Path:
        return self.write("fly.txt", [self.fly])

    def genome(self, bases: int) -> Path:
        """Each copy of the fly's chromosome is a record."""
        whole = wrap(self.fly)
        records = (
            b">copy%d\n%s" % (number, whole if len(letters) == len(self.fly) else wrap(letters))
            for number, letters in enumerate(repeat(self.fly, bases))
        )
        return self.write(f"genome-{bases}.fa", records)

    def word(self) -> Path:
        return self.write("word.txt", [b"language\n"])

    def words(self, count: int) -> Path:
        candidates = re.findall(rb"^[a-z]{8,}\n", self.source("wamerican-huge"), re.MULTILINE)
        return self.write(f"words-{count}.txt", random.Random(count).sample(candidates, count))

    def guides(self, count: int, length: int = 23) -> Path:
        """Sampled from the fly."""
        generator = random.Random(count)
        records: list[bytes] = []
        while len(records) < count:
            start = generator.randrange(len(self.fly) - length)
            guide = self.fly[start : start + length].upper()
            if b"N" not in guide:
                records.append(b">guide%d\n%s\n" % (len(records), guide))
        return self.write(f"guides-{count}x{length}.fa", records)
