// Writes the names of the traces marked `meta: "names"` beside their points, where they cover nothing.
// Only the browser knows how large the plot and the letters are.
const NAME_GAP = 9, NAME_REACHES = [0, 12, 26, 44], MOST_AVOIDED_POINTS = 400;
const NAME_SIDES = [0, 6, 3, 9, 1, 5, 7, 11, 2, 4, 8, 10].map((hour) => [Math.cos((hour * Math.PI) / 6), -Math.sin((hour * Math.PI) / 6)]);

// `area` is the plot's size in pixels. Gives a trace of lines and one of names, and how many names found no room.
function placeNames(data, layout, area, background) {
  const ranges = [layout.xaxis.range, layout.yaxis.range], sizes = [area.width, area.height];
  const toPixels = (spot) => spot.map((value, axis) => ((value - ranges[axis][0]) / (ranges[axis][1] - ranges[axis][0])) * sizes[axis]);
  const toValue = (pixels, axis) => ranges[axis][0] + (pixels / sizes[axis]) * (ranges[axis][1] - ranges[axis][0]);
  const isInside = ([x, y, wide = 0, high = 0]) => x >= wide && x <= sizes[0] - wide && y >= high && y <= sizes[1] - high;
  const spotsOf = (trace) => { const y = unpacked(trace.y); return Array.from(unpacked(trace.x), (x, at) => toPixels([x, y[at]])); };
  const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${layout.font.size}px ${layout.font.family}` });
  const widthOf = (text) => pen.measureText(text.replace(/&#\d+;/g, "&")).width;

  const wanted = data.filter((trace) => trace.meta === "names")
    .flatMap((trace) => spotsOf(trace).map((spot, at) => ({ spot, text: trace.hovertext[at] })))
    .filter(({ spot, text }, at, all) => text && isInside(spot) && at === all.findIndex((other) => other.text === text && `${other.spot}` === `${spot}`));
  // Boxes are [x, y, half the width, half the height].
  const taken = [...wanted.map(({ spot }) => [...spot, 5, 5]), ...(layout.meta?.discs ?? []).map((disc) => [...toPixels(disc), 13, 13])];
  const others = data.filter((trace) => trace.name === "Rows").flatMap(spotsOf).slice(0, MOST_AVOIDED_POINTS).map((spot) => [...spot, 3, 3]);
  const overlap = (a, b) => Math.abs(a[0] - b[0]) < a[2] + b[2] && Math.abs(a[1] - b[1]) < a[3] + b[3];
  const crowding = ({ spot }) => wanted.filter((other) => Math.hypot(other.spot[0] - spot[0], other.spot[1] - spot[1]) < 50).length;

  const lines = { x: [], y: [] }, names = { x: [], y: [], text: [] };
  for (const { spot, text } of wanted.map((name) => ({ ...name, crowd: crowding(name) })).sort((a, b) => b.crowd - a.crowd)) {
    const half = [widthOf(text) / 2 + 2, layout.font.size * 0.62];
    const tries = NAME_REACHES.flatMap((reach) => NAME_SIDES.map((side) => {
      const end = side.map((part, axis) => spot[axis] + part * (NAME_GAP + reach)), most = Math.max(...side.map(Math.abs));
      return { reach, end, box: [...end.map((pixels, axis) => pixels + (side[axis] / most) * half[axis]), ...half] };
    })).filter(({ box }) => isInside(box) && !taken.some((other) => overlap(box, other)));
    const cost = ({ box, reach }) => reach / 12 + others.filter((other) => overlap(box, other)).length;
    const best = tries.reduce((a, b) => (cost(b) < cost(a) ? b : a), tries[0]);
    if (!best) continue;
    taken.push(best.box);
    names.text.push(text);
    ["x", "y"].forEach((name, axis) => {
      names[name].push(toValue(best.box[axis], axis));
      if (best.reach) lines[name].push(toValue(spot[axis], axis), toValue(best.end[axis], axis), null);
    });
  }
  const quiet = { type: "scatter", hoverinfo: "skip", showlegend: false };
  const traces = [{ ...quiet, ...lines, mode: "lines", line: { color: "#8B93A1", width: 0.8 } }, { ...quiet, ...names, mode: "text", textfont: { shadow: `0 0 2px ${background}, 0 0 2px ${background}` }, name: "Written names" }];
  return { traces, unplaced: wanted.length - names.text.length };
}
