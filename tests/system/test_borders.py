"""Linked worlds, through a real server. tests/borders has the exact tests, on a virtual clock."""

import math
import os
import signal
import sqlite3
import subprocess
from pathlib import Path

import ghostpool
import pytest
from harness import BUILD, PATIENCE, eventually, run, table, write
from test_nodes import start_node
from universe import Raw, Server, cause

MODEM = "{name: modem, type: modem}"
SOUTH = f"""
format: 1
water: {{sound_speed: 1500}}
robots:
  - {{name: rov, model: kinematic, position: [-1, 0, 5],
     sensors: [{{name: fore, max: 90}}, {MODEM}]}}
  - {{name: tb, radius: 0.5, position: [-3, 9, 5], sensors: [{{name: fore, max: 90}}, {MODEM}]}}
"""
NORTH = f"""
format: 1
water: {{sound_speed: 1500}}
obstacles: [{{name: wall, shape: box, size: [2, 40, 20], position: [61, 0, 5]}}]
robots:
  - {{name: buoy, model: kinematic, position: [447, 400, 5], sensors: [{MODEM}]}}
  - {{name: post, model: kinematic, radius: 1, position: [5, -9, 5]}}
  - {{name: ub, radius: 0.5, sensors: [{{name: fore, max: 90}}]}}
"""
CAMERA_BY_THE_POST = "[-1, -9, 5], sensors: [{type: camera, width: 640, height: 480, max: 90}, "


def make_worlds(server, south=SOUTH):
    identity = server.invite("ada", "red")
    server.create(identity, "south", south)
    server.create(identity, "north", NORTH)
    server.world(identity, "link", "south", "north", "--north", 0)
    return identity


@pytest.fixture
def ada(server):
    return make_worlds(server)


def connect(identity, world="south"):
    return ghostpool.connect(identity, world, timeout=PATIENCE)


def border_of(server, world):
    return server.state_of("red", world)["border"] or {}


def drive_until(world, done, surge=None):
    rov = world.fleet["rov"]
    world.fleet.patience = PATIENCE

    def exchange():
        if surge is not None:
            rov.set(surge=surge)
        world.fleet.drive()
        return done(rov.state)

    eventually(exchange)
    return rov.state


def take_north(server, world):
    drive_until(world, lambda state: state.pose.x > 0.5, surge=2)
    drive_until(world, lambda state: state.velocity[0] == 0, surge=0)
    eventually(lambda: border_of(server, "north").get("guests") == 1)
    return drive_until(world, lambda state: True).pose.x


def test_a_python_controller_keeps_driving_and_both_worlds_tell_of_it(server, ada):
    with connect(ada) as south, connect(ada, "north") as north:
        snapshots = south.subscribe(0.02)
        x = take_north(server, south)
        drive_until(south, lambda state: state.ranges["fore"] == pytest.approx(60 - x, abs=1e-3))
        events = (event for snapshot in snapshots for event in snapshot.events)
        assert next(e for e in events if e.kind == "departed").detail == "for north"
        assert snapshots.wait().vehicles["rov"].away
        seen = north.subscribe().wait().vehicles
        assert not seen["rov"].away and seen["rov"].pose.x == pytest.approx(x, abs=1e-3)
        assert south.fleet.own == ["rov"]
        with connect(server.invite("bob", "red"), "north") as other:
            for name, complaint in ("rov", "driven by someone in 'south'"), ("tb", "real robot"):
                other.fleet[name].stop()
                with pytest.raises(ghostpool.Refused, match=complaint):
                    other.fleet.drive()
        south.fleet["rov"].set(surge=-1)
        before = drive_until(south, lambda state: state.velocity[0] == -1).pose.x
        south.fleet.step(0)
        eventually(lambda: border_of(server, "north")["guests"] == 0)
        south.fleet.step(0)
        start = south.fleet["rov"].state.pose.x
        south.fleet.step(100)
        assert start <= before and south.fleet["rov"].state.pose.x == pytest.approx(start - 2)


def test_a_c_controller_keeps_driving_with_a_world_on_a_node(server):
    start_node(server, "far", "--worlds", 1)
    ada = make_worlds(server)
    command = [BUILD / "examples/border_user", ada]
    Raw(ada).ask(world="south", subscribe={})
    eventually(lambda: border_of(server, "south") and border_of(server, "north"))
    assert {world["node"] for world in server.status()["worlds"]} == {"", "admin/far"}
    output = subprocess.run(command, capture_output=True, text=True, timeout=60, check=True).stdout
    assert [float(x) > 0 for x in output.split()] == [True, False, True]
    eventually(lambda: border_of(server, "north")["guests"] == 1)
    assert border_of(server, "north")["arrived"] == border_of(server, "south")["departed"] > 0


