// Draws each figure of a downloaded page from the JSON inside it.
const font = { family: getComputedStyle(document.body).fontFamily, color: "#1C2230", size: 13 };
const jsonOf = (holder, name) => JSON.parse(holder.querySelector(`script.${name}`)?.textContent ?? "null");

for (const holder of document.querySelectorAll("figure")) {
  const { data, layout, frames } = jsonOf(holder, "figure");
  const plot = holder.querySelector(".plot");
  const config = { ...CHART_CONFIG, responsive: true };
  plot.style.height = `${layout.height ?? 420}px`;
  Plotly.newPlot(plot, { data, layout: { font, ...layout }, frames, config }).then(() => {
    putWebGLBehind(plot);
    const player = jsonOf(holder, "player");
    if (player) attachPlayer(holder.querySelector(".controls"), () => plot, player);
  });
}
offerDownloads();
