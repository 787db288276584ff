import errno
import stat

import pytest

from core import EXAMPLES, InputError, make_model, run, save_model
from core.cli import main
from core.files import write_whole


def failing(error):
    def fail(_):
        raise error

    return fail


def test_a_full_disk_leaves_the_old_table(tmp_path, monkeypatch, capsys):
    (tmp_path / "in.csv").write_text("x,y\n1,2\n3,5\n8,1\n9,2\n")
    (tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr("os.fsync", failing(OSError(errno.ENOSPC, "No space left on device")))
    assert main(["run", str(tmp_path / "in.csv"), "--k", "2", "--out", str(tmp_path / "out.csv")])
    assert "No space left" in capsys.readouterr().err
    assert (tmp_path / "out.csv").read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_an_interruption_leaves_no_part_of_a_model(tmp_path, monkeypatch):
    model = make_model(run(EXAMPLES["iris"].table))
    monkeypatch.setattr("os.fsync", failing(KeyboardInterrupt()))
    with pytest.raises(KeyboardInterrupt):
        save_model(model, tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.touch(0o600)
    link.symlink_to(real)
    write_whole(link, b"new")
    assert link.is_symlink() and real.read_bytes() == b"new" and stat.S_IMODE(real.stat().st_mode) == 0o600


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot write .*nowhere"):
        write_whole(tmp_path / "nowhere" / "out.csv", b"")
