import shutil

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


def test_a_copy_reads_its_own_archive_unless_its_scp_was_pointed_elsewhere(tmp_path):
    write_archive(tmp_path / "old/feats.ark", ARRAYS.items())
    scp = shutil.copytree(tmp_path / "old", tmp_path / "new") / "feats.scp"
    for name, factor in (("old", 2), ("other", 3)):
        write_archive(tmp_path / name / "feats.ark", ((k, factor * v) for k, v in ARRAYS.items()))
    assert np.array_equal(read_vectors(scp)["b"], ARRAYS["b"])
    shutil.copyfile(tmp_path / "other/feats.scp", scp)
    assert np.array_equal(read_vectors(scp)["b"], 3 * ARRAYS["b"])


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
