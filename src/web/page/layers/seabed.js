// The virtual seabed.

import { isWorthShowing } from "../charts.js";

export const seabed = () => ({
  extent: (world) =>
    isWorthShowing(world.scene.seabed, world) ? [[NaN, NaN, world.scene.seabed]] : [],
  draw(view, { scene }) {
    if (view.kind !== "depth" || scene.seabed === null) return;
    view.hatch(view.below(scene.seabed));
    view.stroke(view.below(scene.seabed), "virtual");
  },
});
