// Lines at round values of the scene's own axes, and their numbers.

import { pathThrough } from "../pen.js";

// Pairs of a value in metres and its place in pixels.
function ticks(view, axis) {
  const [scale, origin] = [view.scale[axis], view.origin[axis]];
  const least = (axis && view.kind === "depth" ? 26 : 56) / scale;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  const found = [];
  const end = axis ? view.height : view.width;
  for (let i = Math.ceil(-origin / scale / step); origin + i * step * scale < end; i++)
    found.push([i * step, Math.round(origin + i * step * scale) + 0.5]);
  return found;
}

export const grid = () => ({
  draw(view) {
    const path = new Path2D();
    for (const [, x] of ticks(view, 0))
      pathThrough(
        [
          [x, 0],
          [x, view.height],
        ],
        false,
        path,
      );
    for (const [, y] of ticks(view, 1))
      pathThrough(
        [
          [0, y],
          [view.width, y],
        ],
        false,
        path,
      );
    view.stroke(path, "dim", { width: 1, alpha: 0.16 });
  },
});

const number = (value) => String(Number(value.toPrecision(8)) + 0).replace("-", "−");

export const rulers = () => ({
  draw(view) {
    const plan = view.kind === "plan";
    const sign = plan && view.camera.enu ? -1 : 1;
    for (const [value, x] of ticks(view, 0))
      if (x > 24 && x < view.width - 54) view.text([x, view.height - 10], number(value), "dim");
    for (const [value, y] of ticks(view, 1))
      if (y > (plan ? 24 : 6) && y < view.height - 20)
        view.text([5, y], number(sign * value), "dim", "left");
    view.text([view.width - 6, view.height - 10], "x (m)", "dim", "right");
    if (plan) view.text([5, 8], "y (m)", "dim", "left");
  },
});
