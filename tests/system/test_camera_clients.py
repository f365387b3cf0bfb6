"""Frames through the C library and the Python client, by way of a real server."""

import os
import signal
import subprocess
from pathlib import Path
from types import SimpleNamespace

import ghostpool
import numpy as np
import pytest
from cameras import FOCAL, HEIGHT, MIDDLE, WIDTH, centre_of, is_red, overlay, plate, scene, water
from ghostpool import Pose
from ghostpool.camera_pixels import DepthMemory, read_ghost
from ghostpool.vision_pb2 import Look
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
    robot = join(MIXED, fusion=mode)
    depth = overlay(scene(more="pool: {size: [8, 8, 1.6]}"), "--fusion", "virtual")[1]
    depth[50:70, 105:] = 1200
    depth[::7] = 0
    robot.fuse(HERE, {}, time=0)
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
    recalled = camera.fuse(water(), time=0, bgr=True).image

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
    assert Path("recalled.bgr").read_bytes() == recalled.tobytes()
    assert not any(Path("unplaced.bgr").read_bytes()), "a stale frame is never the last one again"


@pytest.mark.parametrize("mode", ["min", "open"])
def test_a_diver_stays_in_frames_that_come_between_depth_images(join, mode):
    robot = join(scene(plate(2, side=1), more="pool: {size: [8, 20, 9]}"), fusion=mode)
    camera = robot.camera(deadline=PATIENCE)
    depth = np.full((HEIGHT, WIDTH), 4000, "u2")
    depth[:, :80] = 1500
    shown = []
    for time, real in (0, depth), (0.1, None), (2.5, None):
        robot.fuse(HERE, {}, time=time)
        shown.append(camera.fuse(water(), real, time=time).virtual[60, [70, 90, 150]].tolist())
    wall = mode == "open"
    assert shown == [[False, True, wall], [False, True, wall], [True, True, wall]]


def test_a_range_request_overtakes_the_heavy_ones_before_it(join):
    big = scene(plate(1), camera="width: 1600, height: 1200", more="pool: {size: [8, 8, 3]}")
    robot = join(big.replace("sensors: [", "sensors: [{name: fore}, "))
    robot.fuse(HERE, {}, time=0)
    cameras = [robot.camera(deadline=PATIENCE) for _ in range(3)]
    for camera in cameras:
        camera.submit(time=0)
    assert robot.fuse(HERE, {"fore": 3}, time=0)["fore"].range == pytest.approx(1)
    assert cameras[-1].next_result() is None


def test_packed_tiles_are_the_same_in_under_half_the_bytes(server):
    auv = "{name: auv, model: kinematic, position: [0, 0, 2], sensors: [{type: camera}]}"
    server.create(server.admin, scene=f"format: 1\nseabed: {{depth: 4}}\nrobots: [{auv}]")
    look = dict(robot="auv", width=640, height=480, fusion="FUSION_OPEN", wants_depth=True)
    raw, asked = Raw(server.admin), Look(**look, pose=dict(z=2), wants_things=True)
    plain = raw.ask(world="w", look=asked).seen
    asked.takes_packed = True
    packed = raw.ask(world="w", look=asked).seen
    assert plain.colours and not packed.colours and packed.ByteSize() < plain.ByteSize() / 2
    one, other = read_ghost(plain, asked), read_ghost(packed, asked)
    for part in "colours", "depths", "marks":
        assert (getattr(one, part) == getattr(other, part)).all()
    packed.packed_depths = packed.packed_depths[:-8]
    assert read_ghost(packed, asked) is None


def test_a_watcher_sees_what_a_virtual_vehicles_camera_and_sonars_do(server):
    sensors = "{name: fls, type: imaging, max: 4}, {name: side, type: sidescan}, {type: ctd}, "
    text = scene(plate(1), robot="position: [0, 0, 1], model: kinematic", more="seabed: {depth: 9}")
    server.create(server.admin, scene=text.replace("sensors: [", "sensors: [" + sensors))
    watcher = Raw(server.admin)

    def peek(sensor):
        (shown,) = watcher.ask(world="w", peek=dict(sensor=sensor)).pictures.thumbnails
        return np.frombuffer(shown.pixels, "u1").reshape(shown.height, shown.width, 3)

    assert is_red(peek("cam")[..., ::-1]).sum() == pytest.approx(32 * 32, abs=70)
    fan = peek("fls").sum(2)
    assert 1 - fan[:, 160].argmax() / len(fan) == pytest.approx(1 / 4, abs=0.03)
    assert peek("side")[0].any() and eventually(lambda: peek("side")[1].any())
    assert "no camera or" in watcher.ask(world="w", peek=dict(sensor="ctd")).refusal.text


def test_a_frame_uses_the_pose_at_its_exposure_and_a_blind_pixel_remembers_its_hit(join):
    robot = join(scene(plate(2), camera="fov: 90, latency: 0.25"))
    camera = robot.camera(deadline=PATIENCE)
    for time in 0, 0.5, 1:
        robot.fuse(Pose(0, time, 1), {}, time=time)
    frame = camera.fuse(water()[..., 1], time=0.75)
    assert np.allclose(centre_of(frame.virtual), [79.5 - FOCAL * 0.5 / 2, 59.5], atol=0.5)

    shown = []
    for time, real in (2, 1.5), (3, np.nan), (4.1, np.nan), (5, np.inf), (6, -np.inf):
        robot.fuse(HERE, {}, time=time - 0.25)
        frame = camera.fuse(water(), np.full((HEIGHT, WIDTH), real, "f4"), time=time)
        shown.append(frame.virtual[MIDDLE])
    assert shown == [False, False, True, True, False]
    with pytest.raises(ValueError, match="image's shape"):
        camera.fuse(water(), np.zeros((3, 3), "u2"), time=6)


def test_one_damaged_time_does_not_age_a_pixels_hit():
    memory, recent = DepthMemory(), []
    for time, real in (100, 1.5), (0, np.nan), (101.9, np.nan), (102.1, np.nan):
        memory.note(SimpleNamespace(real=np.array([real]), virtual=np.zeros(1)), time)
        recent += list(memory.recent())
    assert recent == [1.5, 1.5, 1.5, np.inf]


def test_a_late_world_leaves_frames_real_and_a_watcher_gets_all_three(join, server):
    robot = join(scene(plate(1)))
    robot.fuse(HERE, {}, time=0)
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
    robot.fuse(HERE, {}, time=0)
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


def test_a_picture_that_would_break_the_connection_is_refused(server):
    robot = "position: [0, 0, 1], model: kinematic"
    buried = "shape: sphere, radius: 1, position: [9, 0, 5]"  # which is quick to render
    server.create(server.admin, scene=scene(buried, camera="fov: 90", robot=robot))
    look = Look(robot="tb", pose=dict(x=9, z=5), width=3000, height=2400)
    look.wants_depth = look.wants_things = True
    assert "too large to send" in Raw(server.admin).ask(world="w", look=look).refusal.text
