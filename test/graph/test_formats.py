import gzip
import math
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from slu.errors import InputError
from slu.graph.settings import InputSettings
from slu.graph.sources import read_lattice_source, read_source, top_text
from slu.graph.wordgraph import WordGraph

WORDS = "<eps> 0\nyes 1\nno 2\n<s> 3\n"
# Source, target, word, graph cost, acoustic cost. With a final cost on state 3, `yes no` costs 2
# and `no` costs 3 at the default scales.
ARCS = [(0, 1, 3, 0, 0), (1, 2, 1, 1, 0), (1, 3, 2, 0.5, 20), (2, 4, 2, 0, 10)]
FINALS = {3: 0.5, 4: 0}
EXPECTED = {("yes", "no"): 1 / (1 + math.exp(-1)), ("no",): 1 / (1 + math.exp(1))}


def text_archive(compact):
    lines = [
        f"{i} {j} {word} {lm},{am},7_8" if compact else f"{i}\t{j}\t9\t{word}\t{lm},{am}"
        for i, j, word, lm, am in ARCS
    ]
    lines += [f"{state} {cost},0" if cost else f"{state}" for state, cost in FINALS.items()]
    return "\n".join(["u1 ", *lines, "", ""]).encode()


def binary_archive(compact):
    def weight(*costs):
        return struct.pack("<2f", *costs) + (struct.pack("<3i", 2, 7, 8) if compact else b"")

    data = b"u1 " + struct.pack("<i", 2125659606)
    for name in (b"vector", b"compactlattice44" if compact else b"lattice4"):
        data += struct.pack("<i", len(name)) + name
    data += struct.pack("<iiQqqq", 2, 0, 0, 0, 5, 0)
    for state in range(5):
        own = [arc for arc in ARCS if arc[0] == state]
        data += weight(FINALS[state], 0) if state in FINALS else weight(math.inf, math.inf)
        data += struct.pack("<q", len(own))
        for _, target, word, *costs in own:
            data += struct.pack("<2i", word if compact else 9, word) + weight(*costs)
            data += struct.pack("<i", target)
    return data


ON_LINKS = """VERSION=1.0
UTTERANCE=u1
lmscale=10
N=4 L=4
J=0 S=0 E=1 W=!NULL
J=1 S=1 E=2 W=yes l=-1
J=2 S=2 E=3 W=no a=-10
J=3 S=1 E=3 W="no" a=-20 l=-1
"""
ON_NODES = f"""# Unordered, in base 10, with a dead end.
base=10 lmscale=10
NODES=6 LINKS=6
I=5 time=0 WORD=<s>
I=0 time=2 WORD=!NULL
I=2 time=1 WORD=yes(2)
I=1 time=1.5 WORD=no
I=4 time=1.5 WORD=\\156o
I=3 time=1 WORD=dead
J=0 START=1 END=0
J=1 START=5 END=2 language={-1 / math.log(10)}
J=2 START=2 END=1 acoustic={-10 / math.log(10)}
J=3 START=5 END=4 acoustic={-30 / math.log(10)}
J=4 START=4 END=0
J=5 START=5 END=3
"""
POSTERIORS = "\n".join(
    [
        "N=3 L=3",
        f"J=0 S=0 E=1 W=yes a=-99 p={EXPECTED['yes', 'no']}",
        f"J=1 S=1 E=2 W=no a=-99 p={EXPECTED['yes', 'no']}",
        f"J=2 S=0 E=2 W=no a=-1 p={EXPECTED['no',]}",
    ]
)
ARCHIVES = [make(compact) for make in (text_archive, binary_archive) for compact in (True, False)]
SAUSAGES = f"u1 [ 3 1 ] [ 1 {EXPECTED['yes', 'no']} 0 {EXPECTED['no',]} ] [ 2 1 1 0 ]"


@pytest.mark.parametrize(
    "files",
    [
        *({"lat.txt": archive} for archive in ARCHIVES),
        *({"lat.1.gz": gzip.compress(archive)} for archive in ARCHIVES),
        {"lat.txt": b"\xef\xbb\xbf\r\n" + ARCHIVES[0].replace(b"\n", b"\r\n").rstrip()},
        {"slf.scp": "u1 a.slf", "a.slf": ON_LINKS},
        {"slf.scp": "u1 a.gz", "a.gz": gzip.compress(ON_NODES.encode())},
        {"slf.scp": "u1 a.slf", "a.slf": POSTERIORS},
        {"sausages": SAUSAGES},
    ],
    ids=lambda files: next(iter(files)),
)
def test_one_lattice_in_every_format(files, write, sentences):
    folder = write("words.txt", WORDS).parent
    for name, content in files.items():
        write(name, content)
    assert sentences(read_source(folder)["u1"]) == pytest.approx(EXPECTED)


