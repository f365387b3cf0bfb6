// Points are [x, y, z] in metres and NED. A pose is a point followed by qw, qx, qy and qz.

export function rotate([, , , w, a, b, c], [x, y, z]) {
  const [tx, ty, tz] = [2 * (b * z - c * y), 2 * (c * x - a * z), 2 * (a * y - b * x)];
  return [x + w * tx + b * tz - c * ty, y + w * ty + c * tx - a * tz, z + w * tz + a * ty - b * tx];
}

export const place = (pose, point) => rotate(pose, point).map((value, i) => value + pose[i]);

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

// Of three points in a plane: twice their area, with a sign for the way that they turn.
export const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

// The convex outline of points in a plane.
export function hull(points) {
  const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const half = (ordered) => {
    const chain = [];
    for (const point of ordered) {
      while (chain.length > 1 && turn(chain.at(-2), chain.at(-1), point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  return [...half(sorted), ...half(sorted.reverse())];
}

export const circle = (count) =>
  Array.from({ length: count }, (_, i) => (2 * Math.PI * i) / count).map((angle) => [
    Math.cos(angle),
    Math.sin(angle),
  ]);

const RING = circle(64);

export const boxCorners = (low, high) =>
  [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
    low.map((value, i) => (bits & (1 << i) ? high[i] : value)),
  );

// Points whose outline along any of the world's axes is that of the solid that fills this box.
export function solidPoints(shape, low, high) {
  const [x, y] = high;
  if (shape === "cylinder")
    return RING.flatMap(([c, s]) => [low[2], high[2]].map((z) => [x * c, y * s, z]));
  if (shape !== "sphere") return boxCorners(low, high);
  return RING.flatMap(([c, s]) => [
    [x * c, x * s, 0],
    [x * c, 0, x * s],
    [0, x * c, x * s],
  ]);
}

// A point, and a heading in degrees, as the scene's people write them.
export const written = (frame, [x, y, z]) => (frame === "enu" ? [y, x, -z] : [x, y, z]);
export function writtenYaw(frame, pose) {
  const [x, y] = written(frame, rotate(pose, [1, 0, 0]));
  return (Math.atan2(y, x) * 180) / Math.PI;
}
