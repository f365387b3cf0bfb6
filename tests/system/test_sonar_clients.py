"""Imaging sonars through a real server, from Python and from libghostpool."""

import math
import os
import select
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import ghostpool
import numpy as np
import pytest
from ghostpool import Pose, Reading
from harness import BUILD, PATIENCE, eventually, run
from pytest import approx
from recordings import read_mcap, values
from sonars import AHEAD, ASIDE, DIVER, POOL, read_png, real_picture
from universe import Raw, Server, cause

HERE = Pose(0, 0, 1)
MODES = ["min", "virtual", "open"]  # in the order of gpool_fusion


@pytest.fixture
def ada(server):
    server.create(identity := server.invite("ada", "blue"), scene=POOL)
    return identity


@contextmanager
def joined(identity, **options):
    with ghostpool.connect(identity, "w", timeout=PATIENCE) as world:
        yield world, world.join(deadline=5, **options)


def fuse(robot, sonar, real, time=7, pose=HERE, **how):
    robot.fuse(pose, {}, time=time)
    return sonar.fuse(real, time=time, **how)


@contextmanager
def stopped_world(server):
    process = server.state_of("blue")["process"]
    os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(process, signal.SIGCONT)


def c_user(identity, name, mode, beams=0, bins=0, bits=8, by_range=0, deadline=10):
    words = identity, name, MODES.index(mode), deadline, beams, bins, bits, by_range
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([BUILD / "examples/sonar_user", *map(str, words)], **pipes)


def in_c(real, *words, **how):
    fused, said = c_user(*words, **how).communicate(real, timeout=60)
    return fused, said.decode().splitlines()[-1]


@pytest.mark.parametrize("mode", MODES)
def test_a_picture_is_fused_by_echo_and_shadow_alike_in_both_clients(ada, mode):
    real = real_picture()
    wide = real.astype(np.uint16) * 256 + 3
    with joined(ada, fusion=mode) as (_, robot):
        sonar = robot.sonar("fls", deadline=10)
        fused, fused_wide = (fuse(robot, sonar, each).picture for each in (real, wide))
    assert np.argmax(fused[AHEAD] > 150) == 20  # the plate
    assert fused[AHEAD, 36:].max() < 20  # and its shadow
    wall, reef = (int(distance / math.cos(math.radians(19.75)) * 10) for distance in (5, 7.05))
    assert (fused[ASIDE, wall] > 150) == (mode != "open")
    assert (fused[ASIDE, reef] > 150) == (mode == "open")
    assert (fused[DIVER, 39:43] == 210).all() == (mode != "virtual")
    if mode == "min":
        assert (fused[:40] == real[:40]).all() and (fused_wide[:40] == wide[:40]).all()
        assert (fused[:, :20] == real[:, :20]).all()
    if mode == "open":
        assert fused[ASIDE, 12 : reef - 2].max() < 20  # no floor either
    assert in_c(real.tobytes(), ada, "fls", mode) == (fused.tobytes(), "imaging fused")
    turned, _ = in_c(wide.T.tobytes(), ada, "fls", mode, bits=16, by_range=1)
    assert turned == fused_wide.T.tobytes()


# At -40, -20, 0, 20 and 40 degrees. The second hears a diver, and the fourth is blind.
REAL_RANGES = [6.527, 3, 5, math.nan, math.inf]
RANGES = {
    "min": ["6.527 r", "3.000 r", "2.050 v", "nan r", "inf r"],
    "open": ["9.203 v", "3.000 r", "2.050 v", "nan r", "9.203 v"],
    "virtual": ["6.527 v", "5.321 v", "2.050 v", "5.321 v", "6.527 v"],
}


@pytest.mark.parametrize("mode", MODES)
def test_ranges_follow_the_table_in_both_clients(ada, mode):
    with joined(ada, fusion=mode) as (_, robot):
        readings = fuse(robot, robot.sonar("swath", deadline=10), REAL_RANGES).readings
    assert [f"{r.range:.3f} {r.source[0]}" for r in readings] == RANGES[mode]
    lines, _ = in_c(np.array(REAL_RANGES).tobytes(), ada, "swath", mode)
    assert lines.decode().splitlines() == RANGES[mode]


