import tracemalloc

from hypothesis import given
from hypothesis import strategies as st

from slu.graph.sources import read_source
from slu.kaldi.spool import Spool


@given(st.lists(st.tuples(st.text("ab-é一😀0", max_size=2), st.integers())))
def test_a_spool_equals_a_dictionary(rows):
    expected = {}
    for key, row in sorted(rows, key=lambda pair: pair[0]):
        expected.setdefault(key, []).append(row)
    spool = Spool(rows)
    assert list(spool.items()) == list(expected.items())
    assert len(spool) == len(expected)
    assert "absent" not in spool


def test_memory_does_not_grow_with_the_lists(write):
    def peak(size):
        lines = (f"u{n // 10}-{n % 10 + 1} {'word ' * 40}\n" for n in range(size))
        folder = write(f"{size}/text", "".join(lines)).parent
        tracemalloc.start()
        assert sum(map(len, read_source(folder).values())) == size
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found

    assert peak(60_000) < 1.2 * peak(15_000)
