import json
import shutil

import pytest


class Recipe:
    """A copy of test/recipe, with its work directory inside it."""

    def __init__(self, folder, root, shell):
        self.folder, self.root, self.shell = folder, root, shell
        self.exp = folder / "exp"

    def words(self, *options):
        return [self.root / "run.sh", "--recipe", self.folder, *options]

    def run(self, *options, **others):
        return self.shell(*self.words(*options), **others)

    def results(self):
        return json.loads((self.exp / "results.json").read_text())

    def copy(self, folder):
        return Recipe(shutil.copytree(self.folder, folder, symlinks=True), self.root, self.shell)


@pytest.fixture(scope="session")
def fresh(root, shell):
    def make(folder):
        shutil.copytree(root / "test/recipe", folder)
        for name in ("path.sh", "cmd.sh"):
            (folder / name).write_text(f". '{root / name}'\n")
        return Recipe(folder, root, shell)

    return make
