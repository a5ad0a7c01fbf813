"""Searches of files, and patterns from them."""

import gzip
import os
import pickle
import threading

import pyarrow as pa
import pytest

import warpmatch
from warpmatch import FileHit, Searcher


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "genome.fa.gz").write_bytes(gzip.compress(b">chr1 first\nCCGATC\nACACC\n>chr2\nttgtaatcgg\n"))
    (tmp_path / "notes.txt").write_bytes(b"nothing\r\ncaf\xc3\xa9 col\xffur\n")
    (tmp_path / "empty").touch()
    return tmp_path


def test_the_alphabet_is_told_as_the_command_tells_it(device):
    assert list(Searcher({"guide": "GATTACA"}, 1, device=device).find_in_files(["empty", "genome.fa.gz"])) == [
        FileHit("genome.fa.gz", 0, "chr1", 0, "guide", 2, 9, 1, "+", "GATCACA", "3=1X3="),
        FileHit("genome.fa.gz", 1, "chr2", 0, "guide", 1, 8, 0, "-", "tgtaatc", "7="),
    ]
    with pytest.warns(warpmatch.SearchWarning, match="give alphabet='dna'"):
        Searcher("GATTACA").find_in_files(["notes.txt", "genome.fa.gz"])


@pytest.mark.parametrize(
    ("paths", "words"),
    [
        (["genome.fa.gz", "p.faa"], "p.faa does not look like DNA"),
        (["p.faa", "notes.txt"], "notes.txt is searched in either case"),
        (["notes.txt", "p.faa"], "p.faa is searched in its own case"),
    ],
)
def test_a_file_of_another_kind_than_the_first_is_warned_of(folder, paths, words):
    (folder / "p.faa").write_text(">p\nLLEEAGTAPPQQFFEEmkwv\n")
    with pytest.warns(warpmatch.SearchWarning, match=words):
        Searcher("MKWV").find_in_files(paths)


def test_advice_on_files_of_dna_can_be_followed(folder):
    (folder / "g.csv").write_text("name,sequence\ng,GAT TAC A\n")
    with pytest.raises(warpmatch.RequestError, match="only under alphabet='dna'"):
        Searcher.from_file("g.csv").find_in_files("genome.fa.gz")
    assert len(Searcher.from_file("g.csv", alphabet="dna").find_in_files("genome.fa.gz")) == 1
    with pytest.raises(warpmatch.RequestError, match=r"goes to Searcher\.from_file"):
        Searcher("guides.fa").find_in_files("genome.fa.gz")


def test_what_is_not_utf8_stays_valid_text(folder):
    name = os.fsdecode(b"n\xe9.txt")
    (folder / "notes.txt").rename(name)
    hits = Searcher("colour", 1).find_in_files(name)
    assert list(hits) == [("n\\xe9.txt", 1, "2", 0, "colour", 6, 12, 1, ".", "col\\xffur", "3=1X2=")]
    pa.table(hits).validate(full=True)
    assert Searcher(b"col\xff").find_in_files(name)[0].match == b"col\xff"


def test_json_lines_and_pipes(folder):
    (folder / "a.jsonl").write_text('{"body": "x\\u00e9"}\n')
    assert Searcher("é").find_in_files(folder / "a.jsonl", field="body").start.tolist() == [1]
    with pytest.warns(warpmatch.SearchWarning, match="with field$"):
        Searcher("é").find_in_files("a.jsonl", format="jsonl")
    with pytest.warns(warpmatch.SearchWarning, match="give field, or format='lines'"):
        Searcher("é").find_in_files("a.jsonl")
    reader, writer = os.pipe()
    os.write(writer, b"ab\nab\n")
    os.close(writer)
    assert Searcher("ab").find_in_files(f"/dev/fd/{reader}").record.tolist() == [0, 1]
    os.close(reader)


def test_a_named_pipe_is_waited_for(folder):
    os.mkfifo("pipe")
    writer = threading.Timer(0.2, (folder / "pipe").write_text, ["ab\n"])
    writer.start()
    assert len(Searcher("ab").find_in_files("pipe")) == 1
    writer.join()


def test_a_sink_takes_what_would_not_fit(folder):
    (folder / "many.txt").write_text("ab\n" * 200_000)
    searcher, batches = Searcher("ab", max_memory=20_000_000), []
    with pytest.raises(MemoryError):
        searcher.find_in_files("many.txt")
    assert searcher.find_in_files("many.txt", sink=batches.append) is None
    assert [record for batch in batches for record in batch.record.tolist()] == list(range(200_000))
    with pytest.raises(ZeroDivisionError):
        searcher.find_in_files("many.txt", sink=lambda batch: 1 / 0)


def test_faults_are_named(folder):
    (folder / "a --cut.gz").write_bytes(gzip.compress(b"ab" * 99)[:-4])
    with pytest.raises(warpmatch.InputError, match=r"a --cut\.gz"):
        Searcher("ab").find_in_files(["notes.txt", "a --cut.gz"])
    with pytest.raises(FileNotFoundError, match="missing"):
        Searcher("ab").find_in_files(["notes.txt", "missing"])
    with pytest.raises(IsADirectoryError):
        Searcher("ab").find_in_files(".")
    with pytest.raises(TypeError, match="find_in_files"):
        Searcher("ab").find(folder / "notes.txt")


def test_pattern_files_keep_names_and_case_through_a_pickle(folder):
    (folder / "p.csv").write_text("Name;Sequence\none;GAT TAC A\n")
    searcher = Searcher.from_file("p.csv", alphabet="dna")
    assert (searcher.names, searcher.patterns) == (("one",), ("GATTACA",))
    with pytest.raises(warpmatch.InputError, match="Sequence"):
        Searcher.from_file("p.csv", column="primer")
    (folder / "p.txt").write_bytes(b"caf\xe9\n")
    with pytest.warns(warpmatch.SearchWarning, match="not UTF-8"):
        Searcher.from_file("p.txt")
    (folder / "p.rules").write_text('alert tcp (content:"GET"; nocase; content:"Host"; sid:5;)\n')
    searcher = pickle.loads(pickle.dumps(Searcher.from_file("p.rules")))
    assert [searcher.names[hit.pattern] for hit in searcher.find(b"get host Host")] == ["5.1", "5.2"]
