// What someone at the poolside must not miss, in words.

const STATES = {
  "REAL WALL": ["alarm", "REAL WALL: about to meet the pool, which it cannot see"],
  "NO BRIDGE": ["alarm", "the bridge does not answer"],
  "FUSION OFF": ["warning", "fusion is off, so it gets its real readings"],
  "NO WORLD": ["warning", "no world, so it gets its real readings"],
  OFFLINE: ["warning", "offline; it meets the scene as last known, and no other robot"],
  "NO POSE": ["warning", "no fresh pose, so it gets its real readings"],
  "NOT PLACED": ["warning", "not placed; put it on the mark and press m at the bridge"],
  LOST: ["warning", "the walls do not say where it is, so it gets its real readings"],
  "WALLS BACK": ["warning", "its pose is too uncertain to hide the walls"],
};
const MOST_ALARMS = 3;
const SILENCE = 3; // seconds

export const isSilent = (robot, frame) =>
  robot?.senses && !("group" in robot) && frame.at > robot.senses.heard + SILENCE;

// Unless the world is `live`, only a bridge's own word is believed.
export function alarmsOf(world, live) {
  const found = new Map();
  const add = (robot, [tone, text] = []) => tone && found.set(`⚠ ${robot}: ${text}`, tone);
  const bridge = world.status?.bridge;
  add(bridge?.robot, STATES[bridge?.state]);
  for (const robot of (live && world.frame?.robots) || []) {
    // A fleet's bumps must not bury a real robot's, so only the chosen vehicle's are told.
    if ("group" in robot && robot.name !== world.robot?.name) continue;
    if (robot.diverged) add(robot.name, ["warning", "it has diverged, and was stopped"]);
    if (robot.wall) add(robot.name, STATES["REAL WALL"]);
    if (isSilent(robot, world.frame))
      add(robot.name, ["warning", "silent; shown where it last was"]);
    const hit = "group" in robot ? "" : " with something virtual";
    if (robot.touching) add(robot.name, ["alarm", `collision${hit}`]);
  }
  for (const robot of (live && world.robots) || []) add(robot.name, STATES[robot.health.state]);
  const rank = ([tone, text]) => (text.includes("REAL WALL") ? 0 : tone === "alarm" ? 1 : 2);
  const alarms = [...found].map(([text, tone]) => [tone, text]).sort((a, b) => rank(a) - rank(b));
  const more = alarms.splice(MOST_ALARMS);
  return more.length ? [...alarms, [more[0][0], `⚠ and ${more.length} more`]] : alarms;
}
