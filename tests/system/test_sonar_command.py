"""`ghostpool sonar`, and the scene's keys for imaging sonars."""

import math
from pathlib import Path

import numpy as np
import pytest
from harness import run, write
from PIL import Image
from pytest import approx
from sonars import AHEAD, ASIDE, POOL, read_png, real_picture

BED = """
format: 1
seabed: {depth: 15}
obstacles: [{shape: box, size: [1, 1, 1], position: [8, 10.5, 14.5]}]
robots:
  - position: [0, 0, 10]
    sensors:
      - {name: side, type: sidescan, max: 20, dynamic_range: 90, rate: 2}
      - {name: swath, type: multibeam, beams: 70, fov: 140, beam: 0, rpy: [0, -90, 0], rate: 2}
      - {name: fls, type: imaging, beams: 64, rays: 16, max: 20, rpy: [0, -20, 0]}
"""
TRACK = "t,x,y,z,roll,pitch,yaw\n100,0,0,10,0,0,0\n110,10.05,0,10,0,0,0\n"


def sonar(scene, sensor, out, *words, **how):
    return run("sonar", write("scene.yaml", scene), "--sensor", sensor, "--out", out, *words, **how)


def read_ply(path):
    header, body = Path(path).read_bytes().split(b"end_header\n")
    lines = [line.split() for line in header.decode().splitlines()]
    assert lines[:2] == [["ply"], ["format", "binary_little_endian", "1.0"]]
    types = {"double": "<f8", "uchar": "u1"}
    points = np.frombuffer(body, [(w[2], types[w[1]]) for w in lines if w[0] == "property"])
    assert ["element", "vertex", str(len(points))] in lines
    return points


def test_a_fan_has_ahead_up_and_starboard_to_the_right():
    scene = POOL.replace("2.1, 0, 1", "4.1, 1.5, 1")
    assert "10 m of range" in sonar(scene, "fls", "fan.png", "--size", 400).stderr
    picture = read_png("fan.png")
    rows, columns = np.nonzero(picture[:, :, 0] > 200)
    assert picture.shape[0] == 400 and picture.shape[1] == approx(400, abs=1)
    assert ((400 - rows.mean()) / 40, (columns.mean() - 200) / 40) == approx((4.1, 1.5), abs=0.1)


def test_a_waterfall_has_a_row_for_each_ping_with_the_newest_on_top():
    sonar(BED, "side", "side.png", write("track.csv", TRACK), "--size", 400)
    picture = read_png("side.png")[:, :, 0]
    assert picture.shape == (21, 400) and (picture[10:] == picture[10:, ::-1]).all()
    assert picture[:, 151:249].max() == 0  # 5 m of water on each side
    rows, columns = np.nonzero(picture[:, 255:] == 0)
    assert set(rows) == {20 - 15, 20 - 16}  # at x = 7.54 and 8.04
    assert (columns.max() + 56) / 10 == approx(math.hypot(13.75, 5), abs=0.1)
    sonar(BED, "side", "part.png", "track.csv", "--size", 400, "--from", 7, "--to", 9)
    assert (read_png("part.png")[:, :, 0] == picture[2:7]).all()
    assert (
        "red is 14.00 m deep and blue 15.00 m" in sonar(BED, "swath", "d.png", "track.csv").stderr
    )


def test_a_waterfall_follows_a_recorded_track():
    run("fuse", write("scene.yaml", BED), write("track.csv", TRACK), "--record", "run.mcap")
    run("sonar", "run.mcap", "--sensor", "side", "--out", "recorded.png")
    sonar(BED, "side", "direct.png", "track.csv")
    assert (read_png("recorded.png") == read_png("direct.png")).all()


def test_point_clouds_lie_on_the_bed_and_the_block():
    for out in "bed.ply", "bed.xyz":
        sonar(BED, "swath", out, write("track.csv", TRACK))
    points = read_ply("bed.ply")
    assert len(points) == 21 * 70 and points["virtual"].all()
    columns = np.stack([points[name] for name in ("x", "y", "z", "intensity")], axis=1)
    assert np.loadtxt("bed.xyz") == approx(columns, abs=1e-4)
    raised = points[points["z"] < 14.999]
    assert len(raised) > 3 and (abs(raised["x"] - 8) <= 0.5).all()
    assert (abs(raised["y"] - 10.5) < 0.501).all() and points["z"].max() == approx(15)
    sonar(BED, "fls", "fls.ply")
    assert np.median(read_ply("fls.ply")["z"]) == approx(15, abs=1e-4)


