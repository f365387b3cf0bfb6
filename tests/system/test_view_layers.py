"""Vehicles, the sea, pictures and messages in the viewer."""

import math
import os
import subprocess
from pathlib import Path

import desktop as screen
import numpy as np
import pytest
from desktop import box_round, magenta, painted, pixels_of
from harness import PATIENCE, eventually, run, write
from universe import Raw

import ghostpool

pytestmark = pytest.mark.usefixtures("viewer_is_built")

PLAN = ("--camera", "plan", "--no-panels")
MESSAGE = (0xE4, 0x9C, 0xC4)
TUG = """
format: 1
robots:
  - {name: buoy, model: kinematic, position: [0, -30, 0]}
  - {name: tug, model: kinematic, size: [1, 0.5, 0.5], position: [0, 0, 5]}
"""


def picture(*words):
    words = (*words, "--size", "800x500", "--screenshot", "shot.png")
    run("view", *words, env=screen.without_display())
    return pixels_of("shot.png")


def yellow(pixels):
    red, green, blue = pixels.transpose(2, 0, 1)
    return (red > 110) & (green > 0.78 * red) & (green < 0.92 * red) & (blue < 0.45 * red)


def test_a_member_flies_a_vehicle_by_keys_and_by_controller(desktop, server, start):
    shim = Path(__file__).with_name("virtual_pad.c")
    command = ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", shim, "-o", "pad.so", "-lSDL2"]
    subprocess.run(command, check=True)
    desktop.environment["LD_PRELOAD"] = os.path.abspath("pad.so")
    desktop.environment["ASAN_OPTIONS"] += ":verify_asan_link_order=0"
    server.create(ann := server.invite("ann", "red"), scene=TUG)
    viewer = desktop.view(start, "--as", ann, "--world", "w", "--no-panels")
    observer = Raw(ann)

    def tug():
        (report,) = observer.ask(world="w", drive=dict(observe=["tug"])).driven.vehicles
        pose = report.pose
        return dict(speed=report.velocity[0], x=pose.x, z=pose.z, turn=pose.qz)

    desktop.do("key", "Tab", "key", "Return")
    viewer.wait_for("flying tug")
    desktop.do("keydown", "w", "keydown", "d", "keydown", "q")
    eventually(lambda: (now := tug())["x"] > 0.05 and now["turn"] > 0.05 and now["z"] > 5.05)
    desktop.do("keyup", "w", "keyup", "d", "keyup", "q")
    eventually(lambda: tug()["speed"] == 0)
    desktop.do("key", "Return")
    viewer.wait_for("gave tug back")

    write("pad", "0 0 0 0")
    viewer.wait_for("found a game controller")
    before = tug()
    write("pad", "1 1 -1 -1")
    viewer.wait_for("flying tug", 2)
    eventually(lambda: (now := tug())["speed"] < 0 and now["turn"] < before["turn"] - 0.05)
    eventually(lambda: tug()["z"] < before["z"] - 0.05)
    os.remove("pad")
    viewer.wait_for("unplugged")
    eventually(lambda: tug()["speed"] == 0)
    viewer.stop()

    viewer = desktop.view(start, "--as", server.invite("eve", "red", "spectator"), "--world", "w")
    desktop.do("key", "Return")
    viewer.wait_for("a spectator can only look")


def test_a_recording_with_another_step_shows_vehicles_and_movers_where_they_were():
    # Both go north at 1 m/s, and the vehicle starts 4 m ahead.
    scene = """
    format: 1
    obstacles:
      - {shape: sphere, radius: 1, speed: 1, waypoints: [[0, 0, 1], [20, 0, 1]],
         colour: [255, 0, 255]}
    robots: [{name: v, model: kinematic, size: [3, 1, 1], position: [4, 3, 1],
              speed: 1, waypoints: [[20, 3, 1]]}]
    """
    words = ("--duration", 10, "--fast", "--step", 0.1, "--record", "run.mcap")
    run("run", write("scene.yaml", scene), *words)
    pixels = picture("run.mcap", "--at", 8, *PLAN)
    x, y, width = box_round(magenta(pixels))
    metre = width / 2
    row = yellow(pixels)[round(y + 3.35 * metre)].nonzero()[0]
    assert (row.min() - x, row.max() - x) == pytest.approx((2.5 * metre, 5.5 * metre), abs=6)


