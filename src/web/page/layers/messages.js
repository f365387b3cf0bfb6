// The command link: packets on their way, and for a moment what became of each.

import { distance } from "../geometry.js";
import { ellipse, pathThrough } from "../pen.js";

const FATE_LASTS = 4; // seconds
const FARTHEST = 1e5; // pixels

export const hasFailed = ({ kind }) => ["lost", "refused", "no fix"].includes(kind);

// Sound is a ring between its first and last bits, with a thick piece on the way to its addressee.
function drawFlight(view, { origin, start, end, speed, range, acoustic }, to, time) {
  const [front, back] = [start, end].map((since) => speed * (time - since));
  const at = view.pixel(origin);
  for (const radius of acoustic && view.kind === "plan" ? [front, back] : [])
    if (radius > 0 && radius < range && radius * view.scale[0] < FARTHEST)
      view.stroke(ellipse(at, radius * view.scale[0]), "message", { alpha: 1 - radius / range });
  if (back <= 0) [12, 17].forEach((radius) => view.stroke(ellipse(at, radius), "message"));
  const length = to && distance(origin, to);
  if (!length || back >= Math.min(length, range)) return;
  const along = (metres) => origin.map((value, i) => value + ((to[i] - value) * metres) / length);
  const piece = [Math.max(back, 0), Math.min(front, length, range)].map(along);
  view.stroke(pathThrough(piece.map((point) => view.pixel(point))), "message", { width: 3.5 });
}

export const messages = () => ({
  draw(view, { messages, frame }) {
    if (!messages?.counts.sent || !frame) return;
    const poses = new Map(frame.robots.map(({ name, pose }) => [name, pose]));
    for (const flight of messages.flights)
      drawFlight(view, flight, poses.get(flight.to), frame.time);
    const labelled = new Set();
    for (const fate of messages.fates) {
      const ends = [fate.from, fate.to].map((name) => poses.get(name));
      const subject = ends[["received", "lost"].includes(fate.kind) ? 1 : 0];
      if (Math.abs(frame.time - fate.time) > FATE_LASTS || !subject) continue;
      const [tone, dash] = hasFailed(fate) ? ["caution", [2, 4]] : ["good", []];
      if (ends.every(Boolean))
        view.stroke(pathThrough(ends.map((pose) => view.pixel(pose))), tone, { dash, alpha: 0.7 });
      const [x, y] = view.pixel(subject);
      if (view.kind === "plan" && !labelled.has(subject))
        view.label([x, y + 20], hasFailed(fate) ? `✕ ${fate.cause}` : `✓ ${fate.content}`, tone);
      labelled.add(subject);
    }
  },
});
