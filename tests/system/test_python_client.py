"""The Python client, against the real server."""

import math
import os
import select
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import ghostpool
import pytest
import zmq
from ghostpool import Cause, Pose, Reading, fusion, sense_pb2
from ghostpool.localize import Placing
from harness import BALL_SCENE, PATIENCE, ROOT, eventually, free_port, run, table, write
from pytest import approx
from universe import BALL_WORLD, EMPTY_SCENE, keys_of

VECTORS = table((ROOT / "tests/synth/fusion_vectors.csv").read_text())
HERE = Pose(0, 0, 1)  # 2.5 m from the ball's surface
CLEAR = {"fore": math.inf}
BUOY = {"name": "buoy", "shape": "sphere", "radius": 0.5, "position": [4, 0, 1]}


@pytest.fixture
def enter(server, ada):
    """Connects to the world "w", which it first makes if given a scene."""
    with ExitStack() as stack:

        def connect(scene=None, identity=ada):
            if scene:
                server.create(ada, "w", scene)
            return stack.enter_context(ghostpool.connect(identity, "w", timeout=PATIENCE))

        yield connect


def join(world, name="a", **options):
    """The deadline is long, so that a busy machine changes nothing."""
    return world.join(name, **{"deadline": 5, **options})


def virtual(distance):
    return Reading(approx(distance), "virtual")


def fused(robot, pose=HERE):
    return eventually(lambda: not (result := robot.fuse(pose, CLEAR)).stale and result)


def first(subscription, condition):
    return eventually(lambda: condition(snapshot := subscription.wait()) and snapshot)


def refusal(call, *words, **options):
    with pytest.raises(ghostpool.Refused) as caught:
        call(*words, **options)
    assert caught.value.text in str(caught.value)
    return caught.value.cause


def check_vector(reading, row):
    assert reading.range == approx(float(row["fused"]), nan_ok=True)
    assert reading.source == row["source"]


@pytest.mark.parametrize("row", VECTORS, ids=lambda row: row["case"])
def test_the_rules_match_the_vectors(row):
    names = "real", "ghost", "pool", "recent_hit"
    numbers = [float(row[name].replace("none", "inf")) for name in names]
    wall = (float(row["wall_near"]), float(row["wall_far"])) if row["wall_far"] else None
    evidence = fusion.Evidence(*numbers, guard=float(row["guard"] or "inf"), wall=wall)
    check_vector(fusion.fuse(row["mode"], evidence), row)


@pytest.mark.parametrize("row", VECTORS, ids=lambda row: row["case"])
def test_a_world_built_from_each_vector(enter, row):
    ghost, pool = float(row["ghost"]), float(row["pool"].replace("none", "inf"))
    if pool < ghost < math.inf and row["source"] == "virtual" and row["mode"] != "open":
        pool = math.inf  # a world's pool would hide this ghost
    if row["wall_far"] == "0":
        pool = math.inf  # only a world with no wall gives no stretch
    scene = "format: 1\n"
    if math.isfinite(pool):
        scene += f"pool: {{size: [{2 * pool}, 4, 3]}}\n"
    if not math.isinf(ghost):
        centre = 1.5 if math.isnan(ghost) else ghost + 0.5
        scene += f"obstacles: [{{shape: sphere, radius: 0.5, position: [{centre}, 0, 1]}}]\n"
    noise = f"{{dropout: {int(math.isnan(ghost))}}}"
    scene += f"robots: [{{name: a, sensors: [{{name: fore, max: 20, noise: {noise}}}]}}]"
    robot = join(enter(scene), fusion=row["mode"], guard=float(row["guard"] or 1))
    robot.fuse(HERE, {"fore": float(row["recent_hit"])}, time=0)
    check_vector(robot.fuse(HERE, {"fore": float(row["real"])}, time=1)["fore"], row)


def test_real_numbers_become_readings(enter):
    robot = join(enter(EMPTY_SCENE))
    zero, negative, far, close = (
        robot.fuse(HERE, {"fore": number})["fore"] for number in (0, -1, 20, -math.inf)
    )
    assert zero.invalid and negative.invalid and far.clear
    assert close.hit and close.range == 0.05
    with pytest.raises(ValueError, match="aft"):
        robot.fuse(HERE, {"aft": 1})


