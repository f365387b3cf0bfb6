"""Outside controllers of virtual vehicles, and real robots in their company."""

import json
import math
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ghostpool
import pytest
from harness import BUILD, PATIENCE, PROGRAM, ROOT, eventually, run, table, write
from universe import Raw

SCENE = """
format: 1
obstacles: [{name: wall, shape: box, size: [1, 6, 20], position: [5.5, 0, 5]}]
robots:
  - {name: rov, model: bluerov2, position: [0, 0, 5],
     sensors: [{name: fore, max: 20, noise: 0.001}, {name: imu, type: imu}]}
  - {name: k, model: kinematic, count: 2, spacing: 20, position: [0, 10, 5],
     commands: [{at: 1, speed: 0.5}]}
  - {name: tb, radius: 0.5, sensors: [{name: fore, max: 40}]}
"""


@pytest.fixture(autouse=True)
def with_our_program(monkeypatch):
    monkeypatch.setenv("GHOSTPOOL_PROGRAM", str(PROGRAM))


@pytest.fixture
def own():
    with ghostpool.open_scene(write("scene.yaml", SCENE)) as world:
        yield world


@pytest.fixture
def ada(server):
    identity = server.invite("ada", "red")
    server.create(identity, scene=SCENE)
    return identity


def connect(identity):
    return ghostpool.connect(identity, "w", timeout=PATIENCE)


def test_lockstep_moves_the_world_just_as_a_run_does(own):
    rov = own.fleet["rov"]
    rov.set(surge=30, yaw=0.2)
    own.fleet.step(120)
    own.sleep(0.1)
    own.fleet.step(30)
    timed = SCENE.replace("bluerov2,", "bluerov2, commands: [{set: {surge: 30, yaw: 0.2}}],")
    trace = run("run", write("timed.yaml", timed), "--duration", 3, "--fast", "--trace", "-").stdout
    last = table(trace)[-3]
    assert rov.state.time == pytest.approx(3) and rov.state.pose.x > 0.5
    assert rov.state.pose.position == pytest.approx([float(last[axis]) for axis in "xyz"], abs=1e-6)
    assert rov.state.navigation["imu"].spin[2] == pytest.approx(rov.state.velocity[5], abs=0.01)


def test_a_bad_order_spoils_its_whole_exchange_and_no_later_one(own):
    own.fleet["k-1"].set(surge=1)
    own.fleet["rov"].set(surje=1)
    with pytest.raises(ghostpool.Refused, match="did you mean 'surge'"):
        own.fleet.step(10)
    own.fleet.step(10)
    assert own.fleet.time == pytest.approx(0.2) and own.fleet["k-1"].state.pose.x == 0
    with pytest.raises(KeyError, match="k-1"):
        own.fleet["k"]
    with pytest.raises(ghostpool.BadScene, match="bad.yaml:2:"):
        ghostpool.open_scene(write("bad.yaml", "format: 1\nrobots: [{model: nothing}]"))


@pytest.mark.parametrize(
    "order, complaint",
    [
        (lambda v: v.waypoints([]), "1 to 1000 points"),
        (lambda v: v.station([0, math.nan, 0]), "not a number"),
        (lambda v: v.place(ghostpool.Pose(math.inf)), "absurd"),
        (lambda v: v.shares([0] * 9), "8 actuators"),
        (lambda v: v.avoid(math.nan), "absurd"),
        (lambda v: v.follow("nobody"), "no robot 'nobody'"),
        (lambda v: v.fault("dead", "fore"), "no actuator 'fore'"),
        (lambda v: (v.motion("reported"), v.set(surge=1)), "where it is reported"),
    ],
)
def test_an_order_that_makes_no_sense_is_refused(own, order, complaint):
    order(own.fleet["rov"])
    with pytest.raises(ghostpool.Refused, match=complaint):
        own.fleet.step()


def test_a_reported_pose_has_a_velocity_and_shoves_what_is_in_its_way(own):
    pusher, rov = own.fleet["k-1"], own.fleet["rov"]
    pusher.motion("reported")
    for turn in range(101):
        pusher.place(ghostpool.Pose(-1 + turn * 0.02, 0, 5))
        own.fleet.step(2)
    assert pusher.state.pose.x == pytest.approx(1) and pusher.state.velocity[0] == pytest.approx(
        0.5
    )
    assert rov.state.collisions >= 1 and math.dist(rov.state.pose.position, (1, 0, 5)) > 0.4