def test_the_guard_keeps_a_near_wall_and_a_blind_beam_remembers(ada):
    with joined(ada, fusion="open", guard=5.3) as (_, robot):
        fls, swath = (robot.sonar(name, deadline=10) for name in ("fls", "swath"))
        fused = fuse(robot, fls, real_picture()).picture
        assert fused[AHEAD, 50] == 230 and fused[0, 58] < 20
        assert fuse(robot, swath, [5.2], bearings=[0.278]).readings == (Reading(5.2, "real"),)
        assert fuse(robot, swath, [1.5], bearings=[0]).readings == (Reading(1.5, "real"),)
        assert fuse(robot, swath, [math.nan], time=8, bearings=[0.01]).readings[0].invalid
        (later,) = fuse(robot, swath, [math.nan], time=9.5, bearings=[0]).readings
        assert later == Reading(approx(2.05), "virtual")


def test_a_ping_is_placed_at_its_own_time_and_may_change_its_layout(ada):
    with joined(ada) as (world, robot):
        sonar = robot.sonar(deadline=10)
        assert sonar.fuse(None, time=0).stale  # no pose yet
        robot.fuse(Pose(0, 0, 1), {}, time=0)
        robot.fuse(Pose(0.8, 0, 1), {}, time=0.8)
        sonar.submit(np.zeros((31, 400), np.uint8), time=0.505, start=1, end=5)
        while not (result := sonar.next_result()):
            select.select([world], [], [], world.timeout())
            world.process()
        assert result.picture.shape == (31, 400) and np.argmax(result.picture[15] > 0) == 54
        assert sonar.fuse(None, time=5).stale  # the pose is too old


def test_a_localized_robots_pings_use_its_corrected_pose(server):
    sides = "".join(f"      - {{name: s{i}, rpy: [0, 0, {90 * i}]}}\n" for i in range(4))
    scene = POOL.replace("    sensors:\n", "    localize: walls\n    sensors:\n" + sides)
    server.create(ada := server.invite("ada", "blue"), scene=scene.replace("10, 30, 2", "10, 6, 2"))
    with joined(ada) as (_, robot):
        sonar = robot.sonar("swath", deadline=10)
        assert fuse(robot, sonar, [math.inf] * 5, time=0).stale  # not found yet
        for step in range(40):  # it believes that it is 0.3 m ahead of where it is
            robot.fuse(Pose(0.3, 0, 1), dict(s0=5, s1=3, s2=5, s3=3), time=step / 10)
        assert sonar.fuse([math.inf] * 5, time=3.9).readings[2].range == approx(2.05, abs=0.05)


def test_past_the_deadline_the_real_data_goes_through(server, ada):
    real = real_picture()
    with joined(ada) as (_, robot):
        fls, swath = (robot.sonar(name, deadline=0.1) for name in ("fls", "swath"))
        robot.fuse(HERE, {}, time=7)
        with stopped_world(server):
            late, absent = fls.fuse(real, time=7), swath.fuse(None, time=7)
        assert late.stale and (late.picture == real).all() and fls.stale_pings == 1
        assert all(r.invalid and r.source == "stale" for r in absent.readings)
        assert eventually(lambda: fuse(robot, fls, real).picture[AHEAD, 20] > 150)
    user = c_user(ada, "fls", "min", deadline=0.1)
    assert user.stderr.readline() == b"ready\n"
    with stopped_world(server):
        assert user.communicate(real.tobytes(), timeout=60) == (real.tobytes(), b"imaging late\n")


def test_bad_pings_are_named(ada):
    assert "did you mean 'fls'" in in_c(b"", ada, "fsl", "min")[1]
    said = in_c(bytes(999), ada, "fls", "min")[1]
    assert said == "the picture has 999 bytes, but 120 beams of 100 bins of 8 bits take 12000"
    assert "2000 beams; give 1 to 1024" in in_c(b"", ada, "fls", "min", beams=2000)[1]
    with joined(ada) as (_, robot):
        fls, side = robot.sonar("fls", deadline=10), robot.sonar("side")
        for sonar, real, how, message in [
            (fls, np.zeros((4, 4)), {}, "float64"),
            (fls, real_picture(), dict(bearings=[0]), "120 beams, but 1 bearings"),
            (fls, None, dict(bearings=[-30, 30]), "give radians"),
            (fls, None, dict(start=12), "from 12 to 10.0 m"),
            (side, np.zeros((100, 2), np.uint8), {}, "100 beams and the scene's 'side' has 2"),
        ]:
            with pytest.raises(ValueError, match=message):
                sonar.fuse(real, **how)
        assert not fuse(robot, fls, real_picture()).stale
    raw = Raw(ada)
    ping = dict(sensor="fls", pose={}, layout=dict(bearings=[0], bins=9, end=5))
    assert cause(raw.ask(world="w", sonar_ping=ping)) == "NOT_JOINED"
    raw.ask(world="w", join={})
    assert len(raw.ask(world="w", sonar_ping=ping).sonar_echo.levels) == 9
    for wrong in dict(sensor="x"), dict(pose=dict(x=math.nan)), dict(layout={}), dict(guards=[1]):
        assert cause(raw.ask(world="w", sonar_ping=ping | wrong)) == "MALFORMED"


