// Who is in the world.

import { counted, element } from "../dom.js";
import { listCard } from "./card.js";

// The server's name for the one subscription that all of a world's browsers share.
const PAGE = "the web page";

// A list's items, from a world of the status.
export function presence({ agents = [], browsers }) {
  const lines = agents
    .filter(({ person }) => person !== PAGE)
    .map(({ person, robot }) => (robot ? `${person} drives ${robot}` : `${person} watches`));
  if (browsers > 0) lines.push(`${counted(browsers, "browser")} watching`);
  return lines.length
    ? lines.map((line) => element("li", line))
    : [element("li.dim", "Nobody is here")];
}

export const people = (world) =>
  listCard("people", "Here now", () => {
    const listed = world.status?.worlds.find(({ id }) => id === world.id);
    return listed ? presence(listed) : [];
  });
