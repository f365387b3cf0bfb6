// The cards beside the views, in order. Each of these makes a panel from the `world`, which has
//
//   root                 its element
//   update()             called before each picture; `world.robot` is the chosen one in the frame
//   take(topic, world)   optional: a topic has a new value

import { checks } from "./checks.js";
import { events } from "./events.js";
import { messages } from "./messages.js";
import { people } from "./people.js";
import { ranges } from "./ranges.js";
import { robot } from "./robot.js";

export const PANELS = [robot, ranges, checks, messages, events, people];
