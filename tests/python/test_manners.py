"""Threads, signals, pickles and the import."""

import os
import pickle
import random
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import warpmatch
from warpmatch import Searcher


def run_python(code):
    return subprocess.run(
        [sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True, timeout=120, check=True
    ).stdout


def test_import_and_small_jobs_leave_cuda_alone():
    loaded = run_python("""
        import os, sys, warpmatch
        os.environ.pop("WARPMATCH_DEVICE", None)
        warpmatch.Searcher("ab").find("ab"), warpmatch.cdist(["a"], ["b"])
        print(open("/proc/self/maps").read(), *sys.modules)
    """)
    assert "_core" in loaded
    assert not [name for name in ("libcuda", "libnvrtc", "pyarrow", "pandas", "distributed") if name in loaded]


def test_threads_share_a_searcher(device):
    searcher = Searcher(["abc", "cab"], 1, device=device)
    texts = [["".join(random.Random(seed).choices("abcé", k=30_000))] * 3 for seed in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(searcher.find, texts)) == [searcher.find(text) for text in texts]


def test_other_threads_run_during_a_search():
    """The search cannot end before this thread has fed it more than a pipe holds."""
    reader, writer = os.pipe()
    found = []
    thread = threading.Thread(target=lambda: found.append(len(Searcher("ab").find_in_files(f"/dev/fd/{reader}"))))
    thread.start()
    with os.fdopen(writer, "w") as pipe:
        for _ in range(50):
            pipe.write("ab" + "-" * 100_000 + "\n")
    thread.join()
    os.close(reader)
    assert found == [50]


@pytest.mark.parametrize(
    "call",
    [
        "warpmatch.Searcher(one[:40], 9, device='cpu').count([one] * 100_000)",
        "warpmatch.Searcher(['a'] * 3000, device='cpu').count_by_pattern(b'a' * 10_000_000)",
        "warpmatch.Searcher('ab' * 500, 200, report='ends', device='cpu').find('ab' * 400_000, cigar=True)",
        "os.mkfifo(pipe); warpmatch.Searcher('ab').find_in_files(pipe)",
        "warpmatch.distance(one, other, device='cpu')",
        "warpmatch.cdist([one[:8000]] * 3000, [other[:8000]] * 3000, device='cpu')",
        "warpmatch.Searcher('ab').find_in_files(f'/dev/fd/{os.pipe()[0]}')",
    ],
)
def test_ctrl_c_ends_what_would_take_hours(call, tmp_path):
    assert (
        run_python(f"""
        import os, random, signal, threading, warpmatch
        signal.signal(signal.SIGINT, signal.default_int_handler)
        one, other = random.randbytes(10_000_000), random.randbytes(10_000_000)
        pipe = {str(tmp_path / "pipe")!r}
        threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            print("stopped", warpmatch.distance("a" * 5000, "b"))
    """)
        == "stopped 5000\n"
    )


@pytest.mark.parametrize("size", [100, 30_000_000])
def test_python_may_exit_while_a_daemon_thread_searches(size):
    assert (
        run_python(f"""
        import threading, time, warpmatch
        searcher, text = warpmatch.Searcher("ab", device="cpu"), b"abc" * {size}
        threading.Thread(target=lambda: all(iter(lambda: searcher.count(text), None)), daemon=True).start()
        time.sleep(0.1)
        print("done")
    """)
        == "done\n"
    )


def test_a_forked_child_can_search():
    assert (
        run_python("""
        import multiprocessing, warpmatch
        searcher = warpmatch.Searcher("ab", device="cpu")
        searcher.count("ab" * 2_000_000)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(searcher.count, ["ab" * 2_000_000, "a"]))
    """)
        == "[2000000, 0]\n"
    )


def test_pickles():
    searcher = Searcher({"n": "colour"}, 1, ignore_case=True, window=(1, None))
    copy = pickle.loads(pickle.dumps(searcher))
    assert (copy.names, copy.patterns) == (("n",), ("colour",))
    hits = copy.find(["-COLOR"], cigar=True)
    assert hits == searcher.find(["-COLOR"], cigar=True) == pickle.loads(pickle.dumps(hits))
    assert len(hits) == 1
    assert pickle.loads(pickle.dumps(warpmatch.join(["a", "b"], k=1))).offsets.tolist() == [0, 1, 1]
    with pytest.raises(ValueError, match="upgrade warpmatch"):
        copy.__setstate__(searcher.__getstate__() | {"version": 2})


def test_pickles_of_format_1_open():
    searcher, hits = pickle.loads((Path(__file__).parent / "format_1.pickle").read_bytes())
    assert searcher.names == ("n",)
    assert list(hits) == list(searcher.find("-COLOR", cigar=True)) == [(0, 0, 1, 6, 1, ".", "COLOR", "4=1I1=")]
