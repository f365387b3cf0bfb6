"""Swims north at 1 m depth until the first sensor reads under a metre.

PYTHONPATH=tools/python python3 tools/examples/swim.py IDENTITY WORLD
"""

import sys

import ghostpool

WALL = 5.0  # a made-up real wall, this far north
STEP = 0.25


def swim(identity: str, name: str) -> None:
    with ghostpool.connect(identity, name) as world:
        robot = world.join(deadline=1.0)  # generous: no real robot is waiting
        sensor = next(iter(robot.sensors.values()))
        x = 0.0
        while x < WALL:
            real = WALL - x - sensor.mount.x
            reading = robot.fuse(ghostpool.Pose(x, 0, 1), {sensor.name: real})[sensor.name]
            print(f"x {x:.2f}: {reading.range:.2f} m, {reading.source}")
            if reading.range < 1:
                break
            x += STEP
            world.sleep(0.05)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: swim.py IDENTITY WORLD")
    try:
        swim(sys.argv[1], sys.argv[2])
    except ghostpool.Error as error:
        sys.exit(f"swim.py: {error}")
