"""Pools, a robot with a ring of range finders, and a vehicle that speaks MAVLink."""

import math
import struct

import numpy as np
from devices import mavlink
from harness import run, table, write
from shapes import write_stl

BOX = "{size: [10, 5, 2]}"
ROUND = "{radius: 4, depth: 2}"
MESH = "{file: pool.stl}"
OUTLINE = [(1, 1.2), (-0.5, 4), (-5, 3), (-6, -1), (-4, -3.5), (6, -3), (5, 1.5)]


def write_mesh_pool(path="pool.stl"):
    """Slanted walls and a corner that juts in. An STL's z is up, so its y is the scene's -y."""
    top, low = ([(x, -y, z) for x, y in OUTLINE] for z in (0.3, -2))
    faces = [(low[0], low[i], low[i + 1]) for i in range(1, len(low) - 1)]
    for i in range(len(low)):
        faces += [(top[i - 1], top[i], low[i]), (top[i - 1], low[i], low[i - 1])]
    write_stl(path, np.array(faces, dtype=float))


def ring_scene(pool=BOX, robot="", things="", latency=0.2, count=8):
    sensors = ", ".join(
        f"{{name: r{i}, rpy: [0, 0, {45 * i}], beam: 10, max: 40, latency: {latency}}}"
        for i in range(count)
    )
    body = f"name: tb, position: [-2, -0.5, 1], sensors: [{sensors}], {robot}"
    return f"format: 1\n{'pool: ' + pool if pool else ''}\n{things}\nrobots: [{{{body}}}]\n"


def wander(scene, seconds, seed=1, faults=True):
    """Writes scene.yaml and the stand-in's log.csv, and gives the log's rows."""
    words = "--wander", seconds, "--seed", seed, "--log", "log.csv", *["--faults"] * faults
    run("stand-in", "--scene", write("scene.yaml", scene), *words)
    with open("log.csv") as log:
        return table(log.read())


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def places(rows, prefix=""):
    return column(rows, prefix + "x") + 1j * column(rows, prefix + "y")


def rms(errors):
    return float(np.sqrt(np.mean(np.abs(errors) ** 2)))


def box_range(x, y, degrees):
    """To the wall of BOX, along a level ray."""
    c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return min((math.copysign(half, d) - at) / d for half, at, d in ((5, x, c), (2.5, y, s)) if d)


def attitude(stamp, yaw=0.0, sender=(1, 1)):
    return mavlink(30, struct.pack("<I6f", stamp, 0, 0, math.radians(yaw), 0, 0, 0), sender)


def position(stamp, x, y, z, sender=(1, 1)):
    return mavlink(32, struct.pack("<I6f", stamp, x, y, z, 0, 0, 0), sender)


def depth(stamp, metres):
    return mavlink(
        33, struct.pack("<I4i3hH", stamp, 0, 0, 0, -round(metres * 1000), 0, 0, 0, 0), (1, 1)
    )


def echo_at(*ranges, spacing=0.012, count=1000):
    """A ping's samples: quiet water, and an echo that dies away from each range."""
    at = np.arange(count) * spacing
    levels = 10 + sum(200 * (at >= r) * np.exp(-np.abs(at - r) / 0.1) for r in ranges)
    return np.minimum(levels, 255).astype(np.uint8)
