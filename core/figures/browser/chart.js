// Draws a figure, or any one of its frames, through Plotly's documented calls alone.
const MOST_WITHOUT_WEBGL = 2000;

class Chart {
  // The holder's size and text colour are the chart's. `onClick` is given a point's place in the first trace.
  constructor(Plotly, holder, onClick) {
    Object.assign(this, { Plotly, holder, onClick, queue: Promise.resolve(), turn: 0 });
    this.resizes = new ResizeObserver(() => this.refit());
    this.resizes.observe(holder);
    holder.ontransitionend = () => this.refit(); // see .fv-chart: the page's theme has changed
  }

  load(figure, frame = 0) {
    this.figure = forThisBrowser(figure);
    this.holder.toggleAttribute("data-keeps-shape", Boolean(figure.layout.yaxis?.scaleanchor && !figure.layout.xaxis2));
    this.revision = Math.random(); // a zoom lasts until the next figure
    return this.show(frame);
  }

  // Resolves once the frame is drawn, or another has been asked for in its place.
  show(frame, glideMs = 0) {
    const turn = ++this.turn;
    this.frame = frame;
    this.holder.removeAttribute("data-frame");
    this.cutShort?.();
    const work = async () => {
      if (turn !== this.turn || !this.holder.clientWidth) return;
      const glides = glideMs && this.drawn === this.figure;
      if (glides && this.traceCount < this.figure.data.length) await this.draw(0, false);
      if (turn === this.turn) await (glides ? this.glide(glideMs) : this.draw(frame, frame === 0));
      if (turn === this.turn) this.holder.dataset.frame = frame;
    };
    return (this.queue = this.queue.then(work).catch((error) => this.fail(error)));
  }

  refit() {
    if (this.figure && this.look !== JSON.stringify(lookOf(this.holder))) this.show(this.frame);
  }

  // A lean first frame leaves out the lines that show nothing yet. Each costs Plotly time, but a glide needs them.
  async draw(frame, isLean) {
    const { Plotly, figure } = this, look = lookOf(this.holder), { width, height, font } = look;
    const { data: traces, layout } = atFrame(figure, frame);
    const data = isLean && figure.frames ? traces.filter((trace) => !isIdleLine(trace)) : traces;
    this.traceCount = data.length;
    const isTouched = matchMedia("(pointer: coarse)").matches; // a swipe scrolls the page
    Object.assign(layout, { width, height, font, uirevision: this.revision }, isTouched && { dragmode: false });
    layout.modebar = { bgcolor: backgroundOf(this.holder), color: "#8B93A1", activecolor: font.color };
    if (width < layout.meta?.narrowBelow) Object.entries(layout.meta.narrow).forEach(([path, value]) => put(layout, path, value));
    const title = layout.xaxis?.title;
    if (title?.text) title.text = shortened(title.text, Math.floor((width - 60) / (0.58 * font.size)));
    layout.margin = mapValues(layout.margin, (pixels) => (pixels * font.size) / 12);
    // Nothing stops a glide: it would go on painting over whatever is drawn next. So it keeps its element.
    if (this.hasGlided || !this.plot) this.replacePlot();
    [this.drawn, this.look] = [figure, JSON.stringify(look)];
    const config = { displaylogo: false, modeBarButtons: this.buttons(), ...((isTouched || width < 300) && { displayModeBar: false }) };
    // To Plotly a new button function is a new config, for which it builds the plot anew and draws it twice.
    const isSame = this.plot.configured === JSON.stringify(config);
    this.plot.configured = JSON.stringify(config);
    await Plotly.react(this.plot, { data, layout, ...(!isSame && { config }) });
    this.holder.dataset.note = figure.note ?? "";
    ["plotly_click", "plotly_relayout"].forEach((event) => this.plot.removeAllListeners(event));
    if (figure.data.some((trace) => trace.meta === "names")) {
      await this.writeNames();
      this.plot.on("plotly_relayout", () => this.writeNames());
    }
    this.plot.on("plotly_click", ({ points: [point] }) => {
      if (!point.curveNumber) this.onClick?.(figure.picks?.[point.pointNumber] ?? point.pointNumber);
    });
  }

