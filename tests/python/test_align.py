"""Alignments, against parasail."""

import gzip
import itertools
import pickle

import parasail
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import warpmatch

RESIDUES = "ARNDCQEGHILKMFPSTWYVBZX*"
MATRICES = [f"blosum{each}" for each in (45, 50, 62, 80, 90)] + [f"pam{each}" for each in (30, 70, 120, 250)]
PEERS = {"local": parasail.sw, "global": parasail.nw, "semi-global": parasail.sg_dx}
proteins_of = st.lists(st.text(RESIDUES, min_size=1, max_size=32), min_size=1, max_size=12)


@given(
    queries=proteins_of, targets=proteins_of, mode=st.sampled_from(list(PEERS)), gap=st.sampled_from([(11, 1), (2, 3)])
)
def test_scores_are_parasails(device, queries, targets, mode, gap):
    options = {"mode": mode, "matrix": "BLOSUM62", "gap_open": gap[0], "gap_extend": gap[1], "device": device}
    expected = [
        [PEERS[mode](one, other, sum(gap), gap[1], parasail.blosum62).score for other in targets] for one in queries
    ]
    assert warpmatch.alignment_scores(queries, targets, **options).tolist() == expected
    hits = warpmatch.align(queries, targets, top=None, **options)
    assert [(hit.query, -hit.score, hit.target) for hit in hits] == sorted(
        (query, -score, target)
        for query, row in enumerate(expected)
        for target, score in enumerate(row)
        if score > 0 or mode != "local"
    )


@pytest.mark.parametrize("name", MATRICES)
def test_matrices_are_parasails(name):
    scores = warpmatch.alignment_scores(list(RESIDUES), list(RESIDUES), mode="global", matrix=name, gap_open=99)
    assert scores.tolist() == getattr(parasail, name).matrix.tolist()


def test_a_matrix_may_be_a_mapping_or_a_file(tmp_path):
    scores = {("A", "A"): 4.0, ("A", "C"): 1, ("C", "C"): 5}
    assert warpmatch.alignment_scores(["AAC", "ACC"], "ACC", matrix=scores).tolist() == [[10], [14]]
    assert warpmatch.alignment_scores("CA", "AC", mode="global", matrix=scores | {("C", "A"): -2}).tolist() == [[-1]]
    (tmp_path / "m").write_text("A C\nA 4 1\nC 1 5\n")
    assert warpmatch.align("AAC", "ACC", matrix=tmp_path / "m")[0].score == 10
    for matrix, words in [
        ({("A", "C"): 1}, "no score for"),
        ({("A", "A"): 0.5}, "no whole number"),
        ({"A": {"A": 1}}, "pairs of ASCII letters"),
        ({("A", "A"): "1"}, "no whole number"),
        ("blosum1", "neither a file nor"),
    ]:
        with pytest.raises(warpmatch.RequestError, match=words):
            warpmatch.align("A", "A", matrix=matrix)


def test_targets_in_a_column_of_a_table(tmp_path):
    path = tmp_path / "db.csv"
    path.write_text("name,sequence\nGATTACA,CCCC\nother,CCGATTACACC\n")
    assert list(warpmatch.align_file("GATTACA", path, column="sequence", top=1)) == [(0, 1, "3", 14, 0, 7, 2, 9, "7=")]
    with pytest.warns(warpmatch.SearchWarning) as warned:
        warpmatch.align_file("GATTACA", path)
    assert "give column, or format='lines'" in str(warned[0].message)
    with pytest.raises(warpmatch.Error, match="letters"):
        warpmatch.align_file("GATTACA", path, column="letters")


def test_tables_of_alignments(tmp_path):
    targets = ["CCCC", "CCGATTACACC", "GATACA"]
    hits = warpmatch.align("GATTACA", pa.array(targets), top=2)
    assert list(hits) == [(0, 1, 14, 0, 7, 2, 9, "7="), (0, 2, 8, 3, 7, 2, 6, "4=")]
    assert pickle.loads(pickle.dumps(hits)) == hits
    assert pa.table(hits).to_pylist() == [hit._asdict() for hit in hits]
    path = tmp_path / "db.fa.gz"
    path.write_bytes(gzip.compress("".join(itertools.starmap(">t{}\n{}\n".format, enumerate(targets))).encode()))
    assert list(warpmatch.align_file([b"GATTACA"], path, top=1)) == [(0, 1, "t1", 14, 0, 7, 2, 9, "7=")]
    assert len(warpmatch.align([], targets)) == len(warpmatch.align(targets, [])) == 0
    assert warpmatch.alignment_scores(targets, []).shape == (3, 0)


def test_mistakes_are_named(tmp_path):
    with pytest.raises(warpmatch.RequestError, match="give gap_open from 0"):
        warpmatch.align("A", "A", gap_open=-1)
    with pytest.raises(warpmatch.RequestError, match="null"):
        warpmatch.align(["A", None], "A")
    with pytest.raises(TypeError, match="align_file"):
        warpmatch.align("A", tmp_path)
    with pytest.raises(warpmatch.RequestError, match="is a file; align_file"):
        warpmatch.align("A", __file__)
    with pytest.raises(FileNotFoundError):
        warpmatch.align_file("A", tmp_path / "missing")
    with pytest.warns(warpmatch.SearchWarning, match="give alphabet='dna' or alphabet='protein'"):
        warpmatch.align("GATTACA", "L" * 40)
