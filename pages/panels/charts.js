// Mounts a chart, with its player if it has one. A new figure is drawn in place, and an unchanged one is left alone.
export default function ({ data, parentElement: root, setTriggerValue }) {
  const holder = root.querySelector(".fv-chart"), mount = (root.mount ??= {});
  holder.ariaLabel = data.description;
  holder.style.setProperty("--fv-height", `${data.height}px`);
  mount.onClick = (point) => data.takesClicks && setTriggerValue("click", { point });

  if (mount.identity !== data.identity) {
    mount.identity = data.identity;
    mount.endPlayer?.();
    loadPlotly().then((Plotly) => {
      if (mount !== root.mount || mount.identity !== data.identity) return;
      const chart = (mount.chart ??= new Chart(Plotly, holder, (point) => mount.onClick(point))), figure = JSON.parse(data.figure);
      if (!data.player) return chart.load(figure);
      mount.endPlayer = attachPlayer(root.querySelector(".fv-player"), chart, figure, data.player, isRerunning);
    }, () => {
      mount.identity = null;
      holder.dataset.note = "The charts could not be loaded. Check the connection, then reload the page.";
    });
  }
  return () => {
    mount.endPlayer?.();
    mount.chart?.close();
    root.mount = null;
  };
}

// Streamlit has no public way to tell. Should this mark go, animations merely play on while the server works.
const isRerunning = () => /running|rerun/.test(document.querySelector(".stApp")?.dataset.testScriptState);
