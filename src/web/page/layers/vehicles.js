// The virtual vehicles: each one's hull or, where that is too small to see, an arrowhead.

import { place, rotate, solidPoints } from "../geometry.js";
import { ellipse, pathThrough } from "../pen.js";

const CROWD = 30;
const MOST_NAMED_OF_A_GROUP = 4;
const SMALL = 9; // pixels of radius

// A mesh shows as its box.
function pointsOf({ shape, centre, size }) {
  const [half, round] = [size.map((side) => side / 2), size[1] / 2];
  const ball = solidPoints("sphere", [], [round]).filter((_, i) => Math.floor(i / 3) % 4 === 0);
  const low = half.map((side) => -side);
  const own = ["sphere", "capsule"].includes(shape)
    ? [-1, 1].flatMap((end) => ball.map(([x, y, z]) => [x + end * (half[0] - round), y, z]))
    : solidPoints("box", low, half);
  return own.map((point) => point.map((value, i) => value + centre[i]));
}

function addArrowhead(path, [x, y], [dx, dy], size) {
  const angle = Math.atan2(dy, dx);
  const corner = (by) => [x + size * Math.cos(angle + by), y + size * Math.sin(angle + by)];
  return pathThrough([0, 2.5, -2.5, 0].map(corner), false, path);
}

function paintArrowheads(pen, path) {
  pen.stroke(path, "panel", { width: 2.5 });
  pen.fill(path, "virtual");
}

function drawHull(view, { pose }, points) {
  const turned = points.map((point) => rotate(pose, point));
  const hull = view.placed(view.shadow(turned), pose);
  const bow = Math.max(...points.map(([x]) => x));
  view.fill(hull, "panel");
  view.hatch(hull);
  view.stroke(hull, "virtual", { width: 2, dash: [] });
  view.stroke(pathThrough([pose, place(pose, [bow, 0, 0])].map((at) => view.pixel(at))), "text");
}

export function vehicles() {
  let hulls = [];
  return {
    legend: {
      "virtual vehicle": (pen) =>
        paintArrowheads(pen, addArrowhead(new Path2D(), [15, 8], [1, 0], 8)),
    },
    take(topic, world) {
      if (topic === "fleet") hulls = world.fleet.map(pointsOf);
    },
    draw(view, world) {
      const seen = (world.frame?.robots ?? []).filter(
        ({ group, pose, radius }) => hulls[group] && pose && view.sees(pose, radius),
      );
      const few = seen.length <= CROWD;
      const sizeOf = ({ radius }) => radius * view.scale[0];
      const arrowheads = new Path2D();
      for (const each of seen) {
        const [at, ahead] = [view.pixel(each.pose), view.flat(rotate(each.pose, [1, 0, 0]))];
        if (sizeOf(each) < SMALL) addArrowhead(arrowheads, at, ahead, few ? 7 : 4);
        else drawHull(view, each, hulls[each.group]);
        if (each.touching || each.diverged)
          view.stroke(ellipse(at, Math.max(sizeOf(each), 7) + 6), "alarm", { width: 4 });
      }
      paintArrowheads(view, arrowheads);
      for (const each of view.kind === "plan" ? seen : []) {
        // The names of a far shoal would cover each other, so its first stands for it.
        const { name, count } = world.fleet[each.group];
        const apart = sizeOf(each) >= SMALL || count <= MOST_NAMED_OF_A_GROUP;
        const [x, y] = view.pixel(each.pose);
        if (each === world.robot || (few && (apart || each.name === `${name}-1`)))
          view.label([x, y - Math.max(sizeOf(each), 7) - 10], each.name);
      }
    },
  };
}
