"""The disk cache of kernels, on a small package of its own, in fresh processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import core.compute

FILES = {
    "__init__.py": "",
    "sizes.py": "LEAF = 16\n",
    "helpers.py": "from .compute import compiled\n@compiled(inline=True)\ndef helper(x):\n    return x + 1\n",
    "middle.py": (
        "from .compute import compiled\nfrom .helpers import helper\n"
        "@compiled(inline=True)\ndef middle(x):\n    return helper(x)\n"
    ),
    "top.py": (
        "from .compute import compiled\nfrom .middle import middle\nfrom .sizes import LEAF\n"
        "@compiled\ndef top(x):\n    return middle(x) * LEAF\n"
    ),
}


def answer(folder, before="", **more):
    """top(1), and whether it came from the disk."""
    script = f"{before}\nfrom demo.top import top\nprint(top(1), len(top.stats.cache_hits))"
    clean = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
    environment = clean | {"NUMBA_CACHE_DIR": str(folder / "cache"), **more}
    done = subprocess.run(
        [sys.executable, "-B", "-c", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    value, hits = map(int, done.stdout.split())
    return value, hits > 0


@pytest.fixture
def folder(tmp_path):
    shutil.copytree(
        Path(core.compute.__file__).parent, tmp_path / "demo/compute", ignore=lambda *_: ["__pycache__"]
    )
    for name, text in FILES.items():
        (tmp_path / "demo" / name).write_text(text)
    return tmp_path


def test_whatever_is_compiled_in_is_part_of_the_key(folder):
    assert [answer(folder), answer(folder)] == [(32, False), (32, True)]
    assert answer(folder, NUMBA_BOUNDSCHECK="1") == (32, False)
    (folder / "demo/sizes.py").write_text("LEAF = 10\n")
    assert answer(folder) == (20, False)
    (folder / "demo/helpers.py").write_text(FILES["helpers.py"].replace("+ 1", "+ 2"))
    assert answer(folder) == (30, False)


def test_damage_costs_one_compile(folder):
    answer(folder)
    (code,), (index,) = (list(folder.rglob(pattern)) for pattern in ("*.nbc", "*.nbi"))
    data = code.read_bytes()
    code.write_bytes(data[:200] + bytes(2000) + data[2200:])
    assert answer(folder) == (32, False)
    index.write_bytes(index.read_bytes()[:30])
    assert [answer(folder), answer(folder)] == [(32, False), (32, True)]


@pytest.mark.skipif(sys.platform == "win32", reason="has no limit on file sizes to stand for a full disk")
def test_a_full_disk_costs_a_compile(folder):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))"
    assert answer(folder, full) == (32, False)
    assert not list(folder.rglob("*.nbc"))


def test_kernels_run_if_numba_moves_its_private_parts(folder):
    moved = "from numba.core import caching; del caching.CompileResultCacheImpl"
    assert answer(folder, moved) == (32, False)
