// Each robot's hull, the way that it faces, its name, and how sure its place is.

import { boxCorners, rotate } from "../geometry.js";
import { ellipse, pathThrough } from "../pen.js";

const MOST_NAMED = 30;

function drawRobot(view, { pose, radius, touching, wall, senses }, least) {
  const at = view.pixel(pose);
  const size = view.scale.map((scale) => Math.max(radius * scale, least));
  const ring = (wider) => ellipse(at, ...size.map((each, i) => each + wider(i)));
  if (senses?.sigma > 0 && view.kind === "plan")
    view.fill(
      ring((i) => 2 * senses.sigma * view.scale[i]),
      "text",
      0.16,
    );
  if (touching || wall)
    view.stroke(
      ring(() => 6),
      "alarm",
      { width: 4 },
    );
  const body = ring(() => 0);
  view.fill(body, "real");
  view.stroke(body, "text");
  const [ahead, aside] = view.flat(rotate(pose, [1, 0, 0]));
  const arrow = [
    [0.85, 0],
    [-0.45, 0.5],
    [-0.15, 0],
    [-0.45, -0.5],
  ].map(([along, across]) => [
    at[0] + size[0] * (along * ahead - across * aside),
    at[1] + size[1] * (along * aside + across * ahead),
  ]);
  view.fill(pathThrough(arrow, true), "panel");
  return [at[0], at[1] - size[1] - (touching || wall ? 17 : 10)];
}

const placedRobots = (world) => world.frame?.robots.filter((robot) => robot.pose) ?? [];

export const robots = () => ({
  extent: (world) =>
    placedRobots(world).flatMap(({ pose, radius }) => {
      const [low, high] = [-radius, radius].map((side) => pose.slice(0, 3).map((x) => x + side));
      return boxCorners(low, high);
    }),
  draw(view, world) {
    const seen = placedRobots(world).filter(
      (robot) => !("group" in robot) && view.sees(robot.pose, robot.radius),
    );
    const few = seen.length <= MOST_NAMED;
    const tops = seen.map((robot) => drawRobot(view, robot, few ? 7 : 3));
    seen.forEach((robot, i) => {
      if (view.kind === "plan" && (few || robot === world.robot)) view.label(tops[i], robot.name);
    });
  },
});
