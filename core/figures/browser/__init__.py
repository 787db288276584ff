"""What draws and plays figures in a browser, in the app and in downloaded files alike."""

from pathlib import Path

_HERE = Path(__file__).parent

SCRIPT = "\n".join(
    (_HERE / name).read_text(encoding="utf-8") for name in ("names.js", "chart.js", "player.js")
)
STYLE = (_HERE / "charts.css").read_text(encoding="utf-8")
