// Plays a Plotly figure's frames, in the app and in downloaded files alike.
// `findPlot` gives the plot's element, or null while it is not drawn. Returns a function that ends the player.
// While `isBusy()`, playback waits, and leaves the browser free to draw what is coming.
function attachPlayer(host, findPlot, { captions, wideLayout, narrowLayout, glides = true, autoplay = true }, isBusy) {
  host.innerHTML = `
    <div class="fv-player">
      <p class="fv-caption" role="status"></p>
      <div class="fv-bar">
        <button class="fv-play"></button>
        <button class="fv-back" aria-label="Step back" title="Step back">‹</button>
        <button class="fv-next" aria-label="Step forward" title="Step forward">›</button>
        <input class="fv-scrub" type="range" aria-label="Step" min="0" max="${captions.length - 1}" value="0">
        <span class="fv-count"></span>
        <select class="fv-speed" aria-label="Speed" title="Speed">
          <option value="0.5">0.5×</option><option value="1" selected>1×</option>
          <option value="2">2×</option><option value="4">4×</option>
        </select>
      </div>
    </div>`;
  const part = (name) => host.querySelector(`.fv-${name}`);
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const last = captions.length - 1;
  const pace = () => 1100 / Number(part("speed").value);
  let plot = null, traces = null, size = "", at = 0, drawn = 0, playing = false, waiting = false, timer = 0;

  function label() {
    part("caption").textContent = captions[at];
    part("caption").setAttribute("aria-live", playing ? "off" : "polite");
    part("count").textContent = `${at + 1} / ${last + 1}`;
    part("scrub").value = at;
    part("play").textContent = playing ? "Pause" : at === last ? "Replay" : "Play";
    part("back").disabled = at === 0;
    part("next").disabled = at === last;
  }

  function show(frame, glide) {
    at = Math.max(0, Math.min(last, frame));
    playing = playing && at < last;
    label();
    clearTimeout(timer);
    if (waiting || !plot?._transitionData) return;
    const duration = glide && glides && !calm ? 0.55 * pace() : 0, began = performance.now(), shown = at;
    const timing = { mode: "immediate", transition: { duration, easing: "cubic-in-out" }, frame: { duration, redraw: true } };
    const drawing = at === drawn ? Promise.resolve() : Plotly.animate(plot, [String(at)], timing);
    drawn = null;
    drawing.then(() => {
      if (at === shown && !waiting) drawn = shown;
      clearTimeout(timer);
      if (playing && !waiting && at === shown) timer = setTimeout(() => show(at + 1, true), began + pace() - performance.now());
    }, () => {}); // a frame cut short by the next one is no fault
  }

  function stopAt(frame, glide) {
    playing = false;
    show(frame, glide);
  }

  part("play").onclick = () => {
    if (playing) return stopAt(at, false);
    playing = true;
    at === last ? show(0, false) : show(at + 1, true);
  };
  part("back").onclick = () => stopAt(at - 1, true);
  part("next").onclick = () => stopAt(at + 1, true);
  part("scrub").oninput = (event) => stopAt(Number(event.target.value), false);

  // The page may draw the plot late, or draw it again, so keep looking for it.
  function look() {
    if (waiting !== Boolean(isBusy?.())) {
      waiting = !waiting;
      clearTimeout(timer);
      if (waiting && plot?._transitionData && drawn === null) Plotly.animate(plot, [null], { mode: "immediate" }).catch(() => {});
      if (!waiting) timer = setTimeout(() => show(at, false), 400); // by then a new run has replaced this one
    }
    const found = findPlot();
    if (waiting) return;
    if (!found || found._transitionData?._frames.length !== captions.length) return;
    // Axes kept at equal scale shrink with every resize and never grow back, so lay them out afresh.
    const { width, height } = found._fullLayout;
    if (found !== plot || found.data !== traces || size !== `${width}x${height}`) {
      putWebGLBehind(found);
      if (plot || width < 560) Plotly.relayout(found, structuredClone({ ...wideLayout, ...(width < 560 ? narrowLayout : {}) }));
      size = `${width}x${height}`;
    }
    // The page may also put the first frame back into the same element, as it does when its theme is applied.
    if (found === plot && found.data === traces) return;
    traces = found.data;
    const first = !plot;
    plot = found;
    drawn = first ? 0 : null;
    playing = first ? autoplay && !calm : playing;
    show(first && !playing ? last : at, false);
  }

  const watch = setInterval(look, 40);

  label();
  look();
  return () => { clearInterval(watch); clearTimeout(timer); playing = false; };
}

// Plotly paints WebGL points over SVG traces, which would bury the centres and outlines.
function putWebGLBehind(plot) {
  plot.style.isolation = "isolate";
  Object.assign(plot.querySelector(".gl-container").style, { position: "absolute", top: 0, left: 0, zIndex: -1 });
}