def test_a_guest_outlives_either_world_and_starts_afresh_with_the_server(server, ada):
    with connect(ada) as south:
        x = take_north(server, south)
    for name in "north", "south":
        process = server.state_of("red", name)["process"]
        os.kill(process, 9)  # our own server's child
        eventually(lambda: server.state_of("red", name)["process"] not in (0, process))
        eventually(lambda: border_of(server, "south") and border_of(server, "north").get("guests"))
        assert [border_of(server, world)["vehicles"] for world in ("south", "north")] == [0, 3]
        with connect(ada, "north") as north:
            assert north.subscribe().wait().vehicles["rov"].pose.x == pytest.approx(x, abs=1e-3)
    server.running.stop()
    server.restart()
    assert server.state_of("red", "north")["links"] == [dict(world="south", side="south", at=0)]
    with connect(ada) as south:
        assert south.fleet["rov"].state.pose.x == -1
        take_north(server, south)


def test_linked_worlds_sleep_and_wake_together_and_keep_their_guests(start):
    server = Server(start, "--dormant-after", 1)
    ada = make_worlds(server)
    with connect(ada) as south:
        south.fleet["rov"].place(ghostpool.Pose(7, 0, 5))
        drive_until(south, lambda _: border_of(server, "north").get("guests") == 1)
    eventually(lambda: {world["state"] for world in server.status()["worlds"]} == {"dormant"})
    with connect(ada) as south:
        drive_until(south, lambda state: state.pose.x == 7)


def test_a_real_robot_senses_and_talks_across_it_and_stays_in_its_world(server, ada):
    def reads(robot, pose, expected):
        def is_right():
            found = robot.fuse(pose, {"fore": float("inf")})["fore"].range
            return found == pytest.approx(expected, abs=1e-3)

        eventually(is_right)

    with connect(ada) as south, connect(ada, "north") as north:
        tb, ub = south.join("tb", deadline=PATIENCE), north.join(deadline=PATIENCE)
        reads(tb, ghostpool.Pose(-3, -9, 5), 7)
        reads(tb, ghostpool.Pose(20, 9, 5), 40)
        reads(ub, ghostpool.Pose(10, 9, 5), 9.5)
        north.add("{name: ball, shape: sphere, radius: 1, position: [30, 9, 5]}")
        reads(tb, ghostpool.Pose(20, 9, 5), 9)
        north.remove("ball")
        reads(tb, ghostpool.Pose(-3, 9, 5), 12.5)
        for _ in range(2):  # or its jump would count as a speed
            south.sleep(0.05)
            reads(tb, ghostpool.Pose(-3, 9, 5), 12.5)
        south.modem.send("report\n", to="buoy")
        assert b"447" in south.modem.receive(PATIENCE).data
        south.modem.locate("buoy")
        fix = south.modem.receive(PATIENCE)
        assert fix.range == pytest.approx(math.hypot(450, 391), abs=0.5)
        refusal = server.world(ada, "unlink", "north", "south", status=3).stderr
        assert "is driving" in refusal and "--force" in refusal
        server.world(ada, "unlink", "north", "south", "--force")
    with connect(ada) as south:
        assert list(south.fleet) == ["rov"]
        reads(south.join("tb", deadline=PATIENCE), ghostpool.Pose(-3, -9, 5), float("inf"))


def test_a_camera_sees_across_it(server):
    ada = make_worlds(server, SOUTH.replace("[-1, 0, 5],\n     sensors: [", CAMERA_BY_THE_POST))
    with connect(ada) as south:
        south.add("{shape: sphere, radius: 0.1, position: [-50, 0, 5]}")  # it keeps their scenery
        camera = south.camera("rov", deadline=PATIENCE)

        def sees_both():
            frame = camera.fuse(want_depth=True, labels=True)
            return {"post", "north/wall"} <= {thing.name for thing in frame.things} and frame

        assert eventually(sees_both).depth[240, 320] == pytest.approx(5, abs=0.01)


def test_a_bridge_with_a_replica_warns_that_it_sees_nothing_across(server, ada):
    running, _ = server.bridge(ada, "south", "tb", "--local")
    running.wait_for("sees nothing across a border")


