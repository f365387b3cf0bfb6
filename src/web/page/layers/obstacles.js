// Virtual things, as their shadows.

import { boxCorners, place, rotate, solidPoints } from "../geometry.js";
import { ellipse } from "../pen.js";

const MOST_NAMED = 30;
const SPECK = 4; // pixels; anything smaller is a square, which is far cheaper

function paintSolid(pen, path) {
  pen.hatch(path);
  pen.stroke(path, "virtual");
}

// The rim goes under an opaque fill, which hides the inner edges.
function paintMesh(pen, path) {
  pen.stroke(path, "virtual", { width: 4, dash: [] });
  pen.stroke(path, "panel", { width: 1 });
  pen.fill(path, "panel");
  pen.hatch(path);
}

function prepare(obstacle) {
  const { low, high } = obstacle;
  const middle = low.map((value, i) => (value + high[i]) / 2);
  const radius = Math.hypot(...high.map((value, i) => value - middle[i]));
  return { ...obstacle, middle, radius, shadows: {} };
}

function shadowOf(view, thing, mesh) {
  const { shape, low, high, pose } = thing;
  const points = mesh?.vertices ?? solidPoints(shape, low, high);
  const turned = shape === "sphere" ? points : points.map((point) => rotate(pose, point));
  return view.shadow(turned, mesh?.triangles);
}

function move(thing, pose) {
  const turned = pose.some((value, i) => i >= 3 && value !== thing.pose[i]);
  if (turned && thing.shape !== "sphere") thing.shadows = {};
  thing.pose = pose;
}

const cornersOf = ({ shape, low, high, pose }) =>
  boxCorners(low, high).map((corner) =>
    place(shape === "sphere" ? [...pose.slice(0, 3), 1, 0, 0, 0] : pose, corner),
  );

export function obstacles() {
  let things = new Map();
  let corners = [];
  return {
    legend: { "virtual thing": (pen) => paintSolid(pen, ellipse([15, 8], 12, 6.5)) },
    take(topic, world) {
      if (topic === "obstacles" || topic === "meshes")
        things = new Map((world.obstacles ?? []).map((each) => [each.id, prepare(each)]));
      if (topic === "obstacles") corners = world.obstacles.flatMap(cornersOf);
      if (["obstacles", "meshes", "frame"].includes(topic))
        for (const [id, pose] of world.frame?.movers ?? [])
          if (things.has(id)) move(things.get(id), pose);
    },
    extent: (world) => [...corners, ...(world.frame?.movers ?? []).map(([, pose]) => pose)],
    draw(view, world) {
      const specks = new Path2D();
      const named = [];
      for (const thing of things.values()) {
        const middle = place(thing.pose, thing.middle);
        if (!view.sees(middle, thing.radius)) continue;
        named.push([view.pixel(middle), thing]);
        if (thing.radius * view.scale[0] < SPECK && things.size > MOST_NAMED) {
          specks.rect(...view.pixel(middle).map((value) => value - 1.5), 3, 3);
          continue;
        }
        const mesh = world.meshes?.[thing.mesh];
        thing.shadows[view.kind] ??= shadowOf(view, thing, mesh);
        (mesh ? paintMesh : paintSolid)(view, view.placed(thing.shadows[view.kind], thing.pose));
      }
      view.fill(specks, "virtual");
      if (view.kind !== "plan" || named.length > MOST_NAMED) return;
      for (const [[x, y], { name, radius }] of named) {
        const size = radius * view.scale[0];
        view.label([x, size < 22 ? y + size + 7 : y], name);
      }
    },
  };
}