def test_a_real_hit_is_remembered_for_two_seconds(enter):
    robot = join(enter(BALL_WORLD))
    robot.fuse(HERE, {"fore": 1}, time=10)
    assert robot.fuse(HERE, {"fore": math.nan}, time=11.9)["fore"].invalid
    assert robot.fuse(HERE, {"fore": math.nan}, time=12.1)["fore"] == virtual(2.5)


def test_the_scene_cannot_choose_the_mode(enter):
    world = enter(BALL_SCENE.replace("name: tb", "name: a, fusion: virtual"))
    with pytest.raises(ValueError, match="fusion"):
        join(world, fusion="max")
    assert join(world).fuse(HERE, {"fore": 1})["fore"] == Reading(1, "real")


def test_a_bad_or_old_pose_gives_stale_readings(enter):
    robot = join(enter(BALL_WORLD))
    for pose, age in (Pose(math.nan), 0), (Pose(2e6), 0), (HERE, 1.5):
        result = robot.fuse(pose, {"fore": 7}, time=10, pose_time=10 - age)
        assert result.stale and result["fore"] == Reading(7, "stale")
    assert robot.fuse(HERE, {"fore": 7}, time=10)["fore"] == virtual(2.5)


def test_a_stale_clear_is_invalid_only_in_virtual_mode(enter):
    bench, swimmer = join(enter(BALL_WORLD), fusion="virtual"), join(enter(), "b", fusion="open")
    reading = bench.fuse(Pose(math.nan), CLEAR)["fore"]
    assert reading.invalid and reading.source == "stale"
    assert bench.fuse(Pose(math.nan), {"fore": 7})["fore"] == Reading(7, "stale")
    assert swimmer.fuse(Pose(math.nan), CLEAR)["fore"] == Reading(math.inf, "stale")


@pytest.mark.parametrize(
    "between, gap, swept",
    [(Pose(math.nan), 1.1, False), (Pose(math.nan), 1, True), (None, 5, True)],
    ids=["long", "short", "only slow"],
)
def test_no_sweep_across_a_second_of_unusable_poses(enter, between, gap, swept):
    robot = join(enter(BALL_WORLD))
    robot.fuse(HERE, {}, time=0)
    if between:
        robot.fuse(between, {}, time=0.9)
    assert robot.fuse(Pose(6, 0, 1), {}, time=gap).in_contact is swept
    assert robot.fuse(HERE, {}, time=10).contacts == ("ball",)


def test_a_sensor_with_latency_reads_from_where_it_was(enter):
    sensors = "[{name: fore}, {name: slow, latency: 0.25}]"
    wall = "{shape: box, size: [1, 40, 1], position: [5.5, 0, 1]}"
    robot = join(
        enter(f"format: 1\nobstacles: [{wall}]\nrobots: [{{name: a, sensors: {sensors}}}]")
    )
    robot.fuse(HERE, {}, time=0)
    result = robot.fuse(Pose.from_rpy(1, 0, 1, yaw=0.8), {"slow": 99, "fore": 99}, time=1)
    assert result["fore"] == virtual(4 / math.cos(0.8))
    assert result["slow"] == virtual(4.25 / math.cos(0.6))


def test_a_contact_is_told_unless_the_robot_jumped(enter):
    robot = join(enter(BALL_WORLD))
    assert robot.fuse(HERE, {}).clearance == approx(2)
    assert not robot.fuse(Pose(6, 0, 1), {}, jumped=True).in_contact
    result = robot.fuse(HERE, {})
    assert result.in_contact and result.contacts == ("ball",)


def test_a_late_world_gives_stale_readings_but_its_contacts_are_kept(server, enter):
    robot = join(enter(BALL_WORLD), deadline=0.3)
    fused(robot)
    process = server.state_of("blue")["process"]
    os.kill(process, signal.SIGSTOP)
    try:
        late = robot.fuse(Pose(6, 0, 1), {"fore": 7})
    finally:
        os.kill(process, signal.SIGCONT)
    assert late.stale and late["fore"] == Reading(7, "stale")
    assert eventually(lambda: robot.fuse(Pose(6, 0, 1), {}).contacts) == ("ball",)


