// Where each robot has been since the page was opened, and where it hit something.

import { distance } from "../geometry.js";
import { pathThrough } from "../pen.js";

const POINTS_IN_ALL = 20000;
const LONGEST = 3000;
const STEP = 0.04; // metres
const BREAK = 2; // seconds without a frame, after which the way is not known

function cross(pen, [x, y]) {
  const path = pathThrough([
    [x - 6, y - 6],
    [x + 6, y + 6],
  ]);
  pen.stroke(
    pathThrough(
      [
        [x - 6, y + 6],
        [x + 6, y - 6],
      ],
      false,
      path,
    ),
    "alarm",
    { width: 3 },
  );
}

const paint = (pen, path) => pen.stroke(path, "text", { width: 1.5, alpha: 0.55 });

export function trails() {
  let byRobot = new Map();
  let last = -Infinity;

  function lengthen(trail, { pose, touching = false }, broken, most) {
    const end = trail.at(-1);
    if (pose && (!end || distance(end.pose, pose) > STEP || touching !== end.touching))
      trail.push({ pose, touching, hit: touching && !end?.touching, broken });
    trail.splice(0, trail.length - most);
    return trail;
  }

  return {
    legend: {
      trail: (pen) =>
        paint(
          pen,
          pathThrough([
            [2, 12],
            [11, 5],
            [19, 11],
            [28, 4],
          ]),
        ),
      collision: (pen) => cross(pen, [15, 8]),
    },
    take(topic, { frame }) {
      if (topic !== "frame") return;
      const broken = Math.abs(frame.at - last) > BREAK;
      const most = Math.min(LONGEST, Math.ceil(POINTS_IN_ALL / frame.robots.length));
      const grown = (robot) => lengthen(byRobot.get(robot.name) ?? [], robot, broken, most);
      byRobot = new Map(frame.robots.map((robot) => [robot.name, grown(robot)]));
      last = frame.at;
    },
    draw(view) {
      const path = new Path2D();
      const hits = [];
      for (const trail of byRobot.values())
        trail.forEach(({ pose, broken, hit }, i) => {
          path[broken || i === 0 ? "moveTo" : "lineTo"](...view.pixel(pose));
          if (hit) hits.push(view.pixel(pose));
        });
      paint(view, path);
      hits.forEach((hit) => cross(view, hit));
    },
  };
}
