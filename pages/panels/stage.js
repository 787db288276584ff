// Draws an animation into a chart that Streamlit keeps empty, and attaches the player to it.
// Given the figure, Streamlit would replace the chart for every new run and draw it twice, and again after each frame.
// The empty chart still brings the theme, the size and full screen. When one of them changes, it is drawn empty again.
export default function ({ data, parentElement: root }) {
  const revision = Math.random();
  let isDrawn = false;

  function drawnPlot() {
    const plot = document.querySelector(`.st-key-${data.stage} .js-plotly-plot`);
    if (!plot?.layout?.width) return null; // Streamlit has yet to size it
    if (plot.layout.datarevision !== revision) {
      const { data: traces, layout, frames } = JSON.parse(data.figure), { template, width, height } = plot.layout;
      plot.removeAllListeners(); // or Streamlit would copy this figure, and put it back over the next
      Plotly.deleteFrames(plot, plot._transitionData._frames.map(() => 0)); // left to itself, it misses some past the tenth
      isDrawn = false;
      Plotly.react(plot, { data: traces, layout: { ...layout, template, width, height, datarevision: revision }, frames })
        .then(() => { isDrawn = true; });
      plot.on("plotly_react", () => requestAnimationFrame(() => root.playing === data.identity && drawnPlot())); // before it shows
      plot.closest("[role=figure]").ariaLabel = data.description;
    }
    return isDrawn ? plot : null;
  }

  if (root.playing !== data.identity) { // a rerun that changes nothing must not restart the run
    root.playing = data.identity;
    root.endPlayer?.();
    const isBusy = () => /running|rerun/.test(document.querySelector(".stApp").dataset.testScriptState);
    root.endPlayer = attachPlayer(root.querySelector(".fv-host"), drawnPlot, data, isBusy);
  }
  return () => { root.endPlayer(); root.playing = null; };
}