def test_the_pollable_form_keeps_order_and_needs_no_thread(enter):
    world = enter(BALL_WORLD)
    threads = threading.active_count()
    robot = join(world)
    tickets = [robot.submit(Pose(x, 0, 1), {"fore": 7}) for x in (0, math.nan, 1)]
    results = []
    while len(results) < 3:
        select.select([world], [], [], world.timeout())
        world.process()
        results += iter(robot.next_result, None)
    assert [result.ticket for result in results] == tickets
    assert [r["fore"] for r in results] == [virtual(2.5), Reading(7, "stale"), virtual(1.5)]
    assert threading.active_count() == threads


@pytest.mark.parametrize(
    "scene, last",
    [
        (BALL_SCENE, "x 1.75: 0.75 m, virtual"),
        (BALL_SCENE.replace("[3, 0, 1]", "[9, 0, 1]"), "x 4.25: 0.75 m, real"),
    ],
    ids=["ball", "wall"],
)
def test_the_example(server, ada, scene, last):
    server.create(ada, "w", scene)
    example = ROOT / "tools/examples/swim.py"
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "tools/python")}
    command = [sys.executable, example, ada, "w"]
    output = subprocess.check_output(command, env=environment, text=True, timeout=60)
    assert output.splitlines()[-1] == last
    assert len(example.read_text().splitlines()) < 40


def test_edits_show_in_the_next_reading(enter):
    world = enter(EMPTY_SCENE)
    robot = join(world)

    def fore():
        return robot.fuse(HERE, CLEAR)["fore"]

    assert world.add(BUOY) == "buoy"
    assert fore() == virtual(3.5)
    name = world.add("{shape: box, size: [1, 2, 1], position: [3, 0, 1]}")
    assert fore() == virtual(2.5)
    world.move(name, Pose.from_rpy(3, 0, 1, yaw=math.pi / 2))
    assert fore() == virtual(2)
    world.move(name, (4, 0, 1))
    assert fore() == virtual(3)
    world.remove(name)
    assert fore() == virtual(3.5)
    assert refusal(world.move, "buoy", (1.25, 0, 1)) is Cause.UNSAFE
    world.move("buoy", (1.25, 0, 1), force=True)
    assert fore() == virtual(0.75)
    world.reset()
    assert fore().clear
    assert refusal(world.remove, "buoy") is Cause.BAD_INPUT
    assert refusal(world.add, {"shape": "teapot"}) is Cause.BAD_INPUT


def test_a_spectator_sees_everything_and_changes_nothing(server, enter):
    world = enter(BALL_WORLD)
    seat = enter(identity=server.invite("sam", "blue", "spectator"))
    assert refusal(seat.join, "a") is refusal(seat.add, BUOY) is Cause.FORBIDDEN
    watching = seat.subscribe(0.02)
    for _ in range(40):  # more than one request is good for
        ball = watching.wait().obstacles["ball"]
        assert (ball.shape, ball.pose, ball.size) == ("sphere", Pose(3, 0, 1), (1, 1, 1))
    world.add(BUOY)
    added = first(watching, lambda snapshot: snapshot.events)
    assert [(event.kind, event.subject) for event in added.events] == [("add", "buoy")]
    assert set(added.obstacles) == {"ball", "buoy"}
    join(world).fuse(Pose(0, 2, 1), {})
    world.pause()
    ghost = first(watching, lambda snapshot: snapshot.paused).ghosts["a"]
    assert ghost.pose == Pose(0, 2, 1) and ghost.driver.startswith("blue/")
    world.resume()
    first(watching, lambda snapshot: not snapshot.paused)


def test_snapshots_show_a_mover_where_it_is_now(enter):
    fish = "{name: fish, shape: sphere, radius: 0.2, waypoints: [[0, 0, 1], [900, 0, 1]], speed: 2}"
    watching = enter(f"format: 1\nobstacles: [{fish}]").subscribe(0.05)
    for _, snapshot in zip(range(20), watching):
        assert snapshot.obstacles["fish"].pose.position == approx((2 * snapshot.time, 0, 1))
    assert snapshot.time > 0


