// For each of the chosen robot's sensors, its real, ghost and fused ranges over time.

import { element, fill } from "../dom.js";
import { Pen, pathThrough } from "../pen.js";
import { detailsOf } from "./card.js";

const SPAN = 20; // seconds
const OLD = 3; // a reading is no longer shown as the sensor's, nor joined to the next
const SIGNS = { real: "●", virtual: "◆", stale: "○" };

const isHit = (range) => typeof range === "number";
const rangeText = (range) => (isHit(range) ? range.toFixed(2) : (range ?? "–"));

function plot(pen, past, now) {
  const hits = past.flatMap(({ real, fused }) => [real, fused]).filter(isHit);
  const most = Math.max(1, ...hits);
  const power = 10 ** Math.floor(Math.log10(most));
  const top = power * [1, 2, 3, 5, 7, 10].find((factor) => factor * power >= most);
  const { width, height } = pen.begin();
  const point = (at, range) => [
    (width - 5) * (1 - (now - at) / SPAN),
    height - 2 - ((height - 5) * range) / top,
  ];
  const line = (key) => {
    const path = new Path2D();
    past.forEach((reading, i) => {
      const joined = isHit(past[i - 1]?.[key]) && reading.at < past[i - 1].at + OLD;
      if (!isHit(reading[key])) return;
      const [x, y] = point(reading.at, reading[key]);
      if (!joined) path.moveTo(x - 1.5, y);
      path.lineTo(x, y);
    });
    return path;
  };
  for (const { at, source } of past) {
    const [x] = point(at, 0);
    if (source === "stale")
      pen.stroke(
        pathThrough([
          [x, 0],
          [x, height],
        ]),
        "stale",
        { alpha: 0.6 },
      );
  }
  pen.stroke(line("fused"), "text", { width: 5, alpha: 0.25 });
  pen.stroke(line("real"), "real");
  pen.stroke(line("ghost"), "virtual", { dash: [4, 2] });
  const last = past.at(-1);
  if (isHit(last?.fused)) pen.mark(point(last.at, last.fused), last.source, 2.5);
  pen.text([3, 8], `${top} m`, "dim", "left");
}

function sensorRow() {
  const [top, both] = [element("div.row"), element("span.dim")];
  const pen = new Pen(element("canvas"));
  return {
    root: element("div.sensor", top, pen.canvas, both),
    update({ name }, past, now) {
      const last = now < past.at(-1)?.at + OLD ? past.at(-1) : null;
      const fused = `${rangeText(last?.fused)}${isHit(last?.fused) ? " m" : ""}`;
      const value = last ? element(`b.${last.source}`, `${SIGNS[last.source]} ${fused}`) : "silent";
      fill(top, element("span", name), value);
      fill(both, `real ${rangeText(last?.real)} · ghost ${rangeText(last?.ghost)}`);
      plot(pen, past, now);
    },
  };
}

export function ranges(world) {
  const grid = element("div.sensors");
  const key = element(
    "span.dim",
    element("span.real", "━ real  "),
    element("span.virtual", "╍ ghost  "),
    "▬ fused",
  );
  const top = element("div.row", element("h2", `Ranges, ${SPAN} s`), key);
  const root = element("section.card.ranges", top, grid);
  const rows = [];
  let pasts = new Map(); // for each robot, and each of its sensors

  function remember(past = [], reading, now) {
    const kept = past.filter(({ at }) => at > now - SPAN && at <= now);
    return reading && reading.at !== kept.at(-1)?.at ? [...kept, reading] : kept;
  }

  function take(topic, { frame }) {
    if (topic !== "frame") return;
    const grown = ({ name, senses }) =>
      senses.readings.map((reading, i) => remember(pasts.get(name)?.[i], reading, frame.at));
    const sensing = frame.robots.filter((robot) => robot.senses);
    pasts = new Map(sensing.map((robot) => [robot.name, grown(robot)]));
  }

  function update() {
    const sensors = detailsOf(world)?.sensors ?? [];
    root.hidden = sensors.length === 0;
    while (rows.length > sensors.length) rows.pop().root.remove();
    while (rows.length < sensors.length) grid.append(rows[rows.push(sensorRow()) - 1].root);
    const past = pasts.get(world.robot?.name) ?? [];
    rows.forEach((row, i) => row.update(sensors[i], past[i] ?? [], world.frame.at));
  }

  return { root, take, update };
}