def test_points_are_in_the_scenes_frame():
    scene = """
format: 1
frame: enu
obstacles: [{shape: box, size: [9, 1, 9], position: [0, 3.5, -5]}]
robots: [{position: [0, 0, -5], rpy: [0, 0, 90],
          sensors: [{name: p, type: profiler, beams: 2, fov: 90, beam: 0}]}]
"""
    sonar(scene, "p", "wall.xyz")
    aside = 3 * math.tan(math.radians(22.5))
    expected = np.array([[-aside, 3, -5], [aside, 3, -5]])
    assert np.loadtxt("wall.xyz")[:, :3] == approx(expected, abs=1e-3)


def test_a_real_still_is_fused():
    Image.fromarray(real := real_picture()).save("real.png")
    sonar(POOL, "fls", "fused.png", "--real", "real.png", "--raw")
    fused = read_png("fused.png")
    assert (fused[ASIDE] == real[ASIDE]).all() and fused[AHEAD, 20] > 150 > fused[AHEAD, 50]


def test_bad_input_is_named_and_nothing_is_lost():
    Image.fromarray(real_picture().T).save("turned.png")
    Path("cut.png").write_bytes(Path("turned.png").read_bytes()[:200])
    write("track.csv", TRACK)
    write("bad.csv", TRACK + "111,ten,0,10,0,0,0\n")
    write("nanoseconds.csv", TRACK.replace("110", "11e10"))
    write("kept.ply", "precious")
    for sensor, out, words, message in [
        ("fls", "a.png", ["--real", "turned.png"], "is 120 by 100; 'fls' needs 100 by 120"),
        ("fls", "a.png", ["--real", "cut.png"], "cut.png: "),
        ("fls", "a.jpg", [], "end it with .png, .ply or .xyz"),
        ("fsl", "a.png", [], "did you mean 'fls'"),
        ("side", "a.png", [], "give a track"),
        ("swath", "a.png", ["--raw"], "gives ranges"),
        ("fls", "a.png", ["--show", "real"], "no real ping"),
        ("fls", "a.png", ["track.csv", "--at", 11], "the track lasts 10 s"),
        ("side", "a.png", ["nanoseconds.csv"], "give its times in seconds"),
        ("swath", "kept.ply", [], "already exists"),
        ("swath", "kept.ply", ["bad.csv", "--overwrite"], "bad.csv:4:5: "),
    ]:
        assert message in sonar(POOL, sensor, out, *words, status=2).stderr
    assert Path("kept.ply").read_text() == "precious"
    assert not [*Path().glob("a.*"), *Path().glob("*.part")]


@pytest.mark.parametrize(
    "keys, message",
    [
        ("type: imaging, preset: oculus-m750", "did you mean 'oculus-m750d'"),
        ("type: imaging, preset: omniscan-450", "write 'type: sidescan'"),
        ("type: multibeam, bins: 9", "bins"),
        ("type: imaging, beams: 5000", "1024"),
        ("type: sidescan, min: 9, max: 5", "'max' must be the greater"),
    ],
)
def test_a_wrong_key_is_named_at_its_place(keys, message):
    scene = write("scene.yaml", f"format: 1\nrobots:\n  - sensors: [{{{keys}}}]")
    said = run("check", scene, status=2).stderr
    assert said.startswith("scene.yaml:3:") and message in said


def test_a_preset_sets_the_layout_and_keys_replace_it():
    scene = "format: 1\nrobots: [{sensors: [{name: s, type: imaging, preset: oculus-m750d-hf%s}]}]"
    assert "40 m of range" in sonar(scene % "", "s", "fan.png").stderr
    height, width, _ = read_png("fan.png").shape
    assert width / height == approx(2 * math.sin(math.radians(40)), abs=0.01)
    sonar(scene % ", bins: 77", "s", "raw.png", "--raw")
    assert read_png("raw.png").shape == (512, 77)


def test_a_virtual_vehicles_trace_is_a_track():
    scene = """
format: 1
seabed: {depth: 15}
robots:
  - name: auv
    model: remus100
    position: [0, 0, 10]
    commands: [{at: 0, set: {rpm: 1200}}]
    sensors: [{name: down, type: multibeam, beams: 3, fov: 30, beam: 0, rpy: [0, -90, 0]}]
  - {name: other, model: kinematic, position: [0, 500, 5]}
"""
    run("run", write("scene.yaml", scene), "--duration", 3, "--fast", "--trace", "trace.csv")
    sonar(scene, "down", "bed.xyz", "trace.csv", "--robot", "auv")
    x, y, z, _ = np.loadtxt("bed.xyz").T
    assert len(z) >= 90 and z == approx(15, abs=1e-3) and x.max() > 0.3 and abs(y).max() < 3