def test_scales_and_pruning(write, sentences):
    write("words.txt", WORDS)
    folder = write("lat.txt", ARCHIVES[0]).parent

    def share(**settings):
        return sentences(read_source(folder, InputSettings(**settings))["u1"]).get(("no",), 0)

    assert share(acoustic_scale=0) == pytest.approx(0.5)
    assert share(acoustic_scale=0.2, lm_scale=0) == pytest.approx(1 / (1 + math.exp(2)))
    assert share(beam=0.9) == 0 < share(beam=1.1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"u1\n0 1 1\n1 0 2\n1\n\n", "u1: .*cycle"),
        (b"u1\n0 1 77\n1\n\n", "u1: the word id 77 is not in"),
        (b"u1\n0 1 1 nan,0\n1\n\n", "u1: .*not a number"),
        (b"u1\n0 1 1 1,0,\n1 2 2 3", "u1: the archive ends"),
        (b"u1\n0 1 1 1,0,\n", "u1: the archive ends"),
        (b"u1\n0 one 1\n1\n\n", "u1: cannot read the line"),
        (ARCHIVES[0] * 2, "'u1' is there twice"),
        (ARCHIVES[2][:-9], "u1: the archive ends"),
        (gzip.compress(ARCHIVES[2] * 1)[:-20], "cut short"),
        (ON_LINKS.encode()[:-30], "u1: 3 of 4 links"),
        (ON_LINKS.replace("S=2 E=3", "S=2 E=1").encode(), "u1: .*cycle"),
        (b"UTTERANCE=u1\nJ=0 S=0 E=1\nJ=1 S=1 E=0\n", "u1: .*cycle"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_name_the_utterance(content, message, write):
    write("words.txt", WORDS)
    with pytest.raises(InputError, match=message):
        dict(read_source(write("lat.txt", content).parent))


@given(
    st.sampled_from([*ARCHIVES, ON_LINKS.encode(), ON_NODES.encode()]),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 3), st.binary(max_size=3)), max_size=3),
)
def test_a_damaged_lattice_gives_a_graph_or_a_message(tmp_path_factory, content, edits):
    for at, size, new in edits:
        at %= len(content)
        content = content[:at] + new + content[at + size :]
    folder = tmp_path_factory.mktemp("damaged")
    (folder / "words.txt").write_text(WORDS)
    (folder / "lat.txt").write_bytes(content)
    try:
        graphs = dict(read_source(folder))
    except InputError as error:
        assert "lat.txt" in str(error)
    else:
        assert all(0 < graph.nbest(1)[0][1] <= 1 for graph in graphs.values())


def test_ctm_is_ordered_and_cut_by_segments(write):
    lines = ";; comment\nr A 2.0 0.4 three 0.9\nr A 0.5 0.4 two\nr A 0.1 0.3 one\nr A 3 1 <sil>\n"
    folder = write("dev/hyps/own/ctm", lines).parent
    assert top_text(read_source(folder)["r"]) == "one two three"
    write("dev/segments", "u1 r 0 1\nu2 r 1 5\n")
    assert {key: top_text(each) for key, each in read_source(folder).items()} == {
        "u1": "one two",
        "u2": "three",
    }
    write("dev/hyps/own/ctm", "r A one\n")
    with pytest.raises(InputError, match="ctm:1: expected"):
        read_source(folder)


def real(formats, name):
    words = formats / name.rpartition("/")[0] / "words.txt"
    return read_lattice_source([formats / name], words if words.exists() else None, InputSettings())


def test_real_files(formats):
    yesno = real(formats, "kaldi/yesno_binary/lat.1.gz")
    assert len(yesno) == 29
    # Each key spells what was said.
    for key, graph in yesno.items():
        assert graph.oracle_errors([["NO", "YES"][int(bit)] for bit in key.split("_")]) == 0
    compact = real(formats, "kaldi/compact_text/lattice.ark.txt")["lat1"]
    assert [p for _, p in compact.nbest(5)] == pytest.approx([0.8, 0.2])
    assert top_text(real(formats, "slf/sphinx4.slf")["test"]) == "the green one right in the middle"
    (ami,) = real(formats, "slf/ami_words_on_nodes.lat.gz").values()
    assert len(ami.nbest(50)) == 50


def test_one_real_lattice_in_two_formats(formats, sentences):
    kaldi, slf = (
        real(formats, name)["utterance_123"]
        for name in ("kaldi/text/lattice.lat", "slf/words_on_links.slf")
    )
    assert isinstance(kaldi, WordGraph)
    assert kaldi.best() == slf.best() == ("it", "didn't", "elaborate")
    assert set(sentences(kaldi)) == set(sentences(slf))
