"""A cluster on loopback finds what one machine does."""

import gzip
import json
import os
import random
import signal
from pathlib import Path

import distributed
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import warpmatch
import warpmatch.dask
from warpmatch import Searcher, _tasks


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=2,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generator = random.Random(1)
    reads = ["".join(generator.choices("ACGT", k=generator.choice([0, 50, 150, 3000]))) for _ in range(60)]
    Path("a.fa").write_text("".join(f">r{at}\n{read}\n" for at, read in enumerate(reads)))
    Path("b.fq").write_text("".join(f"@r{at}\n{read}\n+\n{'@' * len(read)}\n" for at, read in enumerate(reads)))
    Path("c.txt").write_text("\r\n".join(reads))
    Path("d.jsonl").write_text("".join(json.dumps({"text": read}) + "\n" for read in reads))
    Path("e.fa.gz").write_bytes(gzip.compress(Path("a.fa").read_bytes()))
    Path("small.fa").write_text(">s\nGATTACA\n")
    Path("empty").touch()


def check(searcher, paths, output="hits", part_size=9000, **options):
    parts = warpmatch.dask.find_in_files(searcher, paths, output, part_size=part_size, **options)
    assert pa.concat_tables(map(pq.read_table, parts)).equals(pa.table(searcher.find_in_files(paths, **options)))
    assert sorted(Path(output).absolute().iterdir()) == parts
    return parts


@pytest.mark.parametrize(
    ("paths", "options"),
    [
        (["empty", "a.fa", "small.fa", "small.fa", "c.txt", "e.fa.gz", "b.fq"], {}),
        (["d.jsonl"], {"field": "text"}),
        (["c.txt"], {"format": "raw"}),
    ],
)
@pytest.mark.parametrize("report", ["sites", "best"])
def test_the_hits_are_one_machines(client, paths, options, report):
    parts = check(Searcher(["GATTACA", "CCGGTTA"], 1, report=report), paths, **options)
    assert len(parts) > 3
    assert pq.read_table("hits").num_rows > 0


def test_no_files_give_an_empty_part(client):
    with pytest.warns(warpmatch.SearchWarning, match="no files"):
        assert len(check(Searcher("a"), [])) == 1


def test_a_rerun_does_only_what_is_left(client):
    searcher, paths = Searcher("GATTACA", 1), ["a.fa", "e.fa.gz", "c.txt"]
    whole = Path("e.fa.gz").read_bytes()
    Path("e.fa.gz").write_bytes(whole[:-9])
    with pytest.raises(warpmatch.InputError, match=r"e\.fa\.gz"):
        check(searcher, paths)
    done = {path: path.stat().st_ino for path in Path("hits").glob("part-*")}
    Path("e.fa.gz").write_bytes(whole)
    parts = check(searcher, paths)
    assert len(done) > 1 and done == {path: path.stat().st_ino for path in done}

    kept = {path: path.stat().st_mtime_ns for path in parts[:2] + parts[3:]}
    parts[2].unlink()
    assert check(Searcher("GATTACA", 1, threads=2), paths) == parts
    assert kept == {path: path.stat().st_mtime_ns for path in kept}

    Path("c.txt").write_text("GATTACA\n")
    assert len(check(searcher, paths)) < len(parts)
    with pytest.raises(ValueError, match="another search"):
        check(Searcher("GATTACA"), paths)


def test_parts_outlast_a_change_in_the_files_before_them(client):
    searcher = Searcher("GATTACA", 1)
    Path("bad.gz").write_bytes(Path("e.fa.gz").read_bytes()[:-9])
    with pytest.raises(warpmatch.InputError):
        check(searcher, ["a.fa", "c.txt", "bad.gz"])
    assert not list(Path("hits").glob(".*"))
    before = {path.stat().st_mtime_ns for path in Path("hits").iterdir()}
    parts = check(Searcher("GATTACA", np.int64(1)), ["small.fa", "a.fa", "c.txt"])
    assert {path.stat().st_mtime_ns for path in parts[1:]} == before
    with pytest.raises(ValueError, match="another search"):
        check(searcher, ["a.fa"])


def count_compilations():
    compile_query, _tasks.compiled = _tasks._compile, []
    _tasks._compile = lambda query: _tasks.compiled.append(query.call) or compile_query(query)


def compiled_and_kept():
    return len(_tasks.compiled), len(_tasks._searchers)


def test_each_worker_compiles_once(client):
    client.run(count_compilations)
    assert len(check(Searcher("GATTACA"), ["a.fa"], part_size=2000)) > 10
    assert max(client.run(compiled_and_kept).values()) == (1, 0)


def turn_among(gpus):
    _tasks.devices = lambda: [warpmatch.Device(name, True, "") for name in ["cpu", *gpus]]
    try:
        return _tasks.own_device("auto")
    finally:
        _tasks.devices = warpmatch.devices


def test_workers_take_the_gpus_in_turn(client):
    assert len(set(client.run(turn_among, [f"cuda:{at}" for at in range(64)]).values())) == 2
    assert set(client.run(turn_among, []).values()) == {"cpu"}


def test_workers_use_a_gpu(gpu, client):
    assert set(client.run(_tasks.own_device, None).values()) <= {device.name for device in warpmatch.devices()[1:]}


def die_while_writing(mark):
    """The first worker to reach its second part is killed with that part half written."""
    describe, calls = _tasks._describe, []

    def describe_or_die(*arguments):
        calls.append(None)
        if len(calls) == 2:
            try:
                mark.touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        describe(*arguments)

    _tasks._describe = describe_or_die


def test_a_killed_worker_loses_nothing(client, tmp_path):
    client.run(die_while_writing, tmp_path / "killed")
    check(Searcher("GATTACA", 1), ["a.fa", "c.txt", "b.fq"], part_size=4000)
    assert (tmp_path / "killed").exists()
