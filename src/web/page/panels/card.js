import { element, fill } from "../dom.js";

// A panel that is a heading and a list, and is hidden while the list is empty.
export function listCard(name, heading, items) {
  const list = element("ul");
  const root = element(`section.card.${name}`, element("h2", heading), list);
  return {
    root,
    update() {
      fill(list, items());
      root.hidden = !list.firstChild;
    },
  };
}

// What the "robots" topic says of the chosen robot, if anything.
export const detailsOf = (world) => world.robots?.find(({ name }) => name === world.robot?.name);