def test_a_silent_controllers_thrusters_stop_but_patient_orders_stand(own):
    watching = own.subscribe(0.02)
    own.fleet.patience = 0.2
    own.fleet["k-1"].set(sway=1)
    own.fleet["rov"].set(surge=60)
    own.fleet.drive()
    own.resume()
    stopped = set()
    while len(stopped) < 2:
        snapshot = watching.wait()
        stopped |= {event.subject for event in snapshot.events if event.kind == "stopped"}
    assert (
        snapshot.vehicles["k-1"].pose.y == pytest.approx(10.2)
        and not snapshot.vehicles["rov"].driven
    )
    own.fleet.step(500)
    assert abs(own.fleet["rov"].state.velocity[0]) < 1e-3 < own.fleet["rov"].state.pose.x < 0.5


def test_only_looking_at_a_vehicle_does_not_keep_its_thrusters_going(ada):
    controller, clock = Raw(ada), Raw(ada)

    def sway(**drive):
        driven = controller.ask(world="w", drive=dict(observe=["k-1"], **drive)).driven
        return driven.vehicles[-1].velocity[1]

    run("world", "pause", "w", "--as", ada)
    sway(orders=[dict(vehicle="k-1", set=["sway"], values=[1])])
    speeds = []
    for renewal in ({"timeout": 1}, {}, {}):
        clock.ask(world="w", drive=dict(steps=30))
        speeds.append(sway(**renewal))
    assert speeds == pytest.approx([1, 1, 0])


def test_the_environment_resets_steps_and_ends_on_a_collision():
    actions = {"surge": (-60, 60)}
    with ghostpool.Env(
        write("s.yaml", SCENE), "rov", actions=actions, period=0.5, reward=lambda s: s.pose.x
    ) as env:

        def episode(seed):
            observation, info = env.reset(seed=seed, options={"pose": ghostpool.Pose(3, 0, 5)})
            assert info["state"].time == 0 and observation[13] == pytest.approx(2, abs=0.01)
            seen, terminated = [], False
            while not terminated:
                observation, reward, terminated, truncated, info = env.step([1000])
                assert reward == info["state"].pose.x and not truncated
                seen.append(list(observation))
            return seen

        first = episode(1)
        assert first[-1][0] == pytest.approx(5 - 0.23, abs=0.02)
        assert episode(1) == first != episode(2)


def test_the_c_example_stops_a_metre_short_of_the_wall():
    command = [BUILD / "examples/approach", write("scene.yaml", SCENE), "rov"]
    output = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout
    assert output.splitlines()[-1] == "t 29.9: x 4.00, range 1.00"
    failed = subprocess.run([*command[:1], "absent.yaml", "rov"], capture_output=True, text=True)
    assert failed.returncode == 1 and "absent.yaml" in failed.stderr


def test_the_c_library_drives_and_watches_a_servers_vehicles(ada):
    command = [BUILD / "examples/fleet_user", ada]
    output = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout
    assert output.splitlines() == [
        "1 there is no virtual vehicle 'nobody'; use one of: rov, k",
        "k-1 4.000 3.000 10.000 6.000",
        "k-2 4.000 21.500 10.000 5.000",
        "rov 4.000 1.000 2.000 3.000",
        "rov box 3.000 0.46",
        "k-1 sphere 6.000 0.60",
        "k-2 sphere 5.000 0.60",
    ]


def test_two_controllers_wait_for_each_other_and_keep_their_vehicles(server, ada):
    with connect(ada) as first, connect(server.invite("bob", "red")) as second:
        first.fleet["rov"].stop()
        first.fleet.restart()
        second.fleet["rov"].stop()
        with pytest.raises(ghostpool.Refused, match="driven by red/ada"):
            second.fleet.drive()
        second.fleet.step(0)
        with ThreadPoolExecutor() as threads:
            waiting = threads.submit(second.fleet.step, 6)
            first.fleet.step(4)
            assert first.fleet.time == pytest.approx(0.08) and not waiting.done()
            first.fleet.step(2)
            waiting.result(PATIENCE)
        assert second.fleet.time == first.fleet.time == pytest.approx(0.12)
    with connect(server.invite("eve", "red", "spectator")) as world:
        with pytest.raises(ghostpool.Refused, match="role member"):
            world.fleet.step()
        assert any(snapshot.time > 0.2 for snapshot in world.subscribe(0.02))


