// A canvas that shows the world from above ("plan") or from the side ("depth").

import { element } from "./dom.js";
import { hull, turn } from "./geometry.js";
import { Pen, pathThrough } from "./pen.js";

const DEPTH_MARGINS = [16, 24]; // pixels above and below

function letSteer(view) {
  const { canvas, camera } = view;
  const fingers = new Map();
  const inPlan = ([x, y]) => [x, view.kind === "plan" ? y : 0];
  const fromMiddle = (event) => [event.offsetX - view.width / 2, event.offsetY - view.height / 2];
  const gap = (a, b) => Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1);
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, fromMiddle(event));
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => fingers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const [from, to] = [fingers.get(event.pointerId), fromMiddle(event)];
    const other = [...fingers.values()].find((finger) => finger !== from);
    // A finger that starts up or down is about to scroll the page.
    if (!from || (event.pointerType === "touch" && gap(from, to) < 12 && !other)) return;
    fingers.set(event.pointerId, to);
    if (other) camera.zoom(gap(to, other) / gap(from, other), inPlan(other));
    else camera.pan(inPlan([to[0] - from[0], to[1] - from[1]]));
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY / 500), inPlan(fromMiddle(event)));
  };
}

export class View extends Pen {
  #labels = [];

  constructor(kind, camera) {
    super(Object.assign(element("canvas"), { role: "img", ariaLabel: `The ${kind} view` }));
    Object.assign(this, { kind, camera });
    letSteer(this);
  }

  // Also sets `scale`, in pixels a metre across and down, and `origin`, in pixels. Depth is
  // stretched or squeezed only where the plan's scale would be far from fitting.
  begin() {
    super.begin();
    this.#labels = [];
    const { centre, scale, depths } = this.camera;
    const [above, below] = DEPTH_MARGINS;
    const fit = Math.max(this.height - above - below, 1) / (depths[1] - depths[0]);
    const plan = this.kind === "plan";
    this.scale = [scale, plan || (fit >= scale && fit < 2.2 * scale) ? scale : fit];
    const middle = plan ? centre[1] : (depths[0] + depths[1]) / 2;
    this.origin = [
      this.width / 2 - centre[0] * scale,
      (this.height + (plan ? 0 : above - below)) / 2 - middle * this.scale[1],
    ];
    return this;
  }

  // Text that stays within the view, and moves up or down a little to clear earlier labels.
  label([x, y], text, tone) {
    const half = this.context.measureText(text.slice(0, 32)).width / 2 + 2;
    if (x < -half || x > this.width + half) return;
    const across = Math.min(Math.max(x, half), this.width - half);
    const isClear = (down) =>
      this.#labels.every(([a, b, c]) => Math.abs(a - across) > c + half || Math.abs(b - down) > 12);
    const down = [0, -13, 13, -26, 26, 39, 52].map((shift) => y + shift).find(isClear) ?? y;
    this.#labels.push([across, down, half]);
    this.text([across, down], text, tone);
  }

  // A point or a direction of the world on this view's two axes, still in metres.
  flat(point) {
    const [across, down, depth] = this.camera.turned(point);
    return [across, this.kind === "plan" ? down : depth];
  }

  pixel(point) {
    return this.flat(point).map((value, i) => this.origin[i] + value * this.scale[i]);
  }

  // Whether any of a ball may be in sight.
  sees(centre, radius = 0) {
    const room = [this.width, this.height];
    return this.pixel(centre).every(
      (value, i) => Math.abs(value - room[i] / 2) < room[i] / 2 + radius * this.scale[i] + 20,
    );
  }

  // The shadow of a convex solid, or of triangles, as a path in metres that is worth keeping.
  shadow(points, triangles = null) {
    const flat = points.map((point) => this.flat(point));
    if (!triangles) return pathThrough(hull(flat), true);
    const path = new Path2D();
    for (let i = 0; i < triangles.length; i += 3) {
      const [a, b, c] = triangles.slice(i, i + 3).map((corner) => flat[corner]);
      // All are turned one way, so that they add up. Closing each by hand is far faster.
      pathThrough(turn(a, b, c) < 0 ? [a, c, b, a] : [a, b, c, a], false, path);
    }
    return path;
  }

  // Such a path in pixels, with its origin at a point of the world.
  placed(shadow, at = [0, 0, 0]) {
    const path = new Path2D();
    path.addPath(shadow, new DOMMatrix([this.scale[0], 0, 0, this.scale[1], ...this.pixel(at)]));
    return path;
  }

  // All that is below a depth, in the depth view, and the line at its top.
  below(depth) {
    const y = Math.max(this.pixel([0, 0, depth])[1], -10);
    const line = [
      [-10, y],
      [this.width + 10, y],
    ];
    const floor = Math.max(this.height, y) + 10;
    return pathThrough([...line, [this.width + 10, floor], [-10, floor]], true);
  }
}