  async writeNames() {
    // Plotly has no call for the size of the plot within its margins. Without it, names show on hover alone.
    const { Plotly, plot } = this, area = plot.querySelector(".nsewdrag")?.getBoundingClientRect();
    if (!area?.width) return;
    const own = plot.data.slice(0, this.traceCount), { traces, unplaced } = placeNames(own, plot.layout, area, backgroundOf(this.holder));
    await Plotly.react(plot, [...own, ...traces], plot.layout);
    this.holder.dataset.note = unplaced ? `No room for ${unplaced} of the names: point at a dot, or zoom in.` : "";
  }

  glide(duration) {
    const timing = { mode: "immediate", transition: { duration, easing: "cubic-in-out" }, frame: { duration, redraw: true } };
    const changes = structuredClone(wholeFrame(this.figure.frames, this.frame));
    this.hasGlided = true;
    return new Promise((done) => {
      this.cutShort = done;
      this.Plotly.animate(this.plot, changes, timing).then(done, done);
    });
  }

  replacePlot() {
    const { Plotly, plot: old } = this;
    if (old) setTimeout(() => Plotly.purge(old), 3000); // once its last glide has run out
    this.holder.replaceChildren((this.plot = document.createElement("div")));
    this.hasGlided = false;
  }

  // Listed one by one, since Plotly's own set includes a button that uploads the user's data.
  buttons() {
    const worded = (text, title, click) => ({
      name: title,
      title,
      click,
      icon: { svg: `<svg viewBox="0 0 16 16" overflow="visible"><text x="8" y="12" text-anchor="middle">${text}</text></svg>` },
    });
    const saves = ["PNG", "SVG"].map((kind) => worded(kind, `Download as ${kind}`, () => this.save(kind.toLowerCase())));
    const enlarge = () => (document.fullscreenElement ? document.exitFullscreen() : (this.holder.closest(".fv-stage") ?? this.holder).requestFullscreen());
    const moves = this.figure.layout.scene ? ["resetCameraDefault3d"] : ["zoom2d", "pan2d", "resetScale2d"];
    const whole = { name: "Full screen", title: "Full screen", icon: this.Plotly.Icons.autoscale, click: enlarge };
    return [saves, [...(this.figure.layout.xaxis?.fixedrange ? [] : moves), whole]];
  }

  save(format) {
    // As SVG, WebGL points stay sharp at any size, and beneath the centres.
    const data = this.plot.data.map((trace) => (trace.type === "scattergl" ? { ...trace, type: "scatter" } : trace));
    // Charts are transparent, and their text suits only the page behind them.
    const layout = { ...this.plot.layout, paper_bgcolor: backgroundOf(this.holder) }, { width, height } = layout;
    const scale = format === "png" ? 2 : 1;
    return this.Plotly.downloadImage({ data, layout }, { format, width, height, scale, filename: "flockview-chart" });
  }

  fail(error) {
    console.error(error);
    this.holder.dataset.note = "This chart could not be drawn. Reloading the page may help.";
  }

  close() {
    this.turn++;
    this.cutShort?.();
    this.resizes.disconnect();
    this.holder.ontransitionend = null;
    this.replacePlot();
  }
}

