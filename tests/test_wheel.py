"""The wheel, installed outside the checkout into a folder that is then made read-only."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from .browser.conftest import browser, page  # noqa: F401
from .browser.driver import go_to, select, serving, visit

ROOT = Path(__file__).parents[1]
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
# Root ignores file modes unless it gives that right up.
OBEYING_MODES = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * IS_ROOT

pytestmark = pytest.mark.skipif(
    os.name == "nt" or (IS_ROOT and not shutil.which("setpriv")), reason="No way to make a folder read-only."
)


class Install:
    def __init__(self, folder):
        self.site, self.home = folder / "site", folder / "home"
        self.command = [*OBEYING_MODES, self.site / "bin" / "flockview"]
        self.home.mkdir()
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("NUMBA", "XDG"))
        }
        self.place = {
            "cwd": self.home,
            "env": environment | {"PYTHONPATH": str(self.site), "HOME": str(self.home)},
        }

    def files(self):
        return set(self.site.rglob("*"))

    def python(self, code, **variables):
        command = [*OBEYING_MODES, sys.executable, "-c", code]
        return subprocess.check_output(
            command, cwd=self.home, env=self.place["env"] | variables, text=True
        ).strip()


@pytest.fixture(scope="module")
def install(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    found = Install(folder)
    subprocess.run([sys.executable, "-m", "build", "-wn", "-o", folder, ROOT], check=True)
    options = ["--quiet", "--no-deps", "--no-index", "--no-compile", "--target", found.site]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, *folder.glob("*.whl")], check=True)
    installed = found.files()
    for path in (*installed, found.site):
        path.chmod(0o555)
    yield found
    written = found.files() - installed
    for path in (*installed, found.site):
        path.chmod(0o755)
    assert not written, "the install was not read-only"


def test_only_flockview_lands_at_top_level(install):
    assert {path.name.split("-")[0] for path in install.site.iterdir()} == {"flockview", "bin"}
    assert (install.site / "flockview/.streamlit/config.toml").is_file()
    assert not [path for path in install.files() if path.suffix in (".pyc", ".nbi", ".nbc")]


def test_it_imports_with_nowhere_to_keep_compiled_code(install):
    code = "import flockview; print(flockview.pairwise([[0, 0], [3, 4]])[0, 1])"
    assert install.python(code, HOME=str(install.site)) == "5.0"


def test_the_command_labels_a_file(install):
    (install.home / "t.csv").write_text("x,y\n1.5,2\n2.5,3\n2,2\n8.5,9\n9.5,7\n")
    subprocess.run(
        [*install.command, "run", "t.csv", "--k", "2", "--out", "o.csv"], check=True, **install.place
    )
    assert pd.read_csv(install.home / "o.csv")["cluster"].tolist() == [1, 1, 1, 2, 2]


def test_the_app_opens_and_the_import_works_before_and_after(install, page):  # noqa: F811
    code = (
        "import sys, flockview; "
        "print(flockview.kmeans([[0], [1], [9]], 2).labels, {'core', 'streamlit'} & set(sys.modules))"
    )
    assert install.python(code) == "[0 0 1] set()"
    with serving(command=install.command, **install.place) as (address, _):
        visit(page, address)
        select(page, "Example", "Iris flowers")
        go_to(page, "Results", "Take them away")
        expect(page.get_by_text("150 rows").first).to_be_attached()
        page.get_by_role("tab", name="Do it in Python").click()
        snippet = page.get_by_test_id("stCode").inner_text()
        assert page.get_by_role("button", name="Deploy").count() == 0  # so config.toml was found
    assert install.python(code) == "[0 0 1] set()"
    assert snippet.startswith("import flockview")
    assert install.python(f"{snippet}\nprint(len(labelled))") == "150"
