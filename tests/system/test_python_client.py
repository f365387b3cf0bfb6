"""The Python client, against the real server."""

import math
import os
import select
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
from ghostpool import Cause, Pose, Reading, fusion
from harness import BALL_SCENE, PATIENCE, ROOT, eventually, free_port, run, table, write
from pytest import approx
from universe import BALL_WORLD, EMPTY_SCENE, keys_of

VECTORS = table((ROOT / "tests/synth/fusion_vectors.csv").read_text())
HERE = Pose(0, 0, 1)  # 2.5 m from the ball's surface
CLEAR = {"fore": math.inf}
BUOY = {"name": "buoy", "shape": "sphere", "radius": 0.5, "position": [4, 0, 1]}


@pytest.fixture
def ada(server):
    return server.invite("ada", "blue")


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
    return eventually(lambda: not (result := robot.sense(pose, CLEAR)).stale and result)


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
    evidence = fusion.Evidence(*(float(row[name].replace("none", "inf")) for name in names))
    check_vector(fusion.fuse(row["mode"], evidence), row)


@pytest.mark.parametrize("row", VECTORS, ids=lambda row: row["case"])
def test_a_world_built_from_each_vector(enter, row):
    ghost, pool = float(row["ghost"]), float(row["pool"].replace("none", "inf"))
    if pool < ghost < math.inf and row["source"] == "virtual":
        pool = math.inf  # a world's pool would hide this ghost
    scene = "format: 1\n"
    if math.isfinite(pool):
        scene += f"pool: {{size: [{2 * pool}, 4, 3]}}\n"
    if not math.isinf(ghost):
        centre = 1.5 if math.isnan(ghost) else ghost + 0.5
        scene += f"obstacles: [{{shape: sphere, radius: 0.5, position: [{centre}, 0, 1]}}]\n"
    noise = f"{{dropout: {int(math.isnan(ghost))}}}"
    scene += f"robots: [{{name: a, sensors: [{{name: fore, max: 20, noise: {noise}}}]}}]"
    robot = join(enter(scene), mode=row["mode"])
    robot.sense(HERE, {"fore": float(row["recent_hit"])}, time=0)
    check_vector(robot.sense(HERE, {"fore": float(row["real"])}, time=1)["fore"], row)


def test_real_numbers_become_readings(enter):
    robot = join(enter(EMPTY_SCENE))
    zero, negative, far, close = (
        robot.sense(HERE, {"fore": number})["fore"] for number in (0, -1, 20, -math.inf)
    )
    assert zero.invalid and negative.invalid and far.clear
    assert close.hit and close.range == 0.05
    with pytest.raises(ValueError, match="aft"):
        robot.sense(HERE, {"aft": 1})


def test_a_real_hit_is_remembered_for_two_seconds(enter):
    robot = join(enter(BALL_WORLD))
    robot.sense(HERE, {"fore": 1}, time=10)
    assert robot.sense(HERE, {"fore": math.nan}, time=11.9)["fore"].invalid
    assert robot.sense(HERE, {"fore": math.nan}, time=12.1)["fore"] == virtual(2.5)


def test_the_scene_cannot_choose_the_mode(enter):
    world = enter(BALL_SCENE.replace("name: tb", "name: a, fusion: virtual"))
    with pytest.raises(ValueError, match="mode"):
        join(world, mode="max")
    assert join(world).sense(HERE, {"fore": 1})["fore"] == Reading(1, "real")


def test_a_bad_or_old_pose_gives_stale_readings(enter):
    robot = join(enter(BALL_WORLD))
    for pose, age in (Pose(math.nan), 0), (Pose(2e6), 0), (HERE, 1.5):
        result = robot.sense(pose, {"fore": 7}, time=10, pose_time=10 - age)
        assert result.stale and result["fore"] == Reading(7, "stale")
    assert robot.sense(HERE, {"fore": 7}, time=10)["fore"] == virtual(2.5)


def test_a_sensor_with_latency_reads_from_where_it_was(enter):
    sensors = "[{name: fore}, {name: slow, latency: 0.25}]"
    wall = "{shape: box, size: [1, 40, 1], position: [5.5, 0, 1]}"
    robot = join(
        enter(f"format: 1\nobstacles: [{wall}]\nrobots: [{{name: a, sensors: {sensors}}}]")
    )
    robot.sense(HERE, {}, time=0)
    result = robot.sense(Pose.from_rpy(1, 0, 1, yaw=0.8), {"slow": 99, "fore": 99}, time=1)
    assert result["fore"] == virtual(4 / math.cos(0.8))
    assert result["slow"] == virtual(4.25 / math.cos(0.6))


def test_a_contact_is_told_unless_the_robot_jumped(enter):
    robot = join(enter(BALL_WORLD))
    assert robot.sense(HERE, {}).clearance == approx(2)
    assert not robot.sense(Pose(6, 0, 1), {}, jumped=True).in_contact
    result = robot.sense(HERE, {})
    assert result.in_contact and result.contacts == ("ball",)


def test_a_late_world_gives_stale_readings_but_its_contacts_are_kept(server, enter):
    robot = join(enter(BALL_WORLD), deadline=0.3)
    fused(robot)
    process = server.state_of("blue")["process"]
    os.kill(process, signal.SIGSTOP)
    try:
        late = robot.sense(Pose(6, 0, 1), {"fore": 7})
    finally:
        os.kill(process, signal.SIGCONT)
    assert late.stale and late["fore"] == Reading(7, "stale")
    assert eventually(lambda: robot.sense(Pose(6, 0, 1), {}).contacts) == ("ball",)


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
        return robot.sense(HERE, CLEAR)["fore"]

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
    join(world).sense(Pose(0, 2, 1), {})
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
    eventually(lambda: older.sense(HERE, CLEAR).stale and older.problem.cause is Cause.BUSY)
    assert newer.sense(HERE, CLEAR)["fore"] == virtual(2.5)
    world.close()
    assert join(bob).sense(HERE, CLEAR)["fore"] == virtual(2.5)


def test_heartbeats_keep_an_idle_robot_and_a_forgotten_one_rejoins(enter):
    world = enter(BALL_WORLD)
    kept, forgotten = join(world), join(enter(), "b")
    world.sleep(6.5)
    assert kept.sense(HERE, CLEAR)["fore"] == virtual(2.5)
    assert fused(forgotten, Pose(0, 5, 1))["fore"].clear


def test_it_resumes_after_the_server_is_killed(server, enter):
    world = enter(EMPTY_SCENE)
    robot, watching, descriptor = join(world), world.subscribe(), world.fileno()
    world.add(BUOY)
    assert robot.sense(HERE, CLEAR)["fore"] == virtual(3.5)
    server.running.stop(signal.SIGKILL)
    limit = time.monotonic() + 3  # long enough for a new socket
    while time.monotonic() < limit:
        assert robot.sense(Pose(4, 0, 1), {"fore": 7})["fore"] == Reading(7, "stale")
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
        lambda: robot.sense(HERE, CLEAR).stale and isinstance(robot.problem, ghostpool.UnknownKey)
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
