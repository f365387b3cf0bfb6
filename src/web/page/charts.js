// The grids of the topics "site", "terrain" and "currents", whose y changes fastest.

export function placeOf({ low, high, side }, index) {
  const shares = [Math.floor(index / side), index % side].map((count) => count / (side - 1));
  return [...shares.map((share, i) => low[i] + share * (high[i] - low[i])), low[2]];
}

function depthIn(chart, cover, point) {
  if (!chart?.[cover]) return null;
  const { low, high, side } = chart;
  const [x, y] = [0, 1].map((i) => ((point[i] - low[i]) / (high[i] - low[i])) * (side - 1));
  if (!(x >= 0 && y >= 0 && x < side - 1 && y < side - 1)) return null;
  const first = Math.floor(x) * side + Math.floor(y);
  const [a, b, c, d] = [0, 1, side, side + 1].map((step) => chart[cover][first + step]);
  if ([a, b, c, d].includes(null)) return null;
  const between = (from, to, at) => from + (to - from) * (at % 1);
  return between(between(a, b, y), between(c, d, y), x);
}

// Of the "bed" or the "ice", from the finer chart that has it; null where neither does.
export const depthAt = (world, cover, point) =>
  depthIn(world.terrain, cover, point) ?? depthIn(world.site, cover, point);

// What the depth view cuts through: for each few pixels across, that pixel and a point of the
// world. The cut goes through the chosen robot.
export function section(view, world, step = 3) {
  const { camera } = view;
  const aside = world.robot?.pose ? camera.turned(world.robot.pose)[1] : camera.centre[1];
  return Array.from({ length: Math.ceil(view.width / step) + 3 }, (_, i) => {
    const x = (i - 1) * step;
    const across = (x - view.origin[0]) / view.scale[0];
    return [x, camera.enu ? [-aside, across, 0] : [across, aside, 0]];
  });
}

// A seabed far below the robots would squeeze them into a line, and is left out of the picture.
export function isWorthShowing(depth, { frame }) {
  const depths = (frame?.robots ?? []).flatMap(({ pose }) => (pose ? [pose[2]] : []));
  return depth !== null && depth < 4 * Math.max(0, ...depths) + 60;
}
