"""Copies the pipeline and the recipes into the wheel. pyproject.toml has everything else."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithRecipes(build_py):
    def run(self):
        super().run()
        if self.editable_mode:
            return
        share = Path(self.build_lib, "slu", "share")
        shutil.rmtree(share, ignore_errors=True)
        outputs = shutil.ignore_patterns("data", "downloads", "dump", "exp", "old", ".*")
        for folder in ("conf", "egs", "local"):
            shutil.copytree(folder, share / folder, ignore=outputs)
        for script in ("cmd.sh", "path.sh", "run.sh"):
            shutil.copy(script, share)


setup(cmdclass={"build_py": BuildWithRecipes})
