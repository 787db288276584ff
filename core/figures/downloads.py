"""The toolbar of every chart. The browser draws the downloads, so the server needs no renderer."""

from pathlib import Path

DOWNLOAD_SCRIPT = Path(__file__).with_name("downloads.js").read_text(encoding="utf-8")
# Plotly's own camera button gives one format only, and its cloud button would upload the user's data.
CHART_CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtonsToRemove": ["toImage", "sendChartToCloud"],
}