def test_crossings_are_in_both_worlds_recordings(start):
    server = Server(start, "--record")
    ada = make_worlds(server)
    with connect(ada) as south, connect(ada, "north") as north:
        north.fleet.drive()
        take_north(server, south)
    server.running.stop()
    found = set()
    for path in (path for path in Path("state").rglob("*.mcap") if path.stat().st_size):
        run("export", path, "--out", path.stem)
        events = table(Path(path.stem, "events.csv").read_text())
        found |= {(row["kind"], row["subject"], row["text"]) for row in events}
        run("report", path, "--robot", "rov", "--out", "report.html")
    assert {("departed", "rov", "for north"), ("arrived", "rov", "in north")} <= found


def test_links_that_make_no_sense_are_refused(server, ada):
    bob = server.invite("bob", "blue")
    server.create(bob, "far", "format: 1")
    server.world(ada, "share", "south", "blue")
    server.create(ada, "twin", NORTH)
    server.create(ada, "upside", "format: 1\nframe: enu")
    server.create(ada, "empty", "format: 1")
    for who, words, status, complaint in [
        (ada, "link south empty", 2, "--north METRES or --east METRES"),
        (ada, "link south twin --east 0", 2, "both have a robot"),
        (ada, "link south upside --east 0", 2, "differ in their 'frame'"),
        (ada, "link south south --east 0", 2, "its own neighbour"),
        (ada, "link south nowhere --east 0", 3, "no world 'nowhere'"),
        (ada, "link north south --east 0", 3, "linked already"),
        (ada, "link south empty --north 9", 3, "already has 'north' to its north"),
        (ada, "link north empty --north -5", 2, "leaves 'north' no water"),
        (ada, "unlink south empty", 3, "not linked"),
        (bob, "link far red/south --east 0", 3, "different teams"),
        (server.admin, "link blue/far red/south --east 0", 3, "different teams"),
    ]:
        assert complaint in server.world(who, *words.split(), status=status).stderr
    assert cause(Raw(ada).ask(world="south", border_news={})) == "FORBIDDEN"
    server.world(ada, "link", "north", "empty", "--north", 500)
    assert "linked to empty, north of the line 500 m north" in server.world(ada, "list").stdout
    server.world(ada, "delete", "north")
    assert not any(world["links"] for world in server.status()["worlds"])
    assert ("red/ada", "link", "red/north") in server.audit()


def test_a_database_from_before_links_is_upgraded(server):
    ada = server.invite("ada", "red")
    server.create(ada, "south", SOUTH)
    server.running.stop()
    with sqlite3.connect("state/universe.db") as database:
        database.executescript("DROP TABLE links; PRAGMA user_version = 2")
    server.restart()
    server.world(ada, "create", "north", write("north.yaml", NORTH))
    server.world(ada, "link", "south", "north", "--east", -2.5)
    assert server.state_of("red", "south")["links"] == [dict(world="north", side="east", at=-2.5)]


def test_a_neighbour_s_edit_or_deletion_spares_a_real_robot(server, ada):
    ball = "{name: ball, shape: sphere, radius: 1, position: [-3, %g, 5]}"
    with connect(ada) as south, connect(ada, "north") as north:
        tb, snapshots = south.join("tb", deadline=PATIENCE), north.subscribe(0.02)

        def is_seen_from_the_north():
            tb.fuse(ghostpool.Pose(-3, 9, 5), {"fore": float("inf")})
            seen = snapshots.wait().vehicles.get("tb")
            return seen and not seen.unseen

        eventually(is_seen_from_the_north)
        with pytest.raises(ghostpool.Refused, match="0.40 m from the live robot 'tb'"):
            north.add(ball % 10.9)
        north.add(ball % 11.1)
        assert "is driving 'tb'" in server.world(ada, "delete", "north", status=3).stderr


def test_a_linked_world_that_waits_for_a_lease_has_a_status(start):
    server = Server(start, "--lease", 30)
    node = start_node(server, "far", "--worlds", 1)
    ada = server.invite("ada", "red")
    server.create(ada, "north", NORTH)
    server.create(ada, "south", SOUTH)
    assert server.state_of("red", "north")["node"] == "admin/far"
    node.process.send_signal(signal.SIGSTOP)
    try:
        server.world(ada, "link", "south", "north", "--north", 0)
        server.world(ada, "resume", "south")
        eventually(lambda: border_of(server, "south"))
        assert server.state_of("red", "north")["border"] is None
    finally:
        node.process.send_signal(signal.SIGCONT)