def test_a_spectator_gets_pictures_only_after_asking(server, ada):
    spectator = Raw(server.invite("sam", "blue", "spectator"))

    def peek(sensor="fls", **more):
        return spectator.ask(world="w", peek=dict(sensor=sensor, **more))

    def watched(robot, sonar, real):
        peek(sonar.name)
        fuse(robot, sonar, real)
        pictures = peek(sonar.name).pictures
        return len(pictures.thumbnails) == 3 and pictures

    with joined(ada) as (_, robot):
        fls, side = (robot.sonar(name, deadline=10) for name in ("fls", "side"))
        fuse(robot, fls, real_picture())
        assert not peek().pictures.thumbnails
        pictures = eventually(lambda: watched(robot, fls, real_picture()))
        assert not peek(serial=pictures.serial).pictures.thumbnails
        rows = eventually(lambda: watched(robot, side, np.full((2, 100), 255, np.uint8)))
    real, ghost, fused = (
        np.frombuffer(t.pixels, np.uint8).reshape(t.height, t.width, 3)[:, 160, 0]
        for t in pictures.thumbnails
    )
    plate, wall = 320 - int(2.05 * 32) - 1, 320 - int(5.1 * 32)  # 32 pixels to the metre
    assert [p[plate] > 150 for p in (real, ghost, fused)] == [False, True, True]
    assert [p[wall] > 150 for p in (real, ghost, fused)] == [True, False, False]
    assert rows.thumbnails[0].pixels[0] == 255 and rows.thumbnails[0].pixels[-1] == 0
    assert "no camera or imaging sonar 'x'" in peek("x").refusal.text


def test_a_servers_recording_gives_each_ping_again(start):
    server = Server(start, "--record")
    server.create(ada := server.invite("ada", "red"), scene=POOL)
    small, large = real_picture(), real_picture(512, 400)
    with joined(ada) as (world, robot):
        fls, swath = (robot.sonar(name, deadline=10) for name in ("fls", "swath"))
        first = fuse(robot, fls, small, time=0).picture
        fuse(robot, swath, REAL_RANGES, time=0)
        world.move("plate", (3.1, 0, 1))
        second = fuse(robot, fls, small, time=1).picture
        fuse(robot, fls, large, time=2)
    in_c(large.tobytes(), ada, "fls", "min", beams=512, bins=400)
    server.running.stop()
    (path,) = Path("state/recordings").glob("*/*.mcap")
    pings = [value["ping"] for value in values(read_mcap(path), "/a/fls/pings")]
    assert [ping["time"] for ping in pings[1:]] == [1, 2, 7]

    def again(at, *words):
        words += "--raw", "--out", "ping.png", "--overwrite"
        run("sonar", path, "--sensor", "fls", "--at", at, *words)
        return read_png("ping.png")

    assert (again(0) == first).all() and (again(1) == second).all() and second[AHEAD, 30] > 150
    assert (again(0, "--show", "real") == small).all()
    reduced = again(2, "--show", "real")
    assert (reduced >= large).all() and (reduced > 150).sum() < 1.3 * (large > 150).sum()
    assert (again(7, "--show", "real") == reduced).all()
    run("sonar", path, "--sensor", "swath", "--out", "swath.xyz")
    assert np.loadtxt("swath.xyz")[:, 0] == approx([5, 3 * math.cos(math.radians(20)), 2.05], 1e-3)


def test_a_client_that_rides_a_virtual_vehicle_gets_its_pings(server):
    scene = POOL.replace("  - name: a\n", "  - name: a\n    model: kinematic\n")
    server.create(ada := server.invite("ada", "blue"), scene=scene)
    with ghostpool.connect(ada, "w", timeout=PATIENCE) as world:
        robot = world.join("a", deadline=5)
        readings = fuse(robot, robot.sonar("swath", deadline=10), None).readings
    assert readings[2] == Reading(approx(2.05), "virtual")
    assert Raw(ada).ask(world="w", peek=dict(sensor="fls")).HasField("pictures")