def test_one_agent_drives_a_robot(server, enter):
    older = join(enter(BALL_WORLD))
    bob = enter(identity=server.invite("bob", "blue"))
    assert refusal(bob.join, "a") is Cause.BUSY
    world = enter()
    newer = join(world)
    eventually(lambda: older.fuse(HERE, CLEAR).stale and older.problem.cause is Cause.BUSY)
    assert newer.fuse(HERE, CLEAR)["fore"] == virtual(2.5)
    world.close()
    assert join(bob).fuse(HERE, CLEAR)["fore"] == virtual(2.5)


def test_heartbeats_keep_an_idle_robot_and_a_forgotten_one_rejoins(enter):
    world = enter(BALL_WORLD)
    kept, forgotten = join(world), join(enter(), "b")
    world.sleep(6.5)
    assert kept.fuse(HERE, CLEAR)["fore"] == virtual(2.5)
    assert fused(forgotten, Pose(0, 5, 1))["fore"].clear


def test_it_resumes_after_the_server_is_killed(server, enter):
    world = enter(EMPTY_SCENE)
    robot, watching, descriptor = join(world), world.subscribe(), world.fileno()
    world.add(BUOY)
    assert robot.fuse(HERE, CLEAR)["fore"] == virtual(3.5)
    server.running.stop(signal.SIGKILL)
    limit = time.monotonic() + 3  # long enough for a new socket
    while time.monotonic() < limit:
        assert robot.fuse(Pose(4, 0, 1), {"fore": 7})["fore"] == Reading(7, "stale")
        world.sleep(0.05)
    assert not robot.joined and isinstance(robot.problem, ghostpool.Timeout)
    server.restart()
    # Neither a pose from the outage nor a sweep across it may touch the buoy.
    result = fused(robot, Pose.from_rpy(7, 0, 1, yaw=math.pi))
    assert result["fore"] == virtual(2.5)
    assert not result.contacts and result.least_clearance == approx(2)
    world.move("buoy", (4, 1, 1))
    first(watching, lambda s: "buoy" in s.obstacles and s.obstacles["buoy"].pose.y == 1)
    assert robot.problem is None and world.fileno() == descriptor


def test_a_revoked_key_gives_stale_readings_and_says_why(server, ada, enter):
    robot = join(enter(BALL_WORLD))
    run("revoke", ada, "--as", server.admin)
    eventually(
        lambda: robot.fuse(HERE, CLEAR).stale and isinstance(robot.problem, ghostpool.UnknownKey)
    )


def test_connecting_fails_clearly(server, ada):
    keys, text = keys_of(ada), Path(ada).read_text()
    public, secret = (key.decode() for key in zmq.curve_keypair())
    stranger = text.replace(keys["public_key"], public).replace(keys["secret_key"], secret)
    with pytest.raises(ghostpool.UnknownKey):
        ghostpool.connect(write("stranger.key", stranger), "w", timeout=PATIENCE)
    for path in "missing.key", write("short.key", text.replace(keys["secret_key"], "abc")):
        with pytest.raises(ghostpool.BadIdentity, match=path):
            ghostpool.connect(path, "w")
    with pytest.raises(ghostpool.BadIdentity, match="nonsense"):
        ghostpool.connect(ada, "w", server="nonsense")
    server.running.stop()
    with pytest.raises(ghostpool.Timeout, match=server.address):
        ghostpool.connect(ada, "w", timeout=0.2)


def test_a_mailed_identity_works_with_another_address(server, ada):
    text = Path(ada).read_text().replace(server.address, f"tcp://127.0.0.1:{free_port()}")
    mailed = write("mailed.key", "\ufeff" + text.replace("\n", "\r\n") + "# secret_key: no\n")
    with ghostpool.connect(mailed, "nowhere", server=server.address, timeout=PATIENCE) as world:
        assert refusal(world.join) is Cause.NOT_FOUND
    with pytest.raises(ghostpool.Error, match="closed"):
        world.pause()


