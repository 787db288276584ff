// Gives every chart on the page a PNG and an SVG button, in the app and in downloaded files alike.
// Returns a function that stops looking for new charts.
function offerDownloads() {
  const watch = setInterval(() => {
    for (const bar of document.querySelectorAll(".js-plotly-plot .modebar:not(:has(.fv-download))")) {
      const group = Object.assign(document.createElement("div"), { className: "modebar-group fv-download" });
      for (const format of ["png", "svg"]) {
        const button = Object.assign(document.createElement("button"), { className: "modebar-btn" });
        button.textContent = format.toUpperCase();
        button.dataset.title = button.ariaLabel = `Download as ${button.textContent}`;
        button.style.cssText = "font: 600 11px/16px sans-serif; color: #8B93A1";
        button.onclick = () => downloadChart(bar.closest(".js-plotly-plot"), format);
        group.append(button);
      }
      bar.prepend(group);
    }
  }, 250);
  return () => clearInterval(watch);
}

function downloadChart(plot, format) {
  // As SVG, WebGL points stay sharp at any size, and beneath the centres.
  const data = plot.data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
  // Charts are transparent, and their text suits only the page behind them.
  const layout = { ...plot.layout, paper_bgcolor: backgroundOf(plot) };
  const { width, height } = plot._fullLayout;
  const scale = format === "png" ? 2 : 1;
  return Plotly.downloadImage({ data, layout }, { format, width, height, scale, filename: "flockview-chart" });
}

function backgroundOf(element) {
  if (!element) return "#FFFFFF";
  const colour = getComputedStyle(element).backgroundColor;
  return colour.startsWith("rgb(") ? colour : backgroundOf(element.parentElement);
}
