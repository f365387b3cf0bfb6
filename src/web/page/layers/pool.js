// The real pool and the water's surface.

import { boxCorners, place, solidPoints } from "../geometry.js";
import { pathThrough } from "../pen.js";

function pointsOf({ shape, size: [length, width, depth], pose }, outline) {
  const [low, high] = [[-length / 2, -width / 2, 0], [length / 2, width / 2, depth]];
  const own = outline && shape === "round" ? solidPoints("cylinder", low, high) : boxCorners(low, high);
  return shape === "none" ? [] : own.map((point) => place(pose, point));
}

// The rim goes under the water, which hides a mesh's inner edges.
function paint(pen, path) {
  pen.stroke(path, "real", { width: 5 });
  pen.fill(path, "water");
  pen.stroke(path, "water", { width: 1 });
}

export function pool() {
  let shadows = {};
  return {
    legend: {
      "real pool": (pen) => paint(pen, pathThrough([[4, 3], [26, 3], [26, 13], [4, 13]], true)),
    },
    take(topic) {
      if (topic === "scene" || topic === "meshes") shadows = {};
    },
    extent: (world) => pointsOf(world.scene.pool, false),
    draw(view, world) {
      const { pool } = world.scene;
      const mesh = pool.shape === "mesh" && world.meshes?.pool;
      shadows[view.kind] ??= mesh
        ? view.shadow(mesh.vertices, mesh.triangles)
        : view.shadow(pointsOf(pool, true));
      if (pool.shape !== "none") paint(view, view.placed(shadows[view.kind]));
      if (view.kind === "plan") return;
      if (pool.shape === "none") view.fill(view.below(0), "water");
      view.stroke(view.below(0), "real", { width: 1 });
    },
  };
}
