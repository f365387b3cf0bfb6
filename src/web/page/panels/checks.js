// What the scene's checks make of the trial so far.

import { element } from "../dom.js";
import { detailsOf, listCard } from "./card.js";

const MARKS = { open: ["dim", "○ open"], met: ["good", "✓ met"], failed: ["alarm", "✕ failed"] };

function row({ mark, text }) {
  const [tone, word] = MARKS[mark];
  return element("li", element(`b.${tone}`, `${word} `), text);
}

export const checks = (world) =>
  listCard("checks", "Trial", () => {
    const { checks = [], doubt } = detailsOf(world) ?? {};
    return [...checks.map(row), checks.length > 0 && doubt && element("li.caution", doubt)];
  });
