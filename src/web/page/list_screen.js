// The worlds that the visitor may see.

import { button, clockText, counted, element, fill } from "./dom.js";
import { showAlarms, showLink } from "./header.js";
import { presence } from "./panels/people.js";

const STATES = {
  running: ["good", "▶"],
  paused: ["caution", "‖"],
  starting: ["caution", "…"],
  "set aside": ["alarm", "✕"],
};

const addressOf = (world) => `#${new URLSearchParams({ world: world.id })}`;

function fillCard(card, world) {
  const state = world.paused && world.state === "running" ? "paused" : world.state;
  const [tone, sign] = STATES[state] ?? ["dim", "○"];
  card.href = addressOf(world);
  fill(
    card,
    element("div.row", element("h2", world.id), element(`span.pill.${tone}`, `${sign} ${state}`)),
    element("p.dim", `Clock ${clockText(world.time)} · revision ${world.revision}`),
    world.vehicles && element("p", counted(world.vehicles.count, "virtual vehicle")),
    element("ul", presence(world)),
    world.locked_by && element("p.dim", `Locked by ${world.locked_by}`),
    world.cause && element("p.caution", `Last crash: ${world.cause}`),
  );
}

export function listScreen() {
  const who = element("p.dim");
  const cards = element("div.worlds");
  const empty = element("p.card.notice");
  const leave = button("Sign out", "Sign out", () => dispatchEvent(new Event("ghostpool-leave")));
  const root = element("div", element("div.row", who, leave), cards, empty);
  empty.hidden = true;

  function take(topic, { bridge, worlds, you }) {
    if (bridge) return location.replace(addressOf(worlds[0]));
    fill(who, `You are ${you.team}/${you.name} (${you.role})`);
    fill(empty, "Your team has no worlds yet. “ghostpool world create” makes one.");
    empty.hidden = worlds.length > 0;
    while (cards.children.length > worlds.length) cards.lastChild.remove();
    worlds.forEach((world, i) =>
      fillCard(cards.children[i] ?? cards.appendChild(element("a.card")), world),
    );
    showLink("live");
    showAlarms([]);
  }

  return { root, take, lose() {} };
}
