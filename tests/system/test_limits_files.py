"""The limits of scenes, rigs, vehicles, meshes, grids and sweeps: see docs/limits.md."""

import base64
import json
import os
import struct
from pathlib import Path

import numpy as np
import pytest
from capped import capped
from grids import geotiff
from harness import write


def refusal(text):
    return capped("check", write("scene.yaml", f"format: 1\n{text}\n")).stderr


def accepted(text, command="check", *words):
    scene = write("scene.yaml", f"format: 1\n{text}\n")
    return json.loads(capped(command, scene, *(words or ["--json"]), status=0).stdout)


def times(count, item):
    return "[" + ", ".join([item] * count) + "]"


def repeated(count, item):
    return f"[&it {item}" + ", *it" * (count - 1) + "]"


def doubling(levels):
    return "a0: &a0 [1]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(levels))


def deepening(levels):
    return "a0: &a0 1\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(levels))


BALL = "{shape: sphere, radius: 1}"
PAST = {
    "bytes": (lambda: "#" * (16 << 20), "the limit is 16"),
    "brackets": (lambda: "name: " + "[" * 15_000_000, "the limit is 32 levels"),
    "values": (lambda: "name: [[" + "1," * 7_000_000, "the limit is 2000000 values"),
    "depth by aliases": (lambda: deepening(40), "the limit is 32 levels"),
    "values by aliases": (lambda: doubling(25), "the limit is 2000000 values"),
    "text by aliases": (
        lambda: "obstacles: " + repeated(10_000, "{shape: mesh, file: %s}" % ("x" * 200_000)),
        "the limit is 2000000 values",
    ),
    "obstacles": (lambda: "obstacles: " + repeated(100_001, BALL), "the limit is 100000"),
    "robots": (lambda: "robots: " + times(1001, "{}"), "the limit is 1000"),
    "count": (lambda: "robots: [{model: otter, count: 200001}]", "from 1 to 200000"),
    "vehicles": (lambda: "robots: " + times(2, "{model: otter, count: 100001}"), "most is 200000"),
    "sensors": (lambda: "robots: [{sensors: %s}]" % times(33, "{}"), "the limit is 32"),
    "commands": (
        lambda: "robots: [{model: otter, commands: %s}]" % repeated(100_001, "{at: 1}"),
        "the limit is 100000",
    ),
    "waypoints": (
        lambda: "robots: [{model: otter, waypoints: %s}]" % times(1001, "[0, 0, 0]"),
        "the limit is 1000",
    ),
    "layers": (lambda: "water: {salinity: %s}" % times(1025, "[0, 1]"), "the limit is 1024"),
    "cells": (lambda: "seabed: {depth: 9, size: [8000, 8000], cell: 1}", "limit is 5e+07"),
    "name": (lambda: "name: " + "n" * 128, "under 128 bytes"),
}


@pytest.mark.parametrize("what", PAST)
def test_a_scene_past_a_limit_is_refused(what):
    text, limit = PAST[what]
    assert limit in refusal(text())


def test_a_scene_at_the_limits_of_robots_and_sensors_is_read():
    robots = "[{sensors: %s}%s]" % (times(32, "{}"), ", {}" * 999)
    assert len(accepted(f"name: {'n' * 127}\nrobots: {robots}")["robots"]) == 1000


def test_thousands_of_anchors_may_be_named_in_any_order():
    first = [f"{{shape: sphere, radius: &r{i} {i + 1}}}" for i in range(2500)]
    again = [f"{{shape: sphere, radius: *r{i}}}" for i in range(2500)]
    obstacles = accepted(f"obstacles: [{', '.join(first + again)}]")["obstacles"]
    assert [each["max"][0] for each in obstacles[2500:]] == list(range(1, 2501))


def test_a_cast_of_a_thousand_metres_is_read():
    cast = [[depth, 20 - depth / 64] for depth in range(1024)]
    found = accepted(f"water: {{temperature: {cast}}}", "probe", "0", "0", "992")
    assert found["temperature"] == 4.5


def test_many_large_sends_take_little_memory():
    sends = repeated(70_000, "{send: {bytes: 4096}}")
    modem = "[{type: modem, medium: ideal}]"
    robots = f"robots: [{{sensors: {modem}, commands: &all {sends}}}, {{commands: *all}}]"
    assert "no robot 'nobody'" in refusal(robots + "\nchecks: {robot: nobody}")


def vehicle(actuators):
    body = "hull: {shape: sphere, radius: 0.2}\nmass: 9\ninertia: [1, 1, 1]\nbuoyancy: {net: 0}"
    write("own.yaml", f"format: 1\n{body}\nactuators: {actuators}")
    return "robots: [{name: own, model: own.yaml}]"


