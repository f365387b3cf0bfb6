// Each beam, out to the range that the robot was given and in the colour of its source.

import { circle, hull, place } from "../geometry.js";
import { pathThrough } from "../pen.js";

const OLD = 3; // seconds, after which a beam is no longer drawn
const RIM = circle(16);
const ACROSS = [-1, -0.67, -0.33, 0, 0.33, 0.67, 1].map((share) => [share, 0]);

// The echo came from somewhere on the cone's end, so its arc is drawn as well as its middle.
function drawCone(view, { pose, width, height, source }, range) {
  const onEnd = ([across, down]) => {
    const [aside, below] = [(across * width) / 2, (down * height) / 2];
    const level = range * Math.cos(below);
    const own = [level * Math.cos(aside), level * Math.sin(aside), range * Math.sin(below)];
    return view.pixel(place(pose, own));
  };
  const arc = ACROSS.map(onEnd);
  view.fill(pathThrough(hull([view.pixel(pose), ...arc, ...RIM.map(onEnd)]), true), source, 0.1);
  view.stroke(pathThrough(arc), source, { width: 1, alpha: 0.7, dash: [] });
}

function drawBeam(view, beam) {
  const { pose, source } = beam;
  const hit = beam.range !== "clear";
  const range = hit ? beam.range : beam.max;
  const end = view.pixel(place(pose, [range, 0, 0]));
  if (hit && beam.width > 0 && view.kind === "plan") drawCone(view, beam, range);
  view.stroke(pathThrough([view.pixel(pose), end]), source, hit ? {} : { width: 1, alpha: 0.35 });
  if (hit) view.mark(end, source);
}

const sample = (source) => (pen) => {
  pen.stroke(
    pathThrough([
      [1, 8],
      [22, 8],
    ]),
    source,
  );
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
