// Draws each figure of a downloaded page from the JSON inside it.
const jsonOf = (holder, name) => JSON.parse(holder.querySelector(`script.${name}`)?.textContent ?? "null");

for (const stage of document.querySelectorAll("figure")) {
  const figure = jsonOf(stage, "figure"), player = jsonOf(stage, "player");
  const chart = new Chart(Plotly, stage.querySelector(".fv-chart"));
  player ? attachPlayer(stage.querySelector(".fv-player"), chart, figure, player) : chart.load(figure);
}
