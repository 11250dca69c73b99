import os
import shutil
import subprocess
import sys

PROGRAM = """
import sys
import numpy as np
from slu.graph.paths import offsets

print(*offsets(np.array([1, 1, 0], sys.argv[1]), 2), len(offsets.stats.cache_hits))
"""


def test_jobs_that_start_at_once_share_a_cache_outside_a_read_only_installation(root, tmp_path):
    package = shutil.copytree(
        root / "slu", tmp_path / "slu", ignore=shutil.ignore_patterns("__pycache__")
    )
    # Permissions would not stop root. A file in the cache's place stops everyone.
    (package / "graph/__pycache__").touch()
    variables = {k: v for k, v in os.environ.items() if not k.startswith("NUMBA")}

    def run(cache, *kinds):
        options = {"cwd": tmp_path, "env": variables | {"XDG_CACHE_HOME": str(cache)}, "text": True}
        jobs = [
            subprocess.Popen([sys.executable, "-c", PROGRAM, kind], stdout=-1, **options)
            for kind in kinds
        ]
        return [job.communicate()[0].strip() for job in jobs]

    kinds = "int8", "int32", "int64"
    assert [each[:5] for each in run(tmp_path / "home", *kinds, *kinds)] == ["0 1 3"] * 6
    assert run(tmp_path / "home", *kinds) == ["0 1 3 1"] * 3
    assert run(package / "graph/__pycache__", "int32") == ["0 1 3 0"]
