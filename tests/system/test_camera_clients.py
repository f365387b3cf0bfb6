"""Frames through the C library and the Python client, by way of a real server."""

import os
import signal
import subprocess
from pathlib import Path

import ghostpool
import numpy as np
import pytest
from cameras import FOCAL, HEIGHT, MIDDLE, WIDTH, centre_of, is_red, overlay, plate, scene, water
from ghostpool import Pose
from harness import BUILD, PATIENCE, children_of, eventually
from test_overlay import BARREL, opencv_file, sign, textured_obj
from universe import Raw, cause

HERE = Pose(0, 0, 1)
MIXED = scene(
    plate(1.5, 0.5, more="name: near, rpy: [25, 0, 30]"),
    "name: far, shape: sphere, radius: 1.5, position: [7, -1, 1]",
    more="pool: {size: [8, 8, 1.6]}\nseabed: {depth: 2.5}",
)


@pytest.fixture
def join(server, monkeypatch):
    monkeypatch.setattr(ghostpool.robot, "POSE_TIMEOUT", PATIENCE)
    worlds = []

    def join_one(text, **options):
        server.create(server.admin, scene=text)
        worlds.append(ghostpool.connect(server.admin, "w", timeout=PATIENCE))
        return worlds[-1].join(deadline=PATIENCE, **options)

    yield join_one
    for world in worlds:
        world.close()


@pytest.mark.parametrize("mode", ["min", "open"])
def test_both_clients_and_overlay_fuse_alike(join, server, mode):
    robot = join(MIXED, mode=mode)
    depth = overlay(scene(more="pool: {size: [8, 8, 1.6]}"), "--fusion", "virtual")[1]
    depth[50:70, 105:] = 1200
    depth[::7] = 0
    robot.sense(HERE, {}, time=0)
    camera = robot.camera(deadline=PATIENCE)
    for real in None, depth:
        fused, fused_depth = overlay(MIXED, "--fusion", mode, depth=real)
        frame = camera.fuse(water(), real, time=0, bgr=True, want_depth=True, labels=True)
        assert not frame.stale and (frame.image == fused).all()
        assert (frame.image == water())[~frame.virtual].all() and frame.virtual.any()
    assert (frame.depth == fused_depth).all()
    assert {t.name for t in frame.things} == (
        {"near"} if mode == "min" else {"near", "far", "seabed"}
    )

    water().tofile("real.bgr")
    (depth / 1000).astype("f4").tofile("real.depth")
    command = BUILD / "examples/camera_user", server.admin, "w", mode
    said = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout
    assert said.splitlines()[:5] == [
        "unplaced no pose 0",
        "short the picture is 160x119, but camera 'cam' takes 160x120; give a picture of that "
        "size, or rescale if this is the same view",
        "narrow the frame's rows are 5 bytes apart, but each needs 480",
        "twice 1",
        f"polled fused {frame.virtual.sum()}",
    ]
    things = [f"thing {t.name} {t.pixels} {' '.join(map(str, t.box))}" for t in frame.things]
    assert said.splitlines()[5:] == things
    assert Path("fused.bgr").read_bytes() == fused.tobytes()
    assert Path("fused.ids").read_bytes() == frame.ids.tobytes()
    metres = np.nan_to_num(np.fromfile("fused.depth", "f4"), posinf=0).reshape(depth.shape)
    assert np.abs(metres * 1000 - fused_depth).max() <= 0.51


