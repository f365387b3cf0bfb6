// Each beam, out to the range that the robot was given and in the colour of its source.

import { circle, hull, place } from "../geometry.js";
import { pathThrough } from "../pen.js";

const OLD = 3; // seconds, after which a beam is no longer drawn
const RIM = circle(16);

function conePoints({ pose, width, height }, range) {
  const toward = (aside, down) =>
    [Math.cos(aside) * Math.cos(down), Math.sin(aside) * Math.cos(down), Math.sin(down)];
  const directions = [1, 0.5, 0].flatMap((share) =>
    RIM.map(([c, s]) => toward((share * c * width) / 2, (share * s * height) / 2)),
  );
  return [pose, ...directions.map((way) => place(pose, way.map((value) => value * range)))];
}

function drawBeam(view, beam) {
  const { pose, source } = beam;
  const hit = beam.range !== "clear";
  const range = hit ? beam.range : beam.max;
  const end = view.pixel(place(pose, [range, 0, 0]));
  if (hit && beam.width > 0 && view.kind === "plan") {
    const outline = hull(conePoints(beam, range).map((point) => view.pixel(point)));
    view.fill(pathThrough(outline, true), source, 0.1);
  }
  view.stroke(pathThrough([view.pixel(pose), end]), source, hit ? {} : { width: 1, alpha: 0.35 });
  if (hit) view.mark(end, source);
}

const sample = (source) => (pen) => {
  pen.stroke(pathThrough([[1, 8], [22, 8]]), source);
  pen.mark([23, 8], source);
};

export const beams = () => ({
  legend: {
    "real echo": sample("real"),
    "virtual echo": sample("virtual"),
    "stale: not fused": sample("stale"),
  },
  draw(view, { frame }) {
    for (const beam of frame?.robots.flatMap((robot) => robot.senses?.beams ?? []) ?? [])
      if (beam.range !== null && frame.at < beam.at + OLD) drawBeam(view, beam);
  },
});
