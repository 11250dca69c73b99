import kaldiio
import numpy as np
import pytest

from slu.errors import InputError
from slu.kaldi.archives import read_vectors, write_archive

ARRAYS = {"b": np.arange(6, dtype=np.float32), "a": np.ones((3, 2), np.float32)}


def test_another_reader_reads_ours(tmp_path):
    omniio = pytest.importorskip("omniio.kaldi")
    write_archive(tmp_path / "a b/声.ark", ARRAYS.items())
    read = omniio.load_scp(str(tmp_path / "a b/声.scp"))
    assert list(read) == ["a", "b"]
    assert all(np.array_equal(read[key], ARRAYS[key]) for key in ARRAYS)


def test_a_moved_archive_is_found_beside_its_scp(tmp_path):
    write_archive(tmp_path / "old/feats.ark", ARRAYS.items())
    moved = (tmp_path / "old").rename(tmp_path / "new")
    assert np.array_equal(read_vectors(moved / "feats.scp")["b"], ARRAYS["b"])


@pytest.mark.parametrize("cut", [4, 30, 38])
def test_a_truncated_archive_names_the_utterance(tmp_path, cut):
    write_archive(tmp_path / "feats.ark", [("u7", np.ones(8, np.float32))])
    (tmp_path / "feats.ark").write_bytes((tmp_path / "feats.ark").read_bytes()[:-cut])
    with pytest.raises(InputError, match="u7"):
        read_vectors(tmp_path / "feats.scp")["u7"]


def test_a_pickled_entry_is_refused(tmp_path):
    ark, scp = str(tmp_path / "feats.ark"), tmp_path / "feats.scp"
    kaldiio.save_ark(ark, {"u": np.ones(3)}, scp=str(scp), write_function="pickle")
    with pytest.raises(InputError, match="no whole binary matrix"):
        read_vectors(scp)["u"]
