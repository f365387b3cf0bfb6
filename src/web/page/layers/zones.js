// The places that a trial must reach.

import { solidPoints } from "../geometry.js";

function pointsOf({ centre, size, radius }) {
  const high = size.map((side) => radius || side / 2);
  const low = high.map((half) => -half);
  const own = solidPoints(radius ? "sphere" : "box", low, high);
  return own.map((point) => point.map((value, i) => value + centre[i]));
}

export const zones = () => ({
  extent: ({ scene }) =>
    scene.zones.flatMap((zone) => pointsOf(zone).map(([x, y]) => [x, y, zone.centre[2]])),
  draw(view, world) {
    for (const zone of world.scene.zones) {
      const path = view.placed(view.shadow(pointsOf(zone)));
      view.fill(path, "good", 0.08);
      view.stroke(path, "good", { dash: [10, 3, 2, 3] });
      if (view.kind === "plan") view.label(view.pixel(zone.centre), `⚑ ${zone.name}`, "good");
    }
  },
});
