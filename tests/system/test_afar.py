"""A bridge whose readings are answered by a replica of a server's world."""

import itertools
import math
import os
import signal
import statistics
import time
from pathlib import Path

import devices
import pytest
import shapes
from cameras import plate, scene
from far import AT_ORIGIN, BALL_AHEAD, CLEAR, STALE, comes_to_read, range_ahead
from harness import Cable, children_of, eventually, run, table, write
from pools import BOX, box_range, ring_scene
from recordings import attachments, read_mcap, values
from test_video import Video
from universe import BALL, BALL_WORLD, EMPTY_SCENE, ROBOTS, Raw, Server, cause
from web import Site
from wire import Wire

CUBE = "{name: c, shape: mesh, file: ./cube.stl, position: [2.5, 0, 1]}"
CUBE_AHEAD = "1.000,1.500,v"


@pytest.fixture
def ocean(server):
    between = Wire(server.address)
    yield between
    between.close()


def add_cube(server, who):
    # Large enough to come in several parts.
    shapes.write_stl("cube.stl", list(shapes.box([-1] * 3, [1] * 3)) * 500)
    server.world(who, "add", "w", CUBE)


def try_bridge(ada, *words, status=3):
    words = "--as", ada, "--world", "w", "--robot", "a", "--link", "pty:x", *words
    return run("bridge", *words, status=status).stderr


def test_each_edit_reaches_the_replica_and_outlasts_its_death(server, ada):
    server.create(ada, scene=EMPTY_SCENE)
    server.world(ada, "add", "w", BALL)
    running, cable = server.bridge(ada, "w", "a", "--local")
    assert cable.ask(AT_ORIGIN) == BALL_AHEAD
    add_cube(server, ada)
    comes_to_read(cable, CUBE_AHEAD)
    for words, expected in [
        (("move", "w", "c", 3, 0, 1, 0, 0, -45), "1.000,1.586,v"),
        (("move", "w", "ball", 1.5, 0, 1), "1.000,1.000,v"),
        (("remove", "w", "ball"), "1.000,1.586,v"),
    ]:
        server.world(ada, *words)
        comes_to_read(cable, expected)
    os.kill(children_of(running.pid)[0], signal.SIGKILL)
    running.wait_for("the world is back")
    assert eventually(lambda: {cable.ask(AT_ORIGIN)} - {STALE}) == {"1.000,1.586,v"}
    server.world(ada, "reset", "w")
    comes_to_read(cable, CLEAR)
    assert cause(Raw(ada).ask(world="w", follow=dict(time=5))) == "MALFORMED"


def test_the_replica_keeps_the_worlds_clock(server, ada):
    mover = "{name: m, shape: sphere, radius: 0.5, position: [3, 0, 1], speed: 0.25, "
    mover += "waypoints: [[19, 0, 1]]}"
    server.create(ada, scene=f"format: 1\nobstacles: [{mover}]" + ROBOTS)
    _, cable = server.bridge(ada, "w", "a", "--local")
    eventually(lambda: range_ahead(cable) > 2.6)
    server.world(ada, "pause", "w")
    paused_at = Raw(ada).ask(world="w", heartbeat={}).tick * 0.02
    comes_to_read(cable, f"1.000,{2.5 + 0.25 * paused_at:.3f},v")
    server.world(ada, "reset", "w")
    comes_to_read(cable, BALL_AHEAD)
    server.world(ada, "resume", "w")
    eventually(lambda: range_ahead(cable) > 2.55)


def test_a_far_world_gets_a_replica_unless_that_is_refused(server, ada, ocean):
    server.create(ada)
    ocean.delay = 0.03
    chosen, cable = server.bridge(ada, "w", "a", *ocean.words, deadline=0.05)
    assert "a replica beside the robot" in chosen.said and children_of(chosen.pid)
    comes_to_read(cable, BALL_AHEAD)
    refused, cable = server.bridge(ada, "w", "b", *ocean.words, "--no-local", deadline=0.05)
    assert "readings will go stale" in refused.said and not children_of(refused.pid)
    assert cable.ask(AT_ORIGIN) == STALE


def test_flags_that_make_no_sense(server, ada):
    server.create(ada, scene="format: 1\nrobots: [{name: a, model: kinematic}]")
    assert "virtual vehicle" in try_bridge(ada, "--local", status=2)
    assert "not both" in try_bridge(ada, "--local", "--no-local", status=2)
    assert "is for --world" in run("bridge", "demo", "--local", status=2).stderr


