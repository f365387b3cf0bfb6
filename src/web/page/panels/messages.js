// What has become of the packets on the command link, newest first.

import { clockText, element } from "../dom.js";
import { hasFailed } from "../layers/messages.js";
import { listCard } from "./card.js";

const SHOWN = 6;

function row(fate) {
  const { time, kind, from, to, medium, cause, content } = fate;
  return element(
    hasFailed(fate) ? "li.caution" : "li",
    element("span.dim", `${clockText(time)} `),
    `${from} → ${to || "all"} `,
    hasFailed(fate) ? `✕ ${kind}: ${cause} ` : `✓ ${kind === "fix" ? "fix " : ""}${content} `,
    element("span.dim", `(${medium})`),
  );
}

function rows({ counts, causes, fates }) {
  const tell = (numbers) =>
    Object.entries(numbers)
      .flatMap(([name, count]) => (count ? [`${name} ${count}`] : []))
      .join(", ");
  const totals = tell(counts) + (tell(causes) && ` (${tell(causes)})`);
  return totals ? [element("li.dim", totals), ...fates.slice(0, SHOWN).map(row)] : [];
}

export const messages = (world) =>
  listCard("messages", "Messages", () => (world.messages ? rows(world.messages) : []));
