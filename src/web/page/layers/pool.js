// The real pool and the water's surface.

import { boxCorners, place, solidPoints } from "../geometry.js";
import { detailsOf } from "../panels/card.js";
import { pathThrough } from "../pen.js";

function pointsOf({ shape, size: [length, width, depth], pose }, outline) {
  const [low, high] = [
    [-length / 2, -width / 2, 0],
    [length / 2, width / 2, depth],
  ];
  const own =
    outline && shape === "round" ? solidPoints("cylinder", low, high) : boxCorners(low, high);
  return shape === "none" ? [] : own.map((point) => place(pose, point));
}

// The rim goes under the water, which hides a mesh's inner edges.
function paint(pen, path) {
  pen.stroke(path, "real", { width: 5 });
  pen.fill(path, "water");
  pen.stroke(path, "water", { width: 1 });
}

// A rig may give its robot another pool than the scene's.
function poolOf(world) {
  const own = detailsOf(world)?.pool;
  return own?.shape === "box" || own?.shape === "round" ? own : world.scene.pool;
}

export function pool() {
  let shadows = {}; // of a mesh
  return {
    legend: {
      "real pool": (pen) =>
        paint(
          pen,
          pathThrough(
            [
              [4, 3],
              [26, 3],
              [26, 13],
              [4, 13],
            ],
            true,
          ),
        ),
    },
    take(topic) {
      if (topic === "scene" || topic === "meshes") shadows = {};
    },
    extent: (world) => pointsOf(poolOf(world), false),
    draw(view, world) {
      const pool = poolOf(world);
      const mesh = pool.shape === "mesh" && world.meshes?.pool;
      const shadow = mesh
        ? (shadows[view.kind] ??= view.shadow(mesh.vertices, mesh.triangles))
        : view.shadow(pointsOf(pool, true));
      if (pool.shape !== "none") paint(view, view.placed(shadow));
      if (view.kind === "plan" || world.scene.waves.length) return;
      if (pool.shape === "none") view.fill(view.below(0), "water");
      view.stroke(view.below(0), "real", { width: 1 });
    },
  };
}
