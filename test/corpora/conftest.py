import pytest

DOMAIN = """
language: {language}
acts: [inform, bye]
slots:
  food: {{values: [thai, greek], synonyms: {{greek: [hellenic]}}}}
sentences: ["I want {{food}} food", "{{food}} please", {{text: goodbye, items: bye()}}]
generate: {{train: 30, valid: 5, dev: 5, test: 5}}
"""


@pytest.fixture
def domain(write):
    return lambda name="domain.yaml", language="en": write(name, DOMAIN.format(language=language))


@pytest.fixture
def kaldi_set(write, tmp_path):
    """Write a labelled set with a speaker for each id. A table given as None is left out."""

    def make(name, keys, **tables):
        rows = {"text": "say {}", "semantic": "inform(id={})", "utt2spk": "{}"} | tables
        for table, value in rows.items():
            if value is not None:
                write(f"{name}/{table}", "".join(f"{key} {value.format(key)}\n" for key in keys))
        return tmp_path / name

    return make


@pytest.fixture
def contents():
    """Every file under a folder, with its bytes."""
    return lambda root: {
        str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()
    }