def test_the_robot_is_in_the_far_world_for_all_to_meet(start):
    server = Server(start, "--record")
    ada = server.invite("ada", "blue")
    server.create(ada, scene=EMPTY_SCENE)
    (local, a), (direct, b) = server.bridge(ada, "w", "a", "--local"), server.bridge(ada, "w", "b")
    facing = "1,5,0,1,0,0,180,inf"
    eventually(lambda: [a.ask(AT_ORIGIN), b.ask(facing)] == ["1.000,4.500,v"] * 2)
    watcher = Raw(ada)

    def shown():
        watcher.send(world="w", subscribe=dict(period=0.02, detail="DETAIL_ROBOTS"))
        a.ask(AT_ORIGIN)
        return any(s.robot == "a" and s.samples for s in watcher.receive().snapshot.activities)

    eventually(shown)
    b.ask("2,0.9,0,1,0,0,180,inf")
    direct.wait_for("collision with a")
    eventually(lambda: a.ask(AT_ORIGIN) and "collision with b" in local.said)
    direct.stop()
    comes_to_read(a, CLEAR)
    local.stop()
    server.running.stop()
    [kept] = Path("state").rglob("*.mcap")
    assert "4.500" in {
        row["fore"] for row in table(run("fuse", "upload.yaml", kept, "--robot", "a").stdout)
    }


def test_the_far_ghost_is_where_the_replica_has_localized_it(server, ada):
    server.create(ada, scene=ring_scene(BOX, "localize: walls"))
    words = "--link", "pty:robot", "--protocol", "text", "--deadline", 2, "--local"
    server.start("bridge", "--as", ada, "--world", "w", *words)
    cable, watcher, times = Cable.to_pty("robot"), Raw(ada), itertools.count(0, 0.2)
    ranges = ",".join(f"{box_range(1, 0.5, 45 * i):.3f}" for i in range(8))

    def is_at_the_true_place():
        cable.ask(f"{next(times):.1f},0.7,0.3,1,0,0,5,{ranges}")
        watcher.send(world="w", subscribe=dict(period=0.02))
        ghosts = watcher.receive().snapshot.ghosts
        return ghosts and math.hypot(ghosts[0].pose.x - 1, ghosts[0].pose.y - 0.5) < 0.05

    eventually(is_at_the_true_place)


def test_others_are_where_they_are_now_and_gone_in_an_outage(server, ada, ocean):
    """Each goes at 2 m/s, so its last snapshot is 0.3 m behind it."""
    robots = "[{name: a, sensors: [{name: fore, max: 200}]}, {name: b, radius: 0.5}]"
    server.create(ada, scene=f"format: 1\nrobots: {robots}")
    ocean.delay = 0.15
    _, cable = server.bridge(ada, "w", "a", "--local", *ocean.words)
    other, began, errors = Raw(ada), time.monotonic(), []
    other.ask(world="w", join=dict(robot="b", token=1))

    def is_kept_up_with():
        at = 5 + 2 * (time.monotonic() - began)
        other.ask(world="w", sense=dict(time=at / 2, pose=dict(x=at, z=1)))
        errors.append(abs(range_ahead(cable) - (at - 0.5)))
        return len(errors) > 30 and statistics.median(errors[-30:]) < 0.12

    eventually(is_kept_up_with)
    ocean.cut()
    comes_to_read(cable, CLEAR)


def test_vehicles_move_as_the_far_world_moves_them(server, ada):
    robots = "[{name: a, sensors: [{name: fore, max: 20}]}, "
    robots += "{name: v, model: kinematic, radius: 0.5, position: [3, 0, 1]}]"
    server.create(ada, scene=f"format: 1\nrobots: {robots}")
    running, cable = server.bridge(ada, "w", "a", "--local")
    comes_to_read(cable, BALL_AHEAD)
    order = dict(vehicle="v", pose=dict(x=7, z=1))
    assert Raw(ada).ask(world="w", drive=dict(orders=[order])).HasField("driven")
    comes_to_read(cable, "1.000,6.500,v")
    server.running.stop()
    comes_to_read(cable, CLEAR)


