// Plays a figure's frames on a Chart. Returns a function that ends the player.
// While `isBusy()`, playback waits, and leaves the browser free to draw what is coming.
function attachPlayer(host, chart, figure, { captions, ending = [], glides = true, autoplay = true }, isBusy) {
  host.innerHTML = `
    <ul class="fv-ending"></ul>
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
    </div>`;
  const part = (name) => host.querySelector(`.fv-${name}`);
  for (const [colour, textContent] of ending) {
    part("ending").appendChild(Object.assign(document.createElement("li"), { textContent })).style.setProperty("--fv-colour", colour);
  }
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const last = captions.length - 1;
  const pace = () => 1100 / Number(part("speed").value);
  let playing = autoplay && !calm && last > 0, at = playing ? 0 : last, timer = 0, turn = 0;

  function label() {
    part("caption").textContent = captions[at];
    part("caption").setAttribute("aria-live", playing ? "off" : "polite");
    part("count").textContent = `${at + 1} / ${last + 1}`;
    part("scrub").value = at;
    host.classList.toggle("fv-ended", at === last);
    part("play").textContent = playing ? "Pause" : at === last ? "Replay" : "Play";
    part("back").disabled = at === 0;
    part("next").disabled = at === last;
  }

  async function follow(drawing) {
    const own = ++turn, began = performance.now();
    const next = () => (isBusy?.() ? (timer = setTimeout(next, 400)) : show(at + 1, true));
    clearTimeout(timer);
    label();
    await drawing;
    if (playing && own === turn) timer = setTimeout(next, began + pace() - performance.now());
  }

  function show(frame, glide) {
    at = Math.max(0, Math.min(last, frame));
    playing = playing && at < last;
    follow(chart.show(at, glide && glides && !calm ? 0.55 * pace() : 0));
  }

  function stopAt(frame, glide) {
    playing = false;
    show(frame, glide);
  }

  part("play").onclick = () => {
    playing = !playing;
    if (!playing) return follow();
    at === last ? show(0, false) : show(at + 1, true);
  };
  // A glide begins only from a picture at rest.
  const isAtRest = () => "frame" in chart.holder.dataset;
  part("back").onclick = () => stopAt(at - 1, isAtRest());
  part("next").onclick = () => stopAt(at + 1, isAtRest());
  part("scrub").oninput = (event) => stopAt(Number(event.target.value), false);

  follow(chart.load(figure, at));
  return () => { clearTimeout(timer); playing = false; };
}
