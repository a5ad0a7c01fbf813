"""Runs the examples in the README and the manual. tests/manual_test.cpp has those in C++."""

import doctest
import gzip
import os
import re
import struct
import subprocess
from pathlib import Path

import distributed
import polars as pl
import pyarrow as pa
import pytest

import warpmatch

ROOT = Path(__file__).parents[2]
BUILD = Path(warpmatch.__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDE = "GAGTCCGAGCAGAAGAAGAA"
BARCODE = "ACGTTGCAAGCTTCGA"
# These build or install, need a GPU, or make up gigabytes.
NOT_RUN = re.compile(r"^(\./run|\./test|\./sanitise|apt |pip |data = torch)|--generate")
HEADER_OR_NO_HITS = re.compile(rb"(file|pattern|left|query)\t.*|(\S+\t)?0(\t0)*")

pytestmark = pytest.mark.skipif(not (BUILD / "warpmatch").exists(), reason="the package is not that of a build")


def blocks(language):
    return [
        pytest.param(code, id=page.name)
        for page in PAGES
        for code in re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    ]


def commands():
    lines = [(block.id, line) for block in blocks("sh") for line in block.values[0].replace("\\\n", "").splitlines()]
    ours = re.compile(r"warpmatch |build/|tail ")
    return [pytest.param(line, id=page) for page, line in lines if ours.match(line) and not NOT_RUN.search(line)]


def capture_of(payload):
    packet = (
        struct.pack(">BBHIBBH8xHHHH", 0x45, 0, 28 + len(payload), 0, 64, 17, 0, 1, 2, 8 + len(payload), 0) + payload
    )
    return struct.pack("<IHH8xII8xII", 0xA1B2C3D4, 2, 4, 65535, 101, len(packet), len(packet)) + packet


def sample_files():
    reads = [f"{BARCODE}{GUIDE}TGG", "C" * 40]
    samples = {
        "guides.fa primers.fa adapters.fa probes.fa reference.fa": f">guide\n{GUIDE}\n",
        "genome.fa genome.fa.gz assembly.fa": f">chr1\nTTTT{GUIDE}TGGTTTT\n",
        "reads.fq.gz reads/a.fq data/a.fq data/b.fq.gz": "".join(
            f"@r{number}\n{read}\n+\n{'I' * len(read)}\n" for number, read in enumerate(reads)
        ),
        "barcodes.txt adapters.txt": f"{BARCODE}\n",
        "calls.tsv": "file\trecord\tpattern\nreads.fq\tr0\tb1\n",
        "queries.faa uniprot.fasta.gz": ">albumin\nMKWVTFISLLLLFSSAYS\n",
        "words.txt terms.txt seen.txt test_set.txt domains.txt": "language\n",
        "notes.txt notes/a book.txt all.txt corpus.txt.gz": "comfortable language\n",
        "logs/a.log.gz proxy.log.gz disk.img": "a language\n",
        "corpus.jsonl.zst": '{"text": "a language"}\n{"text": "another"}\n',
        "invoices.csv customers.csv": "Id,Company\n1,Acme Limited\n",
        "community.rules": 'alert udp any any -> any any (content:"language"; sid:1;)\n',
        "indicators.hex": "6c 61 6e 67\n",
        "traffic.pcap traffic.pcapng": capture_of(b"a language"),
        "photo.pgm": b"P5 2 2 255\n\x00\x10\x20\x30",
        "matrix.mtx.gz": "%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 2\n",
        "x.txt": "3\n",
    }
    return {name: content for names, content in samples.items() for name in names.split()}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    for name, content in sample_files().items():
        data = content.encode() if isinstance(content, str) else content
        pack = {".gz": gzip.compress, ".zst": lambda plain: pa.compress(plain, "zstd", asbytes=True)}
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(pack.get(Path(name).suffix, bytes)(data))
    (tmp_path / "build").mkdir()
    for program in ("warpmatch", "warpmatch_array", "convolution", "spmv"):
        (tmp_path / "build" / program).symlink_to(BUILD / program)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path / 'build'}:{os.environ['PATH']}")
    monkeypatch.setenv("SLURM_ARRAY_TASK_ID", "1")
    return tmp_path


def shell(script):
    return subprocess.run(["bash", "-e", "-o", "pipefail", "-c", script], capture_output=True, text=True, check=False)


@pytest.mark.parametrize("command", commands())
def test_a_command_finds_something_without_a_warning(command, folder):
    before = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
    result = shell(command)
    written = [path.read_bytes() for path in folder.iterdir() if before.get(path) != path.stat().st_mtime_ns]
    rows = (result.stdout.encode() + b"".join(written)).splitlines()
    assert [row for row in rows if not HEADER_OR_NO_HITS.fullmatch(row)]
    assert result.returncode == 0, result.stderr
    assert "warning" not in result.stderr


@pytest.mark.parametrize("session", blocks("console"))
def test_a_session_prints_what_it_shows(session, folder):
    if "warpmatch_array" in session and not (BUILD / "warpmatch_array").exists():
        pytest.skip("the hardware is not built")
    subprocess.run([ROOT / "tools" / "make_sample.sh", folder / "build" / "sample"], check=True)
    lines = session.splitlines()
    result = shell("\n".join(line[2:] for line in lines if line.startswith("$ ") and not NOT_RUN.match(line[2:])))
    shown = [line.split() for line in lines if not line.startswith("$ ")]
    assert ([line.split() for line in result.stdout.splitlines()], result.stderr) == (shown, "")


@pytest.mark.parametrize("block", [each for each in blocks("python") if not each.values[0].startswith(">>>")])
def test_a_snippet_finds_something(block, folder):
    if NOT_RUN.match(block):
        pytest.skip("it needs PyTorch and a GPU")
    table = pl.DataFrame({column: ["color"] for column in ("text", "company", "name")})
    names = {"warpmatch": warpmatch, "frame": table, "invoices": table, "customers": table}
    *body, last = re.sub(r'"/(data|results)', rf'"{folder}/\1', block).splitlines()
    with distributed.LocalCluster(n_workers=1, processes=False, dashboard_address=None) as cluster:
        exec("\n".join(body).replace("tcp://scheduler:8786", cluster.scheduler_address), names)
        assert len(eval(last.removeprefix("hits = "), names)) > 0
        if "client" in names:
            names["client"].close()


@pytest.mark.parametrize("text", [(ROOT / "docs" / "python.md").read_text(), warpmatch.__doc__], ids=["page", "module"])
def test_python_prints_what_is_shown(text):
    examples = doctest.DocTestParser().get_doctest(text.replace("```", "\n"), {}, "examples", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```", "", page.read_text())
    ):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ \[?([^]\n]*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
