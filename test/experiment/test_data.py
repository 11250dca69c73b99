"""Stage 1 never changes, moves or forgets the user's data."""

import shutil

import pytest

from slu.kaldi.tables import read_table


def sheet(count=30, word="tea"):
    rows = (f"{word} number {n},order(drink={word}),s{n % 10}" for n in range(count))
    return "\n".join(["sentence,labels,speaker", *rows])


def kaldi(folder, count=30):
    folder.mkdir(parents=True, exist_ok=True)
    keys = sorted(f"s{n % 10}_{n:03}" for n in range(count))
    for name, value in {"text": "tea {}", "semantic": "order(drink=tea)"}.items():
        (folder / name).write_text("".join(f"{key} {value.format(key)}\n" for key in keys))
    (folder / "utt2spk").write_text("".join(f"{key} {key[:2]}\n" for key in keys))
    return folder


def snapshot(folder):
    files = (top / name for top, _, names in folder.walk(follow_symlinks=True) for name in names)
    return {path: path.read_bytes() for path in files}


def texts(data):
    return {path.parent.name: read_table(path) for path in data.glob("*/text")}


def sentences(data):
    return [text for table in texts(data).values() for text in table.values()]


@pytest.fixture
def recipe(fresh, tmp_path):
    recipe = fresh(tmp_path / "recipe")
    recipe.data, recipe.spare = recipe.folder / "data", recipe.folder / "dump/data"
    recipe.prepare = lambda *words, **others: recipe.run("--stop-stage", 1, *words, **others).stderr
    return recipe


@pytest.mark.parametrize("way", ["plain", "linked set", "linked data", "--corpus", "after a run"])
def test_the_users_own_sets_are_only_read(recipe, tmp_path, way):
    options = ["--corpus", recipe.data / "train"] if way == "--corpus" else []
    if way == "after a run":
        recipe.prepare()
        shutil.rmtree(recipe.data / "train")
    if way == "linked data":
        recipe.data.symlink_to(kaldi(tmp_path / "shared/train").parent)
    elif way == "linked set":
        recipe.data.mkdir()
        (recipe.data / "train").symlink_to(kaldi(tmp_path / "shared"))
    else:
        kaldi(recipe.data / "train")
    before = snapshot(recipe.data / "train")
    recipe.prepare(*options)
    assert "dump/data is current" in recipe.prepare(*options)
    assert snapshot(recipe.data) == before
    assert len(set(sentences(recipe.spare))) == len(sentences(recipe.spare)) == 30

    kaldi(recipe.data / "train", 60)
    recipe.prepare()
    assert len(set(sentences(recipe.spare))) == len(sentences(recipe.spare)) == 60
    assert not (recipe.folder / "old").exists()


def test_own_sets_are_validated_and_take_the_recipes_ontology(recipe):
    train = kaldi(recipe.data / "train")
    (recipe.folder / "ontology.yaml").write_text("{language: en, slots: {drink: {values: [ale]}}}")
    recipe.prepare()
    assert "ale" in (recipe.spare / "lang/ontology.yaml").read_text()
    (train / "semantic").write_text("nosuch order()\n")
    assert "is not in" in recipe.prepare(check=False)


def test_a_corpus_is_obeyed_beside_own_sets(recipe, write):
    kaldi(recipe.data / "train")
    assert "data/train is not used" in recipe.prepare("--corpus", write("a.csv", sheet(word="ale")))
    assert all("ale" in each for each in sentences(recipe.spare))


@pytest.mark.parametrize("name", ["my.csv", ".raw/my.csv"])
def test_other_files_in_data_stay_where_they_are(recipe, write, name):
    recipe.prepare()
    files = [write(f"recipe/data/{each}", sheet()) for each in (name, ".git/HEAD", "notes.log")]
    for count in (30, 40):
        files[0].write_text(sheet(count))
        recipe.prepare("--corpus", files[0])
        assert len(sentences(recipe.data)) == count
    assert all(path.exists() for path in files)
    assert not (recipe.folder / "old").exists()


def test_an_edit_is_used_and_validated(recipe):
    recipe.prepare()
    for name, value in {"text": "go on", "semantic": "", "utt2spk": "zz", "tags": "O O"}.items():
        with (recipe.data / "train" / name).open("a") as stream:
            stream.write(f"zz_1 {value}\n")
    assert "data is current" in recipe.prepare()
    shutil.copytree(recipe.data / "train", recipe.data / "test")
    assert "301 utterances of" in recipe.prepare(check=False)
    (recipe.data / "dev/semantic").write_text("")
    assert "is not in semantic" in recipe.prepare(check=False)


def test_a_work_directory_remembers_its_corpus_and_its_options(recipe, write):
    write("recipe/conf/recipe.yaml", "corpus: {path: domain.yaml, options: {language: en}}")
    corpus = write("mine.csv", sheet())
    recipe.prepare("--corpus", corpus, "--language", "es")
    before = snapshot(recipe.data)
    shutil.rmtree(recipe.exp)
    assert f"the corpus is {corpus}" in recipe.prepare()
    corpus.unlink()
    assert "out of reach" in recipe.prepare()
    assert snapshot(recipe.data) == before

    write("recipe/other.csv", sheet(word="ale"))
    write("recipe/conf/recipe.yaml", "corpus: {path: other.csv}")
    recipe.prepare()
    assert all("ale" in each for each in sentences(recipe.data))


def test_several_corpora_are_merged(recipe, write):
    first, second = write("a.csv", sheet()), write("b.csv", sheet(word="ale"))
    recipe.prepare("--corpus", first, "--corpus", second)
    assert len(set(sentences(recipe.data))) == 60
    assert "making" not in recipe.prepare()


def test_a_list_outside_the_corpus_and_a_called_script_are_followed(recipe, write):
    domain = "{language: en, slots: {a: {values: ../lists/a.txt}}, sentences: ['go {a}']}"
    corpus = write("corpus/domain.yaml", domain).parent
    write("recipe/local/data.sh", 'bash "$(dirname "$0")/more.sh" "$@"')
    write("recipe/local/more.sh", 'slu prepare auto "$@"')
    for word in ("east", "west"):
        write("lists/a.txt", word)
        recipe.prepare("--corpus", corpus)
        assert set(sentences(recipe.data)) == {f"go {word}"}
    write("recipe/local/more.sh", 'slu prepare auto "$@"; touch "$2/new"')
    assert "more.sh changed" in recipe.prepare()
    assert (recipe.data / "new").exists()


def test_every_set_and_source_is_scored_and_warnings_reach_the_results(recipe, tmp_path):
    kaldi(tmp_path / "corpus/train")
    held_out = kaldi(tmp_path / "corpus/eval", 10)
    for path in held_out.iterdir():
        path.write_text(path.read_text().replace("_0", "_9"))
    lines = [f"{key}-1 tea\n" for key in read_table(held_out / "text")]
    (held_out / "hyps/asr").mkdir(parents=True)
    (held_out / "hyps/asr/text").write_text("".join(lines[:8]))
    done = recipe.run("--corpus", held_out.parent, "--systems", "rule", "--stop-stage", 12)
    scored = {(row["input"], row["set"]) for row in recipe.results()}
    assert scored == {("transcript", "valid"), ("transcript", "eval"), ("asr", "eval")}
    for shown in (done.stderr, (recipe.exp / "RESULTS.md").read_text()):
        assert "lacks 2 of 10" in shown
        assert "exp/graphs/asr/eval/task.log" in shown
    assert "is packed" not in done.stdout
    (held_out / "hyps/asr/text").write_text(lines[0])
    assert "most of the set" in recipe.run("--systems", "rule", check=False).stderr