def test_a_frame_uses_the_pose_at_its_exposure_and_a_blind_pixel_remembers_its_hit(join):
    robot = join(scene(plate(2), camera="fov: 90, latency: 0.25"))
    camera = robot.camera(deadline=PATIENCE)
    for time in 0, 0.5, 1:
        robot.sense(Pose(0, time, 1), {}, time=time)
    frame = camera.fuse(water()[..., 1], time=0.75)
    assert np.allclose(centre_of(frame.virtual), [79.5 - FOCAL * 0.5 / 2, 59.5], atol=0.5)

    shown = []
    for time, real in (2, 1.5), (3, np.nan), (4.1, np.nan), (5, np.inf), (6, -np.inf):
        robot.sense(HERE, {}, time=time - 0.25)
        frame = camera.fuse(water(), np.full((HEIGHT, WIDTH), real, "f4"), time=time)
        shown.append(frame.virtual[MIDDLE])
    assert shown == [False, False, True, True, False]
    with pytest.raises(ValueError, match="image's shape"):
        camera.fuse(water(), np.zeros((3, 3), "u2"), time=6)


def test_a_late_world_leaves_frames_real_and_a_watcher_gets_all_three(join, server):
    robot = join(scene(plate(1)))
    robot.sense(HERE, {}, time=0)
    hasty, camera = robot.camera(deadline=0.02), robot.camera(deadline=PATIENCE)
    (world,) = children_of(server.running.pid)
    os.kill(world, signal.SIGSTOP)
    frame = hasty.fuse(water(), time=0)
    os.kill(world, signal.SIGCONT)
    assert frame.stale and (frame.image == water()).all() and not frame.virtual.any()
    with pytest.raises(ghostpool.Refused, match="320x240, but camera 'cam' takes 160x120"):
        camera.fuse(water(320, 240), time=0)

    watcher = Raw(server.admin)

    def stages():
        assert is_red(camera.fuse(water(), time=0, bgr=True).image[MIDDLE])
        shown = watcher.ask(world="w", peek=dict(sensor="cam")).pictures.thumbnails
        return len(shown) == 3 and [
            np.frombuffer(s.pixels, "u1").reshape(HEIGHT, -1, 3) for s in shown
        ]

    real, ghost, fused = (picture[..., ::-1] for picture in eventually(stages))
    assert (real == water()).all() and not ghost[0].any()
    assert is_red(ghost[MIDDLE]) and is_red(fused[MIDDLE]) and (fused[0] == water()[0]).all()


def test_a_server_gets_textures_and_calibrations_and_only_the_driver_may_look(join, server):
    calibration = opencv_file("c.yml", BARREL)
    robot = join(sign(textured_obj()).replace("width: 160, height: 120, fov: 90", calibration))
    robot.sense(HERE, {}, time=0)
    camera = robot.camera(deadline=PATIENCE)
    assert camera.matrix[0] == (410, 0, 322.5)
    frame = camera.fuse(time=0, want_depth=True)
    assert frame.image[[140, 140], [220, 420]].argmax(1).tolist() == [0, 1]
    assert frame.depth[236, 322] == pytest.approx(1, abs=1e-5)
    team = server.status()["worlds"][0]["team"]
    other = Raw(server.invite("bo", team))
    assert cause(other.ask(world="w", look=dict(robot="tb", pose={}))) == "NOT_JOINED"


def test_a_virtual_vehicle_has_a_camera_that_sees_other_vehicles(server):
    camera = f"{{type: camera, {opencv_file('c.yml', BARREL)}}}"
    robots = [
        f"{{name: auv, model: kinematic, position: [0, 0, 5], sensors: [{camera}]}}",
        "{name: other, model: kinematic, size: [1, 1, 1], position: [3.5, 0, 5]}",
    ]
    server.create(server.admin, scene=f"format: 1\nrobots: [{', '.join(robots)}]")
    with ghostpool.connect(server.admin, "w", timeout=PATIENCE) as world:
        frame = world.camera("auv", deadline=PATIENCE).fuse(want_depth=True, labels=True)
        with pytest.raises(ghostpool.Refused, match="no robot"):
            world.camera("nobody")
    assert frame.depth[236, 322] == pytest.approx(3) and frame.depth[236, 10] == np.inf
    assert [thing.name for thing in frame.things] == ["pool", "other"]
    command = BUILD / "examples/camera_user", server.admin, "w", "auv"
    assert subprocess.check_output(command, text=True, timeout=60) == "3.000\n"
