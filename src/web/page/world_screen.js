// One world, live. What it shows comes from the layers and the panels, which get `world`: the
// newest value of each topic by its name (any may be missing), and the `id` and `chosen` robot.

import { alarmsOf } from "./alarms.js";
import { Camera } from "./camera.js";
import { button, clockText, element } from "./dom.js";
import { showAlarms, showClock, showLink } from "./header.js";
import { LAYERS } from "./layers/index.js";
import { PANELS } from "./panels/index.js";
import { Pen, scheme } from "./pen.js";
import { View } from "./view.js";

const FRAME_SILENCE = 2000;

function legendOf(layers) {
  const keys = layers.flatMap((layer) => Object.entries(layer.legend ?? {}));
  const pens = keys.map(() => new Pen(element("canvas")));
  const items = keys.map(([text], i) => element("li", pens[i].canvas, text));
  return {
    root: element("ul.legend", items),
    draw: () => keys.forEach(([, draw], i) => draw(pens[i].begin())),
  };
}

export function worldScreen(id) {
  const world = { id, chosen: null };
  const layers = LAYERS.map((make) => make());
  const panels = PANELS.map((make) => make(world));
  const legend = legendOf(layers);
  const camera = new Camera(redraw);
  const views = [new View("plan", camera), new View("depth", camera)];
  const follow = button("Follow", "Follow the robot", () => camera.toggleFollowing());
  const tools = element(
    "div",
    button("−", "Zoom out", () => camera.zoom(1 / 1.5)),
    button("+", "Zoom in", () => camera.zoom(1.5)),
    button("Fit", "Show everything", () => camera.reset()),
    follow,
  );
  const card = (view, ...heading) =>
    element(`section.card.view.${view.kind}`, element("div.row", heading), view.canvas);
  const root = element(
    "div.world",
    element(
      "div.views",
      card(views[0], element("h2", "Plan"), tools),
      card(views[1], element("h2", "Depth")),
      legend.root,
    ),
    element("div.panels", ...panels.map((panel) => panel.root)),
  );
  let pending = 0;
  let framed = -Infinity;
  let lost = null; // why, while the server is

  function showState() {
    const fresh = performance.now() < framed + FRAME_SILENCE;
    const cause = world.link?.cause || (world.frame && !fresh && "the world does not answer");
    const trouble = lost ?? (cause ? `Nothing here is live: ${cause}.` : null);
    root.classList.toggle("lost", Boolean(trouble));
    showLink(trouble ? "lost" : fresh ? "live" : "joining");
    showAlarms([
      ...(trouble ? [["alarm", trouble]] : []),
      ...(lost ? [] : alarmsOf(world, !trouble)),
    ]);
    if (world.frame)
      showClock(`${world.frame.paused ? "‖ paused " : ""}${clockText(world.frame.time)}`);
  }

  function draw() {
    pending = 0;
    showState();
    follow.ariaPressed = camera.following;
    const robots = world.frame?.robots ?? [];
    world.robot = robots.find((robot) => robot.name === world.chosen) ?? robots[0];
    panels.forEach((panel) => panel.update());
    legend.draw();
    if (!world.scene) return;
    camera.frame(world, layers, views[0]);
    for (const view of views) {
      view.begin();
      layers.forEach((layer) => layer.draw(view, world));
    }
  }

  function redraw() {
    pending ||= requestAnimationFrame(draw);
  }

  function take(topic, value) {
    if (topic === "scene" && JSON.stringify(value) !== JSON.stringify(world.scene)) camera.reset();
    if (topic === "frame") framed = performance.now();
    if (topic === "status") world.chosen ??= value.bridge?.robot;
    world[topic] = value;
    lost = null;
    [...layers, ...panels].forEach((part) => part.take?.(topic, world));
    redraw();
  }

  const resizes = new ResizeObserver(redraw);
  resizes.observe(root);
  scheme.addEventListener("change", redraw);
  return {
    root,
    take,
    lose(reason) {
      lost = reason;
      showState();
    },
    close() {
      resizes.disconnect();
      scheme.removeEventListener("change", redraw);
      cancelAnimationFrame(pending);
    },
  };
}