def pool_scene(keys="", sensors="{name: fore, max: 20}"):
    """Walls at x = ±5 and y = ±3, and a slab whose face is at x = 12."""
    return f"""
format: 1
pool: {{size: [10, 6, 3]}}
obstacles: [{{shape: box, size: [1, 40, 2], position: [12.5, 0, 1]}}]
robots: [{{name: a, radius: 0.5, sensors: [{sensors}], {keys}}}]
"""


def test_the_guard_is_the_callers(enter):
    world, near = enter(pool_scene()), Pose(4.1, 0, 1)
    for guard in -1, math.nan, math.inf:
        with pytest.raises(ValueError, match="guard"):
            join(world, fusion="open", guard=guard)
    assert join(world, fusion="open").fuse(near, {"fore": 0.9})["fore"] == Reading(0.9, "real")
    assert join(enter(), fusion="open", guard=0.8).fuse(near, {"fore": 0.9})["fore"] == virtual(7.9)


def test_the_guard_widens_with_speed_latency_and_blindness(enter):
    sensors = "{name: fore, max: 20}, {name: blind, max: 20}, {name: slow, max: 20, latency: 1}"
    robot = join(enter(pool_scene(sensors=sensors)), fusion="open")
    for step in range(15):  # at 1 m/s, to 1.5 m from the wall
        x = step / 4
        real = {"fore": 5 - x, "slow": 6 - x, "blind": math.nan if 10 < step < 14 else 5 - x}
        result = robot.fuse(Pose(x, 0, 1), real, time=x)
    assert result["fore"] == virtual(8.5)  # its guard is 1.25 m
    assert result["blind"] == Reading(1.5, "real")  # 2 m
    assert result["slow"] == virtual(9.5)  # 2.25 m
    result = robot.fuse(Pose(3.875, 0, 1), {"slow": 2.125}, time=3.875)
    assert result["slow"] == Reading(2.125, "real")  # 2.375 m


@pytest.mark.parametrize("mode", fusion.RULES)
def test_a_hidden_wall_is_warned_of(enter, mode):
    robot, hidden = join(enter(pool_scene()), fusion=mode), mode != "min"

    def warned(x, time, **options):
        return robot.fuse(Pose(x, 0, 1), {}, time=time, **options).wall_warning

    # The hull meets the wall at x = 4.5.
    assert not warned(0, 0) and not warned(1.25, 1.25)
    assert warned(1.75, 1.75) is hidden
    assert warned(math.nan, 2.5) is hidden
    assert not warned(1.75, 3)
    assert not warned(4.35, 4, jumped=True)
    assert warned(4.45, 5, jumped=True) is hidden


SIDES = {"fore": 0, "right": 90, "aft": 180, "left": -90}
TRUE_RANGES = {"fore": 4, "right": 2.5, "aft": 6, "left": 3.5}  # from (1, 0.5)
DRIFTED = Pose(1.3, 0.3, 1)
LOCALIZED_SCENE = pool_scene(
    "localize: walls",
    ", ".join(f"{{name: {name}, max: 20, rpy: [0, 0, {yaw}]}}" for name, yaw in SIDES.items()),
)


def hover(robot, begin, real=TRUE_RANGES, steps=40):
    return [robot.fuse(DRIFTED, real, time=begin + step / 10) for step in range(steps)]


def is_corrected(result):
    return result.localized.pose.position == approx((1, 0.5, 1), abs=0.05)


def test_the_walls_correct_the_pose_and_only_then_vanish(enter):
    robot = join(enter(LOCALIZED_SCENE), fusion="open")
    start, *_, result = hover(robot, 0)
    assert start.localized.lost and start["fore"] == Reading(4, "stale")
    assert is_corrected(result) and result.localized.sure
    assert 0 < result.localized.position_sigma < 0.3 < start.localized.position_sigma
    assert result["fore"] == Reading(approx(11, abs=0.05), "virtual") and result["aft"].clear
    # One beam square to a wall says nothing of the heading.
    for second in range(5, 150, 10):
        result = robot.fuse(DRIFTED, {"fore": 4}, time=second)
    assert result.localized.yaw_sigma > math.radians(8) and not result.localized.sure
    assert result["fore"] == Reading(4, "real")


