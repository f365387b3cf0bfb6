// What has lately happened in the world, newest first.

import { clockText, element } from "../dom.js";
import { listCard } from "./card.js";

const SHOWN = 6;
const VERBS = {
  add: "added",
  move: "moved",
  remove: "removed",
  pause: "paused",
  resume: "resumed",
};

function row({ time, kind, subject, detail }) {
  const when = element("span.dim", `${clockText(time)} `);
  if (kind === "collision") return element("li.alarm", when, `✕ ${subject} hit ${detail}`);
  const what = `${subject || "the world"} ${VERBS[kind] ?? kind}`;
  return element("li", when, what, detail && element("span.dim", ` (${detail})`));
}

export const events = (world) =>
  listCard("events", "Events", () => (world.events ?? []).slice(-SHOWN).reverse().map(row));
