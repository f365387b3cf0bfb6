// A seabed that is not flat, and ice: shaded in the plan, and cut through in the depth view.

import { depthAt, isWorthShowing, section } from "../charts.js";
import { element } from "../dom.js";
import { pathThrough } from "../pen.js";

// Red, green, blue and opacity, from the shallowest to the deepest. They suit both colour schemes.
const SHADES = {
  bed: [
    [196, 170, 116, 115],
    [52, 84, 100, 130],
  ],
  ice: [
    [170, 205, 230, 75],
    [40, 120, 210, 220],
  ],
};
const LAND = [130, 150, 80, 200];

// A pixel for each place, lit from the north-west, with slopes made steeper than they are.
function shade(chart, cover, [least, most]) {
  const { side, low, high } = chart;
  const depths = chart[cover];
  const canvas = Object.assign(element("canvas"), { width: side, height: side });
  const image = new ImageData(side, side);
  const cell = [0, 1].map((i) => (high[i] - low[i]) / (side - 1));
  depths.forEach((depth, i) => {
    if (depth === null) return;
    const [x, y] = [Math.floor(i / side), i % side];
    const near = (dx, dy) => (y + dy >= 0 && y + dy < side && depths[i + dx * side + dy]) || depth;
    const slope = (near(1, 0) - near(-1, 0)) / cell[0] - (near(0, 1) - near(0, -1)) / cell[1];
    const light = 1 + 0.35 * Math.tanh(2 * slope);
    const share = Math.min(Math.max((depth - least) / Math.max(most - least, 0.5), 0), 1);
    const [shallow, deep] = SHADES[cover];
    const blend = shallow.map((value, part) => value + (deep[part] - value) * share);
    const [red, green, blue, alpha] = cover === "bed" && depth < 0 ? LAND : blend;
    const lit = [red, green, blue].map((value) => Math.min(255, value * light));
    image.data.set([...lit, alpha], 4 * (y * side + x));
  });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function rangeOf(charts, cover) {
  const depths = charts.flatMap((chart) => chart?.[cover] ?? []).filter((depth) => depth !== null);
  return [Math.max(0, Math.min(...depths)), Math.max(...depths)];
}

function outlineOf(view, { low, high }) {
  const corners = [low, [high[0], low[1], 0], high, [low[0], high[1], 0]];
  return corners.map((corner) => view.pixel(corner));
}

// The finer chart is cut out of the coarser, or they would show through each other.
function drawChart(view, chart, picture, finer) {
  const { context } = view;
  const corners = outlineOf(view, chart);
  const [origin, alongX, , alongY] = corners;
  const step = (to) => to.map((value, i) => (value - origin[i]) / (chart.side - 1));
  context.save();
  context.clip(pathThrough(corners, true));
  if (finer)
    context.clip(pathThrough(outlineOf(view, finer), true, pathThrough(corners, true)), "evenodd");
  context.transform(...step(alongX), ...step(alongY), ...origin);
  Object.assign(context, { globalAlpha: 1, imageSmoothingQuality: "high" });
  context.drawImage(picture, -0.5, -0.5);
  context.restore();
}

// Each unbroken stretch is closed off below the view, or at the surface.
function drawSection(view, world, cover) {
  const back = cover === "bed" ? view.height + 10 : view.pixel([0, 0, 0])[1] - 2;
  const stretches = [[]];
  for (const [x, point] of section(view, world)) {
    const depth = depthAt(world, cover, point);
    if (depth === null) stretches.push([]);
    else stretches.at(-1).push([x, view.pixel([0, 0, depth])[1]]);
  }
  for (const line of stretches.filter(({ length }) => length > 1)) {
    const solid = pathThrough([...line, [line.at(-1)[0], back], [line[0][0], back]], true);
    view.hatch(solid, cover === "bed" ? "virtual" : "text");
    view.stroke(pathThrough(line), cover === "bed" ? "virtual" : "text", { dash: [] });
  }
}

function extentOf(world, cover) {
  const things = [...(world.frame?.robots ?? []), ...(world.obstacles ?? [])];
  const poses = things.slice(0, 50).flatMap(({ pose }) => (pose ? [pose] : []));
  const bare = !poses.length && !world.scene.zones.length && world.scene.pool.shape === "none";
  if (bare && world.frame && world.site) return [world.site.low, world.site.high];
  return poses
    .map((pose) => depthAt(world, cover, pose))
    .filter((depth) => isWorthShowing(depth, world))
    .map((depth) => [NaN, NaN, 1.05 * depth]);
}

const layerOf = (cover) => () => {
  let pictures = [];
  return {
    take(topic, { site, terrain, scene }) {
      if (!["site", "terrain", "scene"].includes(topic)) return;
      const flat = cover === "bed" && typeof scene?.seabed === "number";
      const range = rangeOf([site, terrain], cover);
      const paint = (chart) => !flat && chart?.[cover] && shade(chart, cover, range);
      pictures = [site, terrain].map(paint);
    },
    extent: (world) => (pictures.some(Boolean) ? extentOf(world, cover) : []),
    draw(view, world) {
      const [coarse, fine] = pictures;
      if (view.kind === "depth") return (coarse || fine) && drawSection(view, world, cover);
      if (coarse) drawChart(view, world.site, coarse, fine && world.terrain);
      if (fine) drawChart(view, world.terrain, fine);
    },
  };
};

export const [bed, ice] = ["bed", "ice"].map(layerOf);