def test_a_vehicle_takes_a_thruster_s_whole_table():
    def thruster(points):
        return "[{name: t, curve: %s}]" % [[command, command] for command in range(points)]

    accepted(vehicle(thruster(256)))
    assert "the limit is 256" in refusal(vehicle(thruster(257)))
    assert "the limit is 12" in refusal(vehicle(times(13, "{}")))


def test_a_rig_with_too_many_taps_is_refused():
    scene = write("scene.yaml", "format: 1\nrobots: [{}]")
    rig = write("rig.yaml", "format: 1\npose: fixed\ntaps: " + times(17, "{}"))
    assert "the limit is 16" in capped("bridge", scene, "--rig", rig).stderr


def test_a_calibration_of_open_comments_or_too_many_bytes_is_refused():
    scene = "robots: [{sensors: [{type: camera, calibration: lens.xml}]}]"
    write("lens.xml", "<!--" * 1_000_000)
    assert "no 'camera_matrix'" in refusal(scene)
    write("lens.xml", " " * (8 << 20) + " ")
    assert "the limit is 8" in refusal(scene)


def mesh_refusal(name):
    return refusal(f"obstacles: [{{shape: mesh, file: {name}}}]")


def test_a_mesh_file_with_too_many_triangles_is_refused_unread():
    count = 20_000_001
    Path("scan.stl").write_bytes(bytes(80) + struct.pack("<I", count))
    os.truncate("scan.stl", 84 + 50 * count)
    assert "over 20000000 triangles" in mesh_refusal("scan.stl")
    write("scan.ply", f"ply\nformat binary_little_endian 1.0\nelement face {count}\nend_header\n")
    os.truncate("scan.ply", 13 * count)
    assert "over 20000000 triangles" in mesh_refusal("scan.ply")
    write("scan.obj", "")
    os.truncate("scan.obj", 2**32 + 1)
    assert "the limit is 4096 MiB" in mesh_refusal("scan.obj")


def test_a_scene_s_triangles_are_limited_in_all_but_copies_count_once():
    def tanks(heights):  # each has 16,384 sides, so 65,532 triangles
        listed = (f"{{shape: cylinder, radius: 9000, height: {height}}}" for height in heights)
        return "obstacles:\n" + "".join(f"  - {tank}\n" for tank in listed)

    said = refusal(tanks(range(1, 1000)))
    assert said.startswith("scene.yaml:765:") and "over 50000000 triangles" in said  # the 763rd
    assert len(accepted(tanks([1, 2] * 400))["obstacles"]) == 800


def test_a_small_mesh_cannot_grow_past_the_limit_by_copies():
    corners = np.random.default_rng(1).random((30_000, 3), "f4")
    data = "data:application/octet-stream;base64," + base64.b64encode(corners.tobytes()).decode()
    gltf = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": data, "byteLength": corners.nbytes}],
        "bufferViews": [{"buffer": 0, "byteLength": corners.nbytes}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 30_000, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "nodes": [{"mesh": 0}] * 2001,
        "scenes": [{"nodes": list(range(2001))}],
        "scene": 0,
    }
    assert "over 20000000 triangles" in mesh_refusal(write("reef.gltf", json.dumps(gltf)))


def test_a_grid_with_too_long_a_side_or_too_large_a_strip_is_refused():
    write("bed", "ncols 4000001\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n")
    assert "from 1 to 4000000" in refusal("seabed: {file: bed}")
    geotiff("bed", np.ones((2, 2), "f4"), 0, 0, 1, {})
    tiff = Path("bed").read_bytes()
    for tag in 256, 257:
        tiff = tiff.replace(*(struct.pack("<HHII", tag, 4, 1, side) for side in (2, 20_000)))
    unpacked, packed = struct.pack("<HHII", 262, 3, 1, 1), struct.pack("<HHII", 259, 3, 1, 8)
    Path("bed").write_bytes(tiff.replace(unpacked, packed))
    assert "4000000 a side and 1000 MB" in refusal("seabed: {file: bed}")


@pytest.mark.parametrize(
    "words, limit",
    [
        (["--seeds", "100001"], "the limit is 100000 runs"),
        (["water.salinity=0..1:1e-300"], "the limit is 100000 runs"),
        (["water.salinity=0..40:0.04", "water.temperature=0..40:0.04"], "the limit is 100000"),
        ([f"p{i}=1" for i in range(8)], "one word too many"),
    ],
)
def test_a_sweep_past_a_limit_runs_nothing(words, limit):
    assert limit in capped("sweep", "narrows", "--duration", 1, *words).stderr
    assert os.listdir() == []
