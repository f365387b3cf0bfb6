// Draws on a canvas in CSS pixels. A tone is the name of one of style.css's colours.

const DASHES = { virtual: [7, 4], stale: [1.5, 4] };
export const scheme = matchMedia("(prefers-color-scheme: light)");
const colours = new Map();
scheme.addEventListener("change", () => colours.clear());

export function colour(tone) {
  if (!colours.has(tone))
    colours.set(tone, getComputedStyle(document.documentElement).getPropertyValue(`--${tone}`));
  return colours.get(tone);
}

export function pathThrough(points, closed = false, path = new Path2D()) {
  points.forEach(([x, y], i) => (i ? path.lineTo(x, y) : path.moveTo(x, y)));
  if (closed) path.closePath();
  return path;
}

export function ellipse([x, y], across, down = across) {
  const path = new Path2D();
  path.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  return path;
}

export class Pen {
  #hatches = new Map();

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  // Clears the canvas, and sets `width` and `height`.
  begin() {
    const { canvas, context } = this;
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    const size = [this.width, this.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, this.width, this.height);
    Object.assign(context, { lineJoin: "round", font: "12px system-ui, sans-serif" });
    return this;
  }

  // The tones "virtual" and "stale" bring their dashes with them.
  stroke(path, tone, { width = 1.5, alpha = 1, dash = DASHES[tone] ?? [] } = {}) {
    Object.assign(this.context, {
      strokeStyle: colour(tone),
      lineWidth: width,
      globalAlpha: alpha,
    });
    this.context.setLineDash(dash);
    this.context.stroke(path);
  }

  fill(path, tone, alpha = 1) {
    Object.assign(this.context, { fillStyle: colour(tone), globalAlpha: alpha });
    this.context.fill(path);
  }

  // How a virtual thing is filled.
  hatch(path, tone = "virtual") {
    if (!this.#hatches.has(colour(tone))) {
      const tile = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
      const ink = Object.assign(tile.getContext("2d"), { fillStyle: colour(tone) });
      ink.globalAlpha = 0.2;
      ink.fillRect(0, 0, 8, 8);
      ink.globalAlpha = 0.55;
      for (let i = 0; i < 8; i++) ink.fillRect(i, 7 - i, 1, 1);
      this.#hatches.set(colour(tone), this.context.createPattern(tile, "repeat"));
    }
    Object.assign(this.context, { fillStyle: this.#hatches.get(colour(tone)), globalAlpha: 1 });
    this.context.fill(path);
  }

  // A reading: a dot if it is real, a diamond if virtual, and a ring if stale.
  mark([x, y], source, size = 4) {
    const reach = 1.35 * size;
    const corners = [
      [x - reach, y],
      [x, y - reach],
      [x + reach, y],
      [x, y + reach],
    ];
    const path = source === "virtual" ? pathThrough(corners, true) : ellipse([x, y], size);
    this.stroke(path, source === "stale" ? source : "panel", { width: 2, dash: [] });
    if (source !== "stale") this.fill(path, source);
  }

  text([x, y], text, tone = "text", align = "center") {
    const { context } = this;
    const shown = text.length > 32 ? `${text.slice(0, 31)}…` : text;
    Object.assign(context, { textAlign: align, textBaseline: "middle", lineWidth: 3 });
    Object.assign(context, { fillStyle: colour(tone), strokeStyle: colour("panel") });
    context.setLineDash([]);
    context.globalAlpha = 0.8;
    context.strokeText(shown, x, y);
    context.globalAlpha = 1;
    context.fillText(shown, x, y);
  }
}
