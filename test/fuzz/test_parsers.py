import sys

import pytest
from fuzz import targets
from hypothesis import given, settings
from hypothesis import strategies as st

AWKWARD = b'-1 0 nan inf -inf 1e308 1e-320 99999999999999999999 2147483647 = , [ ] { } ( \\ " * \0'
edits = st.tuples(
    st.integers(0, 500),
    st.integers(0, 4),
    st.binary(max_size=3) | st.sampled_from([*AWKWARD.split(), b"\n", b" "]),
)


@pytest.mark.parametrize("name", targets.TARGETS)
@settings(max_examples=150)
@given(st.lists(edits, min_size=1, max_size=3))
def test_a_damaged_file_gives_a_result_or_a_message(name, changes):
    content = targets.seed(name)
    for at, size, new in changes:
        at %= len(content)
        content = content[:at] + new + content[at + size :]
    targets.run(name, content)


@pytest.mark.parametrize("name", targets.TARGETS)
def test_the_undamaged_file_is_read(name):
    assert targets.run(name, targets.seed(name))


@pytest.mark.slow
def test_no_kernel_reads_out_of_bounds(shell, root, tmp_path):
    checked = {"NUMBA_BOUNDSCHECK": "1", "NUMBA_OPT": "0", "NUMBA_CACHE_DIR": str(tmp_path)}
    tests = "fuzz graph domain concepts/test_decoder.py asr/test_frames.py linking/test_matches.py"
    words = [sys.executable, "-m", "pytest", "-q", "-m", "not slow"]
    shell(*words, *(root / "test" / name for name in tests.split()), env=checked)