@pytest.mark.parametrize("how", [dict(time=0), dict(time=5, jumped=True)], ids=["reboot", "jump"])
def test_a_fresh_pose_drops_the_correction(enter, how):
    robot = join(enter(LOCALIZED_SCENE))
    assert is_corrected(hover(robot, 0)[-1])
    found = robot.fuse(DRIFTED, {}, **how).localized
    assert found.pose == approx(DRIFTED, abs=0.05)
    assert found.position_sigma == approx(0.5, abs=0.1)


def test_a_gap_in_the_poses_keeps_the_correction(enter):
    robot = join(enter(LOCALIZED_SCENE))
    hover(robot, 0)
    assert robot.fuse(Pose(math.nan), {}, time=5).localized is None
    assert is_corrected(robot.fuse(DRIFTED, {}, time=6))


def test_a_lost_robot_gets_stale_readings(enter):
    robot = join(enter(LOCALIZED_SCENE), fusion="open")
    assert not hover(robot, 0)[-1].stale
    result = hover(robot, 4, dict.fromkeys(SIDES, 1.2), steps=150)[-1]  # fits nowhere in the pool
    assert result.localized.lost and not result.localized.sure
    assert result.stale and result["fore"] == Reading(1.2, "stale")


def test_localizing_goes_on_after_the_world_restarts(server, enter):
    robot = join(enter(LOCALIZED_SCENE))
    before = hover(robot, 0)[-1].localized
    os.kill(server.state_of("blue")["process"], signal.SIGKILL)
    # With no hits, only the client's prior can tell the new world of the drift.
    result = eventually(lambda: not (r := robot.fuse(DRIFTED, {}, time=13.9)).stale and r)
    assert is_corrected(result)
    assert result.localized.position_sigma == approx(before.position_sigma + 0.2, abs=0.05)


def test_the_prior_of_a_lost_robot_is_wide():
    sensed, placing = sense_pb2.Sensed(), Placing()
    assert not placing.prior(0).HasField("correction")
    sensed.localized.lost, sensed.localized.correction.x = True, 2
    placing.note(0, sensed)
    wide = placing.prior(1).correction
    assert (wide.x, wide.position_sigma, wide.heading_sigma) == (2, 0.5, math.radians(15))


@pytest.mark.parametrize("rpy", [(0, 0, 0), (0.3, -1.2, 3.0), (-3.0, 0.4, -2.0)])
def test_a_pose_gives_back_its_angles(rpy):
    assert Pose.from_rpy(1, 2, 3, *rpy).rpy == approx(rpy)
    roll, pitch, yaw = Pose.from_rpy(0, 0, 0, rpy[0], math.pi / 2, rpy[2]).rpy
    assert (pitch, math.sin(yaw - roll)) == approx((math.pi / 2, math.sin(rpy[2] - rpy[0])))


def test_a_range_that_is_negative_is_no_answer():
    assert fusion.fits([2, math.nan, math.inf], [0, 4, math.inf], 3)
    assert not any(fusion.fits([ghost], [pool], 1) for ghost, pool in [(-1, 4), (2, math.nan)])


def test_it_lives_beside_another_packages_messages():
    write("node.proto", 'syntax = "proto3"; package other; message Node {}')
    subprocess.run(["protoc", "--python_out=.", "node.proto"], check=True)
    paths = {"PYTHONPATH": str(ROOT / "tools/python")}
    command = sys.executable, "-c", "import node_pb2, ghostpool"
    subprocess.run(command, check=True, env=os.environ | paths)


def test_an_installed_copy_runs_no_program_that_lies_near_it():
    shutil.copytree(ROOT / "tools/python/ghostpool", "lib/site/ghostpool")
    Path("build").mkdir()
    Path(write("build/ghostpool", "#!/bin/sh\necho a stranger")).chmod(0o755)
    command = sys.executable, "-c", "import ghostpool; ghostpool.open_scene('demo')"
    paths = {"PYTHONPATH": "lib/site", "PATH": "/nowhere"}
    said = subprocess.run(command, env=paths, capture_output=True, text=True).stderr
    assert "BadScene: cannot run ghostpool" in said