def test_a_paused_world_steps_resets_and_comes_back_from_a_crash(server, ada):
    server.world(ada, "pause", "w")
    server.world(ada, "reset", "w")
    assert server.world(ada, "step", "w", 150).stdout == "3.000\n"
    state = server.state_of("red")
    assert state["vehicles"]["count"] == 3 and state["paused"]

    def seen():
        with connect(ada) as world:
            return world.subscribe().wait().vehicles["k-1"].pose.x

    assert seen() == pytest.approx(1)
    os.kill(state["process"], 9)  # our own server's child
    eventually(lambda: server.state_of("red")["process"] not in (0, state["process"]))
    assert seen() == 0
    assert server.world(ada, "step", "w", 100).stdout == "5.000\n"
    assert seen() == pytest.approx(0.5)
    _, cable = server.bridge(ada, "w", "tb")
    assert cable.ask("1,-0.9,10,5,0,0,0,inf") == "1.000,1.100,v"
    assert "'k-1' would start" in server.world(ada, "reset", "w", status=3).stderr


def test_a_ghost_hears_of_a_vehicle_that_hit_it_between_two_poses(own):
    robot = own.join("tb", fusion="virtual", deadline=PATIENCE)
    assert not robot.fuse(ghostpool.Pose(-2, 0, 5), {}).in_contact
    own.fleet["rov"].set(surge=-60)
    own.fleet.step(200)
    own.fleet["rov"].set(surge=60)
    own.fleet.step(100)
    result = robot.fuse(ghostpool.Pose(-2, 0, 5), {"fore": math.nan})
    assert result.contacts == ("rov",) and own.fleet["rov"].state.collisions == 1
    assert result["fore"].range == pytest.approx(own.fleet["rov"].state.pose.x + 2 - 0.23, abs=0.01)


def test_a_recording_among_vehicles_fuses_again_to_the_same_readings(bridge):
    traffic = (
        "{name: v, model: bluerov2, count: 4, spacing: 1, position: [3, -0.5, "
        "1], commands: [{set: {surge: 40, yaw: 1}}]}"
    )
    scene = f"format: 1\nrobots: [{traffic}, {{name: tb, sensors: [{{name: fore, beam: 60}}]}}]"
    running, cable = bridge(scene, "--record", "r.mcap")
    live = []

    def has_seen_them_move():
        live.append(cable.ask(f"{len(live)},0,0,1,0,0,0,inf").split(",")[1])
        return len(set(live)) > 10

    eventually(has_seen_them_move)
    assert running.stop() == 0
    assert [row["fore"] for row in table(run("fuse", "scene.yaml", "r.mcap").stdout)] == live


def test_a_vehicles_own_files_go_with_its_scene_to_a_server_and_a_recording(server):
    os.mkdir("parts")
    write(
        "parts/hull.obj",
        "v 1 0 0\nv -1 1 0\nv -1 -1 0\nv 0 0 1\nf 1 2 3\nf 1 2 4\nf 2 3 4\nf 3 1 4\n",
    )
    write(
        "parts/v.yaml",
        "format: 1\nhull: {shape: mesh, file: hull.obj}\nmass: 10\n"
        "inertia: [1, 1, 1]\nadded_mass: [183, 0, 0, 0, 0, 0]\nbuoyancy: {net: 0}",
    )
    scene = r"{format: 1, robots: [{name: v, model: 'parts\v.yaml', position: [0, 0, 9]}]}"
    identity = server.invite("ada", "red")
    server.create(identity, scene=scene)
    run("run", "upload.yaml", "--duration", 1, "--fast", "--record", "r.mcap")
    shutil.rmtree("parts")
    run("report", "r.mcap", "--out", "r.html")
    with connect(identity) as world:
        world.fleet["v"].set(surge=19.3)
        world.fleet.restart()
        world.fleet.step(100)
        assert world.fleet["v"].state.velocity[0] == pytest.approx(0.2)


def test_a_run_is_replayed_into_a_new_world(server):
    identity = server.invite("ada", "red")
    scene = "format: 1\nrobots: [{name: k, model: kinematic, count: 20, spacing: 2, speed: 2}]"
    run("run", write("s.yaml", scene), "--duration", 4, "--fast", "--record", "r.mcap")
    run("replay", "r.mcap", "--as", identity, "--world", "w", "--create", "--speed", 40)
    with connect(identity) as world:
        seen = world.subscribe().wait().vehicles
    assert seen["k-1"].pose.position == pytest.approx((8, 0, 0))
    assert seen["k-20"].pose.position == pytest.approx((16, 6, 0))


def test_the_example_robot_gives_way_and_a_reckless_one_is_hit():
    def cross(*words):
        command = [sys.executable, ROOT / "tools/examples/give_way.py", *words]
        environment = {**os.environ, "PYTHONPATH": str(ROOT / "tools/python")}
        return subprocess.check_output(command, text=True, timeout=120, env=environment)

    assert cross("--reckless").startswith("collided")
    assert cross("r.mcap").startswith("arrived")
    assert (
        json.loads(run("report", "r.mcap", "--robot", "rov", "--json").stdout)["verdict"] == "pass"
    )
