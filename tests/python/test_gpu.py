"""Text that is on a GPU already, from PyTorch and CuPy."""

import numpy as np
import pytest

import warpmatch
from warpmatch import Column, Searcher

TEXTS = [b"GATTACA", b"", b"xxGATACA" * 500, b"GATT", b"ACA"]
DATA = np.frombuffer(bytearray(b"".join(TEXTS)), np.uint8)
OFFSETS = np.cumsum([0, *map(len, TEXTS)])


class Interfaced:
    """Offers only the CUDA array interface."""

    def __init__(self, array):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__


@pytest.fixture(params=["torch", "cupy", "interface"])
def upload(gpu, request):
    if request.param == "torch":
        torch = pytest.importorskip("torch")
        return lambda array: torch.from_numpy(array).cuda()
    cupy = pytest.importorskip("cupy")
    return cupy.asarray if request.param == "cupy" else lambda array: Interfaced(cupy.asarray(array))


@pytest.mark.parametrize("width", [np.int32, np.int64])
def test_it_gives_the_hosts_answers(upload, width):
    searcher, column = Searcher(b"GATTACA", 1, device="auto"), Column(upload(DATA), upload(OFFSETS.astype(width)))
    assert searcher.count(column).tolist() == [1, 0, 500, 0, 0]
    assert "cuda:0: " in searcher.explain() and "cpu: " not in searcher.explain()
    assert searcher.find(column, cigar=True) == searcher.find(TEXTS, cigar=True)
    assert searcher.find(upload(DATA)) == searcher.find(DATA)
    assert searcher.contains(upload(DATA[:0])) is False
    assert np.array_equal(warpmatch.cdist(column, TEXTS), warpmatch.cdist(TEXTS, TEXTS, device="cpu"))


def test_it_is_refused_where_it_cannot_be_read(upload):
    with pytest.raises(ValueError, match="both"):
        Searcher("a").find(Column(upload(DATA), OFFSETS))
    with pytest.raises(TypeError, match="uint8"):
        Searcher("a").find(upload(OFFSETS))
    with pytest.raises(ValueError, match="the device is cpu"):
        Searcher("a", device="cpu").find(upload(DATA))
    with pytest.raises(ValueError, match="offsets"):
        Searcher("a").find(Column(upload(DATA), upload(OFFSETS + 1)))


def test_pytorchs_stream_is_waited_for(gpu):
    torch = pytest.importorskip("torch")
    searcher, text = Searcher(b"aa", device=gpu), torch.zeros(1000, dtype=torch.uint8, device=gpu)
    assert searcher.count(text.fill_(1)[1:]) == 0
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(500_000_000)
        assert searcher.count(text.fill_(ord("a"))[1:]) == 998
    assert searcher.count(text.cpu()) == searcher.count(text.cpu().pin_memory()) == 999
    with pytest.raises(ValueError, match="contiguous"):
        searcher.count(text[::2])


@pytest.mark.parametrize("wrap", [lambda array: array, Interfaced])
@pytest.mark.parametrize("is_per_thread", [False, True])
def test_cupys_stream_is_waited_for(gpu, wrap, is_per_thread):
    cupy = pytest.importorskip("cupy")
    fill_late = cupy.RawKernel(
        """extern "C" __global__ void fill(char* text, long long wait) {
             for (long long began = clock64(); clock64() - began < wait;) {}
             text[threadIdx.x] = 'a';
           }""",
        "fill",
    )
    searcher, text = Searcher(b"aa", device=gpu), cupy.zeros(100_000_000, cupy.uint8)
    fill_late((1,), (1,), (text, 0))
    assert searcher.count(text) == 0
    with cupy.cuda.Stream.ptds if is_per_thread else cupy.cuda.Stream(non_blocking=True):
        fill_late((1,), (1000,), (text, 500_000_000))
        assert searcher.count(wrap(text)) == 999


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="its DLPack has no versions")
@pytest.mark.parametrize("has_versions", [False, True])
def test_dlpack_of_either_age_is_opened(has_versions):
    class Impostor:
        def __dlpack_device__(self):
            return 2, 0

        def __dlpack__(self, stream, **newer):
            if newer and not has_versions:
                raise TypeError
            read_only = np.frombuffer(b"text", np.uint8)
            return (read_only if has_versions else read_only.copy()).__dlpack__(**newer)

    # Only the search can tell that it is not in a GPU's memory.
    with pytest.raises(warpmatch.Error, match="GPU"):
        Searcher(b"text").count(Impostor())


def test_a_list_of_gpus_shares_the_chunks(gpu):
    texts = TEXTS * 5000
    assert Searcher(b"GATTACA", 1, device="cuda:0,0").find(texts) == Searcher(b"GATTACA", 1, device="cpu").find(texts)


def test_targets_are_aligned_where_they_lie(upload):
    resident = Column(upload(DATA), upload(OFFSETS))
    assert warpmatch.align(b"GATTACA", resident) == warpmatch.align(b"GATTACA", TEXTS, device="cpu")
