// What the plan and depth views draw, from the bottom up. Each of these makes a layer, which has
//
//   draw(view, world)    called for each of the two views; see view.js and world_screen.js
//   take(topic, world)   optional: a topic has a new value
//   extent(world)        optional: points that the camera should keep in sight; NaN is anywhere
//   legend               optional: for each caption, a function that draws its sample with a Pen

import { beams } from "./beams.js";
import { grid, rulers } from "./grid.js";
import { messages } from "./messages.js";
import { obstacles } from "./obstacles.js";
import { pool } from "./pool.js";
import { robots } from "./robots.js";
import { currents, waves } from "./sea.js";
import { seabed } from "./seabed.js";
import { bed, ice } from "./terrain.js";
import { trails } from "./trails.js";
import { vehicles } from "./vehicles.js";
import { zones } from "./zones.js";

export const LAYERS = [
  ...[waves, pool, bed, ice, grid, seabed, currents, zones, obstacles],
  ...[trails, beams, messages, vehicles, robots, rulers],
];
