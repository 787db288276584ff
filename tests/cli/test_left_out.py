from core.cli import main

from ..pages.test_left_out import FILE


def test_the_command_lists_what_it_left_out_and_takes_corrections(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text(f"Our shops\n{FILE}", encoding="utf-8")

    def said(*flags):
        assert main(["run", str(path), "--k", "2", *flags]) == 0
        return capsys.readouterr().out

    plain = said()
    for part in (
        "Line 9 is left out because it is a total",
        "“Our shops”",
        "“lead”: Mostly numbers",
        "-999 is taken",
    ):
        assert part in plain
    corrected = said("--keep-lines", "9", "--skip-lines", "3", "4", "--no-missing-codes")
    assert "Read 5 rows" in corrected and "-999 is taken" not in corrected
