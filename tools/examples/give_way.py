"""A made-up real robot crosses the pool of scenes/give-way.yaml, and waits for virtual traffic.

PYTHONPATH=tools/python python3 tools/examples/give_way.py [--reckless] [RECORDING.mcap]
"""

import math
import sys
from typing import Mapping

import ghostpool

PERIOD, SPEED, FAR_END = 0.1, 0.5, 4.0
WATCH = 1.6  # metres; the pool's own walls are farther than this


def must_wait(ranges: Mapping[str, float], before: Mapping[str, float]) -> bool:
    """For what is close ahead, and for what is close on a bow and not drawing away."""
    closing = (ranges[bow] < min(WATCH, before[bow]) for bow in ("port", "starboard"))
    return ranges["fore"] < 1 or any(closing)


def cross(reckless: bool, record: str | None) -> None:
    with ghostpool.open_scene("give-way", record=record) as world:
        # A robot in the water would pass its real ranges, and leave the clock running.
        robot = world.join(fusion="virtual", deadline=5.0)
        x, waited, contact = -4.0, 0.0, False
        before = dict.fromkeys(robot.sensors, math.inf)
        unheard = dict.fromkeys(robot.sensors, math.nan)
        while x < FAR_END and not contact and world.fleet.time < 120:
            result = robot.fuse(ghostpool.Pose(x, 0, 1), unheard, time=world.fleet.time)
            ranges = {name: result[name].range for name in robot.sensors}
            waits = not reckless and x < FAR_END - 1 and must_wait(ranges, before)
            backs = waits and min(ranges.values()) < 0.7
            x += SPEED * PERIOD * (-1 if backs else 0 if waits else 1)
            waited += PERIOD if waits else 0
            before, contact = ranges, result.in_contact
            world.fleet.step(round(PERIOD / world.fleet.step_length))
        outcome = "collided" if contact else "arrived" if x >= FAR_END else "gave up"
        print(f"{outcome} after {world.fleet.time:.1f} s, having waited {waited:.1f} s")


if __name__ == "__main__":
    paths = [word for word in sys.argv[1:] if word != "--reckless"]
    try:
        cross("--reckless" in sys.argv, paths[0] if paths else None)
    except ghostpool.Error as error:
        sys.exit(f"give_way.py: {error}")
