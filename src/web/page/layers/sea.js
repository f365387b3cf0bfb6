// The currents in the plan, and the waves in the depth view.

import { placeOf, section } from "../charts.js";
import { pathThrough } from "../pen.js";

const SLACK = 0.06; // m/s; an arrow for less is never at its longest
const LONGEST = 30; // pixels

function addArrow(path, [x, y], [dx, dy]) {
  const tip = [x + dx / 2, y + dy / 2];
  const barb = (side) => [tip[0] - 0.3 * dx + side * dy, tip[1] - 0.3 * dy - side * dx];
  pathThrough([[x - dx / 2, y - dy / 2], tip], false, path);
  pathThrough([barb(0.18), tip, barb(-0.18)], false, path);
}

function drawCurrents(view, grid) {
  const { flow, low, high, side } = grid;
  const fastest = Math.max(...flow.map((each) => (each ? Math.hypot(...each) : 0)));
  const room = ((high[0] - low[0]) / (side - 1)) * view.scale[0];
  const scale = Math.min(0.6 * room, LONGEST) / Math.max(fastest, SLACK);
  const path = new Path2D();
  flow.forEach((each, i) => {
    const way = each && view.flat(each).map((value) => value * scale);
    if (way) addArrow(path, view.pixel(placeOf(grid, i)), way);
  });
  view.stroke(path, "good", { width: 1.2, alpha: 0.6 });
  const caption = `≤ ${fastest.toFixed(2)} m/s at ${low[2].toFixed(0)} m deep`;
  view.text([view.width - 6, 10], `→ ${caption}`, "good", "right");
}

// One that is too short for the pixels is left out, or it would show as a longer one.
function drawWaves(view, world) {
  const waves = world.scene.waves.filter(([, x, y]) => Math.hypot(x, y) < view.scale[0]);
  const time = world.frame?.time ?? 0;
  const line = section(view, world, 2).map(([across, [x, y]]) => {
    const add = (sum, [a, kx, ky, w, p]) => sum + a * Math.cos(kx * x + ky * y - w * time + p);
    return [across, view.pixel([0, 0, -waves.reduce(add, 0)])[1]];
  });
  const floor = view.height + 10;
  view.fill(pathThrough([...line, [view.width + 10, floor], [-10, floor]], true), "water");
  view.stroke(pathThrough(line), "real");
}

export const currents = () => ({
  draw: (view, world) =>
    view.kind === "plan" && world.currents?.flow && drawCurrents(view, world.currents),
});

export const waves = () => ({
  extent: ({ scene }) => [[NaN, NaN, -2 * Math.hypot(...scene.waves.map(([a]) => a))]],
  draw: (view, world) =>
    view.kind === "depth" && world.scene.waves.length && drawWaves(view, world),
});