// It keeps its end, where a title has its arrow and its share. An entity such as &#38; counts as one letter.
function shortened(text, most) {
  const letters = text.match(/&#?\w+;|./gu), end = Math.min(8, most >> 1);
  return letters.length <= most ? text : [...letters.slice(0, most - end - 1), "…", ...letters.slice(-end)].join("");
}

function isIdleLine({ mode, x, y, fill, xaxis, showlegend }) {
  const stays = (values) => new Set(unpacked(values ?? []).filter((value) => value === value)).size < 2;
  return mode === "lines" && !fill && !xaxis && !showlegend && stays(x) && stays(y);
}

function lookOf(holder) {
  const { fontFamily: family, fontSize, color } = getComputedStyle(holder);
  return { width: holder.clientWidth, height: holder.clientHeight, font: { family, color, size: parseFloat(fontSize) } };
}

function backgroundOf(element) {
  if (!element) return "#FFFFFF";
  const colour = getComputedStyle(element).backgroundColor;
  return colour.startsWith("rgb(") ? colour : backgroundOf(element.parentElement);
}

// A copy of the figure with a frame's changes made. It depends on nothing that was drawn before.
function atFrame({ data, layout, frames }, number) {
  if (!frames) return structuredClone({ data, layout });
  const frame = wholeFrame(frames, number);
  const traces = data.map((trace, place) => merged(trace, frame.data[frame.traces.indexOf(place)] ?? {}));
  return structuredClone({ data: traces, layout: { ...layout, ...frame.layout } });
}

function wholeFrame(frames, number) {
  const { data, traces = [...data.keys()], layout, baseframe } = frames[number];
  const base = baseframe ? wholeFrame(frames, Number(baseframe)) : { data: [], traces: [], layout: {} };
  const changes = new Map([...base.traces, ...traces].map((trace, place) => [trace, base.data[place] ?? data[place - base.data.length]]));
  return { data: [...changes.values()], traces: [...changes.keys()], layout: { ...base.layout, ...layout } };
}

const isRecord = (value) => value?.constructor === Object && !("bdata" in value);
const mapValues = (record, change) => Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));
const merged = (base, changes) => (isRecord(base) && isRecord(changes) ? { ...base, ...mapValues(changes, (value, name) => merged(base[name], value)) } : changes);

// `path` is such as "annotations.3.visible".
function put(record, path, value) {
  const names = path.split("."), last = names.pop();
  names.reduce((inner, name) => (inner[name] ??= {}), record)[last] = value;
}

// Without WebGL, points are drawn as SVG, which can move only so many.
function forThisBrowser(figure) {
  const needsWebGL = (trace) => trace.type === "scattergl";
  if (!figure.data.some(needsWebGL) || hasWebGL()) return figure;
  const count = Math.max(...figure.data.filter(needsWebGL).map((trace) => unpacked(trace.x ?? []).length));
  const picks = [...Array(count).keys()].filter((row) => Math.abs(Math.sin(row * 12.9898) * 43758.5453) % 1 < MOST_WITHOUT_WEBGL / count);
  const sampled = (value) => {
    if (isRecord(value)) return mapValues(value, sampled);
    const values = unpacked(value);
    return values?.length === count && typeof values !== "string" ? picks.map((row) => values[row]) : value;
  };
  const thinned = (traces, places = [...traces.keys()]) => traces.map((trace, at) => (needsWebGL(figure.data[places[at]]) ? sampled(trace) : trace));
  return {
    data: thinned(figure.data).map((trace) => (needsWebGL(trace) ? { ...trace, type: "scatter" } : trace)),
    layout: figure.layout,
    frames: figure.frames?.map((frame) => ({ ...frame, data: thinned(frame.data, frame.traces) })),
    picks,
    note: `This browser has no WebGL, so a sample of ${picks.length.toLocaleString("en")} of these ${count.toLocaleString("en")} points is drawn.`,
  };
}

function hasWebGL() {
  if (hasWebGL.answer === undefined) {
    const context = document.createElement("canvas").getContext("webgl");
    hasWebGL.answer = Boolean(context);
    context?.getExtension("WEBGL_lose_context")?.loseContext();
  }
  return hasWebGL.answer;
}

function unpacked(value) {
  if (value?.bdata === undefined) return value;
  const Kind = { u1: Uint8Array, i4: Int32Array, f4: Float32Array, f8: Float64Array }[value.dtype];
  return new Kind(Uint8Array.from(atob(value.bdata), (letter) => letter.charCodeAt(0)).buffer);
}
