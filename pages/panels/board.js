// Turns presses on a Plotly chart into spots, and sends the whole list to the server after each gesture.
// A gesture is drawn at once on a canvas over the chart, which is wiped when the server has caught up.
const GRAB_PIXELS = 18, SPRAY_PIXELS = 22, SPRAY_MS = 30, SPRAY_DOTS = 3;

export default function ({ data, parentElement: root, setStateValue }) {
  const board = (root.board ??= { sent: 0, spots: [], gesture: null, canvas: document.createElement("canvas") });
  const holder = `.st-key-${data.holder}`;
  const area = () => board.area, ranges = () => board.ranges;
  const wipe = () => board.canvas.remove();

  // An answer to an older gesture must not undo a newer one.
  if (data.seen >= board.sent && !board.gesture) {
    board.spots = structuredClone(data.spots);
    clearTimeout(board.wiping);
    board.wiping = setTimeout(wipe, 400);
  }

  // The chart is gone for a moment whenever it is drawn anew. A press then goes by where it last stood.
  function measure() {
    const plot = document.querySelector(`${holder} .js-plotly-plot`), box = plot?.querySelector(".nsewdrag")?.getBoundingClientRect();
    if (box?.width) Object.assign(board, { area: box, ranges: [plot._fullLayout.xaxis.range, plot._fullLayout.yaxis.range] });
    return board.area;
  }

  function toSpot(x, y) {
    const box = area(), shares = [(x - box.left) / box.width, (box.bottom - y) / box.height];
    return ranges().map(([low, high], axis) => {
      const value = low + Math.min(1, Math.max(0, shares[axis])) * (high - low);
      const digits = 3 - Math.floor(Math.log10(high - low)); // finer than a pixel, and short enough to read
      return digits > 100 ? value : Number(value.toFixed(Math.max(0, digits)));
    });
  }

  function toPixel(spot) {
    const box = area(), [across, up] = ranges().map(([low, high], axis) => (spot[axis] - low) / (high - low));
    return [box.left + across * box.width, box.bottom - up * box.height];
  }

  function pen() {
    const { canvas } = board;
    clearTimeout(board.wiping);
    if (!canvas.isConnected) {
      Object.assign(canvas, { width: innerWidth * devicePixelRatio, height: innerHeight * devicePixelRatio });
      canvas.style.cssText = `position:fixed;left:0;top:0;width:${innerWidth}px;z-index:1000100;pointer-events:none`;
      document.body.append(canvas);
    }
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    return context;
  }

  function disc(spot, radius, colour, text = "") {
    const context = pen(), [x, y] = toPixel(spot);
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fillStyle = colour;
    context.fill();
    Object.assign(context, { fillStyle: "#fff", font: "bold 13px sans-serif", textAlign: "center", textBaseline: "middle" });
    context.fillText(text, x, y + 1);
  }

  const isInside = (x, y, box = area()) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  const grabbed = (x, y) => {
    const gaps = board.spots.map(toPixel).map(([across, up]) => Math.hypot(across - x, up - y));
    return Math.min(...gaps) <= GRAB_PIXELS ? gaps.indexOf(Math.min(...gaps)) : -1;
  };

  function dot(x, y) {
    if (board.spots.length >= data.most || !isInside(x, y)) return;
    board.spots.push(toSpot(x, y));
    disc(board.spots.at(-1), 4, data.ink);
  }

  // Each tool starts on a press, and gives what to do as the pointer moves.
  const tools = {
    centre(x, y) {
      const found = grabbed(x, y), number = found < 0 ? board.spots.length : found;
      const carry = (toX, toY) => {
        board.spots[number] = toSpot(toX, toY);
        wipe();
        disc(board.spots[number], 14, data.colours[number % data.colours.length], number + 1);
      };
      if (found < 0) carry(x, y);
      return { move: carry };
    },
    point(x, y) {
      dot(x, y);
      return { move() {} };
    },
    spray(x, y) {
      const puff = () => {
        for (let count = 0; count < SPRAY_DOTS; count++) {
          const reach = SPRAY_PIXELS * Math.sqrt(-Math.log(1 - Math.random())), turn = 2 * Math.PI * Math.random();
          dot(x + reach * Math.cos(turn), y + reach * Math.sin(turn));
        }
      };
      puff();
      return { move(toX, toY) { [x, y] = [toX, toY]; }, timer: setInterval(puff, SPRAY_MS) };
    },
  };

  const isOnBoard = (event) => event.target.closest?.(holder) && !event.target.closest("button, .modebar")
    && measure() && isInside(event.clientX, event.clientY);
  function finish() {
    if (!board.gesture) return;
    clearInterval(board.gesture.timer);
    board.gesture = null;
    board.sent = Math.max(Date.now(), board.sent + 1);
    setStateValue("edit", { serial: board.sent, spots: structuredClone(board.spots) });
  }
  const handlers = {
    pointerdown(event) {
      if (event.button !== 0 || board.gesture || !isOnBoard(event)) return;
      event.preventDefault(); // or Plotly would cover the page to start a drag of its own
      board.gesture = tools[data.tool](event.clientX, event.clientY);
    },
    pointermove(event) {
      if (board.gesture) return board.gesture.move(event.clientX, event.clientY);
      if (!isOnBoard(event)) return;
      const canGrab = data.tool === "centre" && grabbed(event.clientX, event.clientY) >= 0;
      event.target.style.cursor = canGrab ? "grab" : "crosshair";
    },
    pointerup: finish,
    pointercancel: finish,
  };

  board.listening?.abort();
  const listening = (board.listening = new AbortController());
  for (const [name, handler] of Object.entries(handlers)) {
    document.addEventListener(name, handler, { capture: true, signal: listening.signal });
  }
  return () => {
    listening.abort();
    clearInterval(board.gesture?.timer);
    board.gesture = null;
    wipe();
  };
}