def test_a_vehicle_is_where_it_is_now(server, ada, ocean):
    """It goes at 2 m/s, so its last snapshot is 0.3 m behind it."""
    robots = "[{name: a, sensors: [{name: fore, max: 500}]}, "
    robots += "{name: v, model: kinematic, radius: 0.5, position: [3, 0, 1], speed: 2}]"
    server.create(ada, scene=f"format: 1\nrobots: {robots}")
    ocean.delay = 0.15
    _, cable = server.bridge(ada, "w", "a", "--local", *ocean.words)
    clock, errors = Raw(ada), []

    def is_kept_up_with():
        seconds = clock.ask(world="w", heartbeat={}).tick * 0.02
        errors.append(abs(range_ahead(cable) - (2.5 + 2 * seconds)))
        return len(errors) > 30 and statistics.median(errors[-30:]) < 0.12

    eventually(is_kept_up_with)


def test_an_outage_is_ridden_out_and_told(server, ada, ocean):
    server.create(ada)
    words = "--local", "--record", "run.mcap", "--http", "127.0.0.1:0", *ocean.words
    running, cable = server.bridge(ada, "w", "a", *words)
    page = Site(running).watch("blue/w")
    ocean.cut()
    server.world(ada, "move", "w", "ball", 6, 0, 1)
    running.wait_for("OFFLINE: no news")
    page.until("status", lambda status: status["bridge"]["state"] == "OFFLINE")
    assert cable.ask(AT_ORIGIN) == BALL_AHEAD
    ocean.mend()
    comes_to_read(cable, "1.000,5.500,v")
    page.until("status", lambda status: status["bridge"]["state"] == "fusing")
    server.running.stop(signal.SIGKILL)
    server.restart()
    eventually(lambda: server.state_of("blue")["agents"])
    server.world(ada, "remove", "w", "ball")
    comes_to_read(cable, CLEAR)
    assert running.stop() == 0 and "outages: " in running.said and "stale" not in running.said
    kinds = [event["kind"] for event in values(read_mcap("run.mcap"), "/events")]
    assert "online" in kinds[kinds.index("offline") :]


def test_an_edit_that_was_missed_does_not_land_on_the_robot(server, ada, ocean):
    server.create(ada, scene=BALL_WORLD.replace("name: a,", "name: a, position: [-5, 0, 1],"))
    running, cable = server.bridge(ada, "w", "a", "--local", "--record", "run.mcap", *ocean.words)
    ocean.cut()
    running.wait_for("OFFLINE")
    assert cable.ask(AT_ORIGIN) == BALL_AHEAD
    server.world(ada, "move", "w", "ball", 0.6, 0, 1)
    ocean.mend()
    running.wait_for("holding back 'ball'")
    assert cable.ask(AT_ORIGIN) == BALL_AHEAD
    ocean.cut()
    eventually(lambda: cable.ask("1,-1,0,1,0,0,0,inf") == "1.000,1.100,v")
    running.wait_for("no longer holding back 'ball'")
    assert running.stop() == 0 and "collision with" not in running.said
    kinds = [event["kind"] for event in values(read_mcap("run.mcap"), "/events")]
    assert "let in" in kinds[kinds.index("held back") :]
    again = [row["fore"] for row in table(run("fuse", "upload.yaml", "run.mcap").stdout)]
    assert again[:2] == ["2.500", "2.500"] and again[-1] == "1.100"


def test_it_starts_offline_with_the_edits_last_known_and_then_joins(server, ada):
    server.create(ada)
    running, cable = server.bridge(ada, "w", "a", "--local")
    add_cube(server, ada)
    comes_to_read(cable, CUBE_AHEAD)
    running.stop()
    server.world(ada, "remove", "w", "c")
    server.running.stop()
    running, cable = server.bridge(ada, "blue/w", "a", "--local", "--record", "run.mcap")
    running.wait_for("OFFLINE: started from the cache")
    assert cable.ask(AT_ORIGIN) == CUBE_AHEAD
    server.restart()
    comes_to_read(cable, BALL_AHEAD)
    running.wait_for("online after")  # the edit can come before the robot is let in
    assert running.stop() == 0 and "online after" in running.said
    assert any(name.endswith("/cube.stl") for name in attachments(read_mcap("run.mcap")))


