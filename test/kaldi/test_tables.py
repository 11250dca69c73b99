import subprocess

import pytest

from slu.errors import InputError
from slu.kaldi.nbest import Hypothesis, read_nbest
from slu.kaldi.tables import read_table, write_table

CLEAN = {"u1": "去 北京", "u2": "", "u3": "b"}


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffu1 去 北京\nu2\nu3 b\n",
        "u1 去 北京\r\nu2\r\nu3 b\r\n",
        "u1 去 北京\ru2\ru3 b\r",
        "u1\t去 北京\nu2\t\nu3\tb \n",
        "\nu1 去 北京\n\n  \nu2\nu3 b",
        "u3 b\nu2\nu1 去 北京\n",
    ],
)
def test_a_table_as_editors_save_it_reads_like_the_clean_one(write, content):
    assert list(read_table(write("text", content)).items()) == list(CLEAN.items())


@pytest.mark.parametrize("encoding", ["gbk", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_by_name(write, encoding):
    with pytest.raises(InputError, match=r"text.*not UTF-8.*Convert"):
        read_table(write("text", "u1 a\nu2 北京\n".encode(encoding)))


def test_a_repeated_key_is_named_with_its_line(write):
    with pytest.raises(InputError, match=r"text:3: the key 'u1'"):
        read_table(write("text", "u1 a\nu2 b\nu1 c\n"))


def test_tables_are_written_as_sort_orders_them(tmp_path):
    keys = ["a-10", "a-2", "a", "B", "é", "北", "😀", "ａ", "a_1"]
    write_table(tmp_path / "t", dict.fromkeys(keys, "x"))
    assert subprocess.run(["env", "LC_ALL=C", "sort", "-c", tmp_path / "t"]).returncode == 0


def test_nbest_ranks_are_numbers_after_the_last_hyphen(write):
    write("n/score", "a-b-10 -10\na-b-2 tensor(-3.2, device='cuda:0')\n")
    folder = write("n/text", "a-b-10 ten\na-b-2 two\n").parent
    assert read_nbest(folder) == {"a-b": [Hypothesis("two", -3.2), Hypothesis("ten", -10)]}