def test_a_shoal_in_the_seabed_is_where_the_scene_puts_it():
    # Only land is green: a Gaussian island, 30 m north of the ball.
    scene = """
    format: 1
    seabed: {depth: 10, size: [400, 400], cell: 0.5,
             bumps: [{position: [30, 0], radius: 8, height: 20}]}
    obstacles:
      - {shape: sphere, radius: 5, position: [0, 0, 0], colour: [255, 0, 255]}
      - {shape: sphere, radius: 1, position: [60, 0, 0]}
    """
    pixels = picture(write("scene.yaml", scene), *PLAN)
    x, y, width = box_round(magenta(pixels))
    red, green, blue = pixels.transpose(2, 0, 1)
    land = box_round((green > red + 4) & (red > 1.35 * blue))
    assert land[:2] == pytest.approx((x + 3 * width, y), abs=8)


def test_a_packet_is_shown_on_its_way_and_then_its_loss():
    # Sound takes 1 s over the 1,500 m, and the modem reaches only 1,200 m.
    scene = """
    format: 1
    robots:
      - name: a
        model: kinematic
        position: [0, 0, 10]
        sensors: &modem [{name: m, type: modem, bitrate: 1000, range: 1200}]
        commands: [{at: 1, send: {to: b, text: hello}}]
      - {name: b, model: kinematic, position: [1500, 0, 10], sensors: *modem}
    """
    run("run", write("scene.yaml", scene), "--duration", 4, "--fast", "--record", "run.mcap")
    pixels = picture("run.mcap", "--at", 1.52, *PLAN)[40:-50]
    hulls = painted(pixels, (0xF7, 0xD1, 0x54))
    level = hulls.sum(axis=1).argmax()
    a, b = hulls[level].nonzero()[0][[0, -1]]
    front = painted(pixels, MESSAGE)[level - 2 : level + 3].nonzero()[1].max()
    assert (front - a) / (b - a) == pytest.approx(0.5, abs=0.03)
    assert not painted(pixels, screen.CAUTION).any()
    assert painted(picture("run.mcap", "--at", 3.5), screen.CAUTION).any()


def test_a_vehicle_s_camera_is_shown_when_its_scene_runs_alone():
    scene = """
    format: 1
    obstacles: [{shape: box, size: [0.1, 9, 9], position: [%d, 0, 1], colour: [255, 0, 255]}]
    robots: [{name: v, model: kinematic, position: [0, 0, 1], sensors: [{name: c, type: camera}]}]
    """
    panel = np.s_[150:280, -280:-30]
    assert magenta(picture(write("ahead.yaml", scene % 1))[panel]).mean() > 0.7
    assert not magenta(picture(write("astern.yaml", scene % -1))[panel]).any()


def test_a_sonar_s_three_pictures_are_shown(desktop, server, start):
    scene = """
    format: 1
    obstacles: [{shape: box, size: [0.2, 4, 4], position: [5, 0, 2]}]
    robots: [{name: r, sensors: [{name: s, type: imaging, fov: 90, beams: 60, bins: 80, max: 10}]}]
    """
    server.create(ann := server.invite("ann", "red"), scene=scene)
    desktop.view(start, "--as", ann, "--world", "w")
    pose, real = ghostpool.Pose(0, 0, 2), np.zeros((60, 80), np.uint8)

    def bright():
        return (desktop.pixels()[70:330, -300:-20, 0] > 200).sum()

    with ghostpool.connect(ann, "w", timeout=PATIENCE) as world:
        robot = world.join(deadline=5)
        sonar = robot.sonar("s", deadline=10)
        times = iter(range(1, 10**6))

        def after_a_ping():
            robot.fuse(pose, {}, time=(time := next(times)))
            sonar.fuse(real, time=time)
            return bright()

        assert bright() < 1500
        real[:] = 255
        # A quarter of a disc, in the real picture and in the fused one.
        eventually(lambda: after_a_ping() > math.pi / 4 * 120**2)


def test_a_border_is_drawn_where_it_was_put(server):
    balls = "".join(
        f"  - {{shape: sphere, radius: 1, position: [{x}, 0, 1], colour: [255, 0, 255]}}\n"
        for x in (-10, 10)
    )
    ann = server.invite("ann", "red")
    server.create(ann, "south", f"format: 1\nobstacles:\n{balls}")
    server.create(ann, "north", "format: 1")
    server.world(ann, "link", "south", "north", "--north", 5)
    pixels = picture("--as", ann, "--world", "south", *PLAN)
    violet = np.abs(pixels.astype(int) - (0x9A, 0x7B, 0xFF)).max(axis=2) < 12
    rows, columns = np.nonzero(violet)
    ball_columns = np.nonzero(magenta(pixels))[1]
    south, north = ball_columns.min(), ball_columns.max()  # 11 m either way; north is to the right
    assert np.ptp(rows) > 300
    assert (columns.mean() - south) / (north - south) == pytest.approx(16 / 22, abs=0.02)
