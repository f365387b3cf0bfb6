"""Mesh files and plain geometry, to hold the program to."""

import itertools
import struct
from pathlib import Path

import numpy as np


def box(low, high):
    corners = np.array(list(itertools.product(*zip(low, high))), dtype=float)
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    return np.array([corners[list(t)] for a, b, c, d in quads for t in ((a, b, c), (a, c, d))])


def write_stl(path, triangles):
    body = b"".join(struct.pack("<12fH", 0, 0, 0, *t.ravel(), 0) for t in triangles)
    Path(path).write_bytes(bytes(80) + struct.pack("<I", len(triangles)) + body)


def write_ply(path, triangles):
    count = len(triangles)
    lines = ["ply", "format ascii 1.0", f"element vertex {3 * count}"]
    lines += [f"property float {axis}" for axis in "xyz"]
    lines += [f"element face {count}", "property list uchar int vertex_indices", "end_header"]
    lines += [" ".join(map(str, vertex)) for vertex in triangles.reshape(-1, 3)]
    lines += [f"3 {3 * i} {3 * i + 1} {3 * i + 2}" for i in range(count)]
    Path(path).write_text("\n".join(lines) + "\n")


def read_obj(path):
    rows = [line.split() for line in Path(path).read_text().splitlines() if line.strip()]
    vertices = np.array([row[1:4] for row in rows if row[0] == "v"], dtype=float)
    faces = [[int(word.split("/")[0]) - 1 for word in row[1:]] for row in rows if row[0] == "f"]
    return np.array([vertices[[f[0], f[i], f[i + 1]]] for f in faces for i in range(1, len(f) - 1)])


def rotation(roll, pitch, yaw):
    (cr, cp, cy), (sr, sp, sy) = (f(np.radians([roll, pitch, yaw])) for f in (np.cos, np.sin))
    return (
        np.array([[cy, -sy, 0], [sy, cy, 0], [0, 0, 1]])
        @ np.array([[cp, 0, sp], [0, 1, 0], [-sp, 0, cp]])
        @ np.array([[1, 0, 0], [0, cr, -sr], [0, sr, cr]])
    )


def cast(triangles, origin, direction):
    """Solves origin + t direction = a + u (b - a) + v (c - a) for every triangle."""
    a, b, c = triangles.transpose(1, 0, 2)
    systems = np.stack([np.broadcast_to(-direction, a.shape), b - a, c - a], axis=2)
    usable = np.abs(np.linalg.det(systems)) > 1e-14
    t, u, v = np.linalg.solve(systems[usable], (origin - a)[usable][..., None])[..., 0].T
    return t[(t >= 0) & (u >= 0) & (v >= 0) & (u + v <= 1)].min(initial=np.inf)
