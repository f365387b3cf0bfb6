// The chosen robot: where it is, how near to things, and how its links are.

import { isSilent } from "../alarms.js";
import { element, fill } from "../dom.js";
import { written, writtenYaw } from "../geometry.js";
import { detailsOf } from "./card.js";

const fixed = (value, digits) => (Number(value.toFixed(digits)) + 0).toFixed(digits);
const metres = (value) => (typeof value === "number" ? `${fixed(value, 2)} m` : "–");

function placeFigures({ pose, senses, group }, frame) {
  if (!pose) return { position: "not yet known" };
  const [x, y] = written(frame, pose);
  const unsure = senses?.sigma > 0 && {
    "position ±": metres(senses.sigma),
    "yaw ±": `${fixed((senses.heading_sigma * 180) / Math.PI, 1)}°`,
  };
  return {
    x: metres(x),
    y: metres(y),
    depth: metres(pose[2]),
    yaw: `${fixed(writtenYaw(frame, pose), 0)}°`,
    ...(group === undefined && {
      "to virtual": metres(senses?.clearance),
      "to pool": metres(senses?.pool_clearance),
    }),
    ...unsure,
  };
}

const healthFigures = ({ rate, stale, latency, dropped }) => ({
  samples: `${fixed(rate ?? 0, 0)} Hz`,
  stale: `${fixed(100 * stale, 0)} %`,
  latency: latency > 0 ? `${fixed(1000 * latency, 1)} ms` : "–",
  ...(dropped > 0 && { dropped: String(dropped) }),
});

function linkTrouble({ role, up, silence }) {
  const trouble = !up ? "is down" : silence > 2 && `has been silent for ${fixed(silence, 0)} s`;
  return trouble && element("li.caution", `⚠ ${role} ${trouble}`);
}

export function robot(world) {
  const heading = element("h2");
  const chooser = Object.assign(element("select"), { ariaLabel: "Robot" });
  const [state, figures, links] = ["span", "div.figures", "ul"].map((kind) => element(kind));
  const top = element("div.row", heading, chooser, state);
  chooser.onchange = () => (world.chosen = chooser.value);

  function offer(names) {
    heading.hidden = names.length > 1;
    chooser.hidden = names.length < 2;
    fill(heading, names[0] ?? "No robot is in this world");
    if (names.join("\n") === [...chooser.options].map(({ value }) => value).join("\n")) return;
    chooser.replaceChildren(...names.map((name) => new Option(name, name)));
    chooser.value = world.robot?.name;
  }

  function update() {
    offer(world.frame?.robots.map(({ name }) => name) ?? []);
    const { health, fusion } = detailsOf(world) ?? {};
    const silent = isSilent(world.robot, world.frame);
    const fusing = health?.state === "fusing" && !silent;
    const model = world.fleet?.[world.robot?.group]?.model;
    const own = fusing ? `fusing: ${fusion}` : silent ? "SILENT" : health?.state;
    fill(state, model ? `virtual ${model}` : own);
    state.className = `pill ${model ? "dim" : fusing ? "good" : "caution"}`;
    const shown = {
      ...(world.robot && placeFigures(world.robot, world.scene?.frame)),
      ...(health?.state && healthFigures(health)),
    };
    const figure = ([name, text]) => element("div", element("span.dim", name), text);
    fill(figures, Object.entries(shown).map(figure));
    fill(links, health?.links.map(linkTrouble) ?? []);
    figures.hidden = !figures.firstChild;
    links.hidden = !links.firstChild;
  }

  return { root: element("section.card.robot", top, figures, links), update };
}