def test_a_cache_that_cannot_be_used_is_named(server, ada, start):
    server.create(ada)
    server.bridge(ada, "w", "a", "--local")[0].stop()
    server.running.stop()
    [kept] = Path("cache/ghostpool").glob("*.world")
    [text] = Path("cache/ghostpool").glob("?" * 64)
    tries = []
    for name, damage in [
        ("is damaged", lambda: (copy / kept.name).write_bytes(kept.read_bytes()[:20])),
        ("upload.yaml is missing or damaged", lambda: (copy / text.name).write_text("format: 1")),
        ("has no copy", lambda: (copy / kept.name).unlink()),
        ("With --local it would start", None),
    ]:
        copy = Path(f"cache-{len(tries)}/ghostpool")
        copy.mkdir(parents=True)
        for file in kept, text:
            (copy / file.name).write_bytes(file.read_bytes())
        words = ["bridge", "--as", ada, "--world", "w", "--link", "pty:x"]
        if damage:
            damage()
            words.append("--local")
        home = dict(os.environ, XDG_CACHE_HOME=str(copy.parent))
        tries.append((name, start(*words, ready=False, env=home)))
    for name, running in tries:
        assert running.wait() == 3 and name in running.said


@pytest.mark.parametrize("how", ["revoke", "delete"])
def test_being_shut_out_is_not_an_outage(server, ada, how):
    server.create(ada)
    running, cable = server.bridge(ada, "w", "a", "--local")
    [kept] = eventually(lambda: list(Path("cache/ghostpool").glob("*.world")))
    copy = kept.read_bytes()
    if how == "revoke":
        run("revoke", "ada", "--as", server.admin)
    else:
        server.world(ada, "delete", "w")
    running.wait_for("shut out of the world")
    assert cable.ask(AT_ORIGIN) == STALE
    eventually(lambda: not kept.exists())
    kept.write_bytes(copy)
    assert ("revoked" if how == "revoke" else "no world 'w'") in try_bridge(ada, "--local")
    assert not kept.exists()
    if how == "delete":
        server.create(ada, scene=BALL_WORLD.replace("[3, 0, 1]", "[4, 0, 1]"))
        assert eventually(lambda: {cable.ask(AT_ORIGIN)} - {STALE}) == {"1.000,3.500,v"}


def test_a_deleted_world_is_not_fused_again_for_one_that_takes_its_name_at_once(server, ada):
    server.create(ada)
    running, cable = server.bridge(ada, "w", "a", "--local")
    owner = Raw(ada)
    owner.ask(world="w", delete_world={})
    running.wait_for("shut out of the world")
    owner.create("w", {"s.yaml": EMPTY_SCENE.encode()})
    running.wait_for("online after")
    assert "made again" in running.said.split("online after")[0]
    assert eventually(lambda: {cable.ask(AT_ORIGIN)} - {STALE}) == {CLEAR}


def test_the_command_link_and_a_tap_work_through_it(server, ada, start):
    sensors = "[{name: s, max: 20}, {name: modem, type: modem, bitrate: 50000}]"
    other = "{name: auv, model: kinematic, position: [30, 40, 1], "
    other += "sensors: [{type: modem, bitrate: 50000}]}"
    robots = f"[{{name: a, position: [0, 0, 1], sensors: {sensors}}}, {other}]"
    server.create(ada, scene=f"format: 1\nobstacles: [{BALL}]\nrobots: {robots}")
    taps = (
        'sensor: modem, protocol: pipe, to: auv, client: "pty:modem"',
        'sensor: s, protocol: ping1d, client: "pty:ping"',
    )
    rig = write("rig.yaml", devices.rig(*taps))
    start(
        "bridge",
        "--as",
        ada,
        "--world",
        "w",
        "--robot",
        "a",
        "--rig",
        rig,
        "--local",
        "--deadline",
        2,
    )
    modem, ping = Cable.to_pty("modem"), Cable.to_pty("ping")
    ping.send(devices.request(1211))
    assert devices.simple(2500)[8:12] in devices.next_ping(ping)[-1]
    modem.send("report\n")
    assert modem.line() == "at 30 40 1 100"


def test_a_camera_is_fused_beside_the_robot_and_seen_from_afar(server, ada, start):
    server.create(ada, scene=scene(plate(1)))
    video = Video()
    try:
        rig = write("rig.yaml", video.rig(device=""))
        start("bridge", "--as", ada, "--world", "w", "--rig", rig, "--local")
        video.wait_for_plate()
        watcher, peek = Raw(ada), dict(world="w", peek=dict(sensor="cam"))
        eventually(lambda: len(watcher.ask(**peek).pictures.thumbnails) == 3)
        server.running.stop()
        video.wait_for_plate()
    finally:
        video.end(video.player)
