"""Replays, and what a server records."""

import math
import resource
import signal
import time
from functools import partial
from pathlib import Path

import ghostpool
import pytest
from harness import PATIENCE, Cable, eventually, run, table, write
from recordings import (
    COURSE,
    attachments,
    chunks_of,
    fused_as_replies,
    lines_along_x,
    read_mcap,
    swim,
    values,
    verdict,
    with_keyboard,
)
from universe import BALL_WORLD, Raw, Server

PLATE = "v 0 -2 -2\nv 0 2 -2\nv 0 0 2\nf 1 2 3\n"


@pytest.fixture
def demo():
    run("demo", "--headless", "--fast", "--record", "demo.mcap")
    return "demo.mcap"


def numbers(line):
    return [float(cell) for cell in line.split(",")]


def test_out_of_a_link_as_the_robots_sensors(bridge, start):
    lines = lines_along_x(5)
    replies = swim(bridge, COURSE, lines)

    def heard(*words):
        running = start("replay", "run.mcap", "--link", "pty:out", "--speed", 100, *words)
        cable = Cable.to_pty("out")
        got = [cable.line() for _ in lines]
        assert running.wait() == 0
        return got

    assert list(map(numbers, heard())) == list(map(numbers, lines))
    assert numbers(heard("--fused")[4])[7] == 8 - 0.4
    assert heard("--raw", "robot") == lines
    assert heard("--raw", "robot", "--fused") == replies
    said = run("replay", "run.mcap", "--link", "pty:out", "--raw", "robbot", status=2).stderr
    assert "did you mean 'robot'" in said


def test_speed_pause_and_seek(demo, start):
    words = ("--link", "pty:out", "--speed", 10, "--from", 20)
    running, keyboard = with_keyboard(start, "replay", demo, *words)
    began = time.monotonic()
    cable = Cable.to_pty("out")

    def next_time():
        return float(cable.line().split(",")[0])

    assert 20 <= next_time() < 20.3
    while next_time() < 25:
        pass
    assert 0.5 <= time.monotonic() - began < 4
    keyboard.send(" ")
    running.wait_for("paused at")
    while cable.fill(0.3):
        pass
    paused_at, cable.buffer = float(running.said.split("paused at ")[1].split()[0]), b""
    assert running.process.poll() is None and 25 <= paused_at < 40
    keyboard.send(",")
    running.wait_for("paused at", 2)
    keyboard.send(" ")
    assert next_time() == pytest.approx(paused_at - 10, abs=0.3)
    keyboard.send("q")
    assert running.wait() == 0


def test_a_live_robot_meets_a_recorded_one(bridge, server, start):
    swim(bridge, COURSE, ["0,4,0,1,0,0,0,6,4.9"])
    ada = server.invite("ada", "red")
    server.create(ada, scene=BALL_WORLD.replace("[3, 0, 1]", "[9, 0, 1]"))
    _, cable = server.bridge(ada)
    words = ("replay", "run.mcap", "--as", ada, "--world", "w")
    assert "no robot 'tb'" in run(*words, status=2).stderr
    replay = start(*words, "--play-as", "b", "--loop")
    eventually(lambda: cable.ask("0,0,0,1,0,0,0,inf") == "0.000,3.750,v")  # its hull is 0.25 m
    assert replay.stop() == 0
    eventually(lambda: cable.ask("0,0,0,1,0,0,0,inf") == "0.000,8.500,v")


def shared_afternoon(server, ada):
    """Robot a looks along x while the world is edited and robot b comes and goes."""
    server.create(ada)
    running, cable = server.bridge(ada, "w", "a", "--record", "a.mcap")
    replies = []

    def look(expected):
        replies.append(cable.ask(f"{len(replies)},0,0,1,0,0,0,15"))
        assert replies[-1].split(",")[1] == expected

    look("2.500")
    server.world(ada, "move", "w", "ball", 6, 0, 1)
    look("5.500")
    write("plate.obj", PLATE)
    server.world(ada, "add", "w", "{name: plate, shape: mesh, file: plate.obj, position: [4,0,1]}")
    look("4.000")
    other, other_cable = server.bridge(ada, "w", "b")
    other_cable.ask("0,2,0,1,0,0,0,15")
    look("1.500")
    other.stop()
    eventually(lambda: len(server.state_of("red")["agents"]) == 1)
    look("4.000")
    server.world(ada, "remove", "w", "plate")
    server.world(ada, "remove", "w", "ball")
    look("15.000")
    server.world(ada, "reset", "w")
    look("2.500")
    server.world(ada, "move", "w", "ball", 7, 0, 1)
    look("6.500")
    assert running.stop() == 0
    return replies


def test_edits_and_company_are_in_both_the_bridges_and_the_servers_recording(start):
    server = Server(start, "--record")
    ada, eve = server.invite("ada", "red"), server.invite("eve", "blue")
    fan = server.invite("fan", "red", "spectator")
    replies = shared_afternoon(server, ada)
    assert fused_as_replies("a.mcap", "a.mcap") == replies
    assert PLATE.encode() in attachments(read_mcap("a.mcap")).values()
    changed = write("changed.yaml", BALL_WORLD + "seed: 1")
    assert fused_as_replies(changed, "a.mcap", "--with-edits") == replies
    assert {row["fore"] for row in table(run("fuse", changed, "a.mcap").stdout)} == {"2.500"}

    name = eventually(lambda: run("recordings", "list", "--as", ada).stdout).split()[0]
    assert "still writing" in run("recordings", "delete", name, "--as", ada, status=3).stderr
    server.running.stop()
    server.restart()
    assert run("recordings", "list", "--as", eve).stdout == ""
    for who, asked, status in (eve, name, 3), (fan, name, 3), (ada, "../../admin.key", 2):
        run("recordings", "get", asked, "--as", who, "--out", "no.mcap", status=status)
    run("recordings", "get", name, "--as", ada)
    full_disk = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (999, 999))
    run("recordings", "get", name, "--as", ada, "--overwrite", status=2, preexec_fn=full_disk)
    assert not [*Path().glob("*.part"), *Path().glob("no.mcap")]
    assert fused_as_replies(name, name, "--robot", "a") == replies
    assert verdict("report", name, "--robot", "a", status=0)["doubt"] is None
    mcap = read_mcap(name)
    assert [sample["readings"][0]["real"] for sample in values(mcap, "/a/samples")] == [15] * 8
    assert {"kind": "move", "subject": "ball", "text": "red/ada"} in values(mcap, "/events")
    run("recordings", "delete", name, "--as", ada)
    assert run("recordings", "list", "--as", ada).stdout == ""

    watcher = Raw(fan)
    replay = start("replay", "a.mcap", "--as", ada, "--world", "shown", "--create", "--speed", 0.5)
    seen, ghosts = set(), set()
    while replay.process.poll() is None:
        watcher.send(world="shown", subscribe=dict(period=0.02))
        while reply := watcher.receive(0.01):
            ghosts |= {(ghost.name, ghost.pose.z) for ghost in reply.snapshot.ghosts}
            seen |= {(each.name, each.pose.x) for each in reply.snapshot.obstacles}
    assert replay.wait() == 0 and ghosts == {("a", 1)}
    assert {("plate", 4), ("ball", 6), ("ball", 7)} <= seen


def test_an_edit_outlasts_the_chunk_that_held_it_and_a_seek_past_it(server):
    ada = server.invite("ada", "red")
    server.create(ada)
    running, cable = server.bridge(ada, "w", "a", "--record", "a.mcap")
    server.world(ada, "move", "w", "ball", 6, 0, 1)
    began = time.monotonic()
    while (now := time.monotonic() - began) < 4:
        cable.ask(f"{now:.2f},0,0,1,0,0,0,15")
        time.sleep(0.05)
    running.stop()
    data = bytearray(Path("a.mcap").read_bytes())
    for chunk in chunks_of("a.mcap")[:2]:
        data[sum(chunk) // 2] ^= 0xFF
    Path("hurt.mcap").write_bytes(data)
    assert fused_as_replies("hurt.mcap", "hurt.mcap")[-1].endswith(",5.500,v")
    run("replay", "a.mcap", "--as", ada, "--world", "again", "--create", "--from", 3.7)
    assert server.bridge(ada, "again")[1].ask("0,0,0,1,0,0,0,15") == "0.000,5.500,v"


def test_a_server_records_what_a_python_robot_got(start):
    server = Server(start, "--record")
    ada = server.invite("ada", "red")
    server.create(ada)
    with ghostpool.connect(ada, "w", timeout=PATIENCE) as world:
        robot = world.join("a", deadline=5)
        for step, real in enumerate([7, 2, math.nan]):
            robot.fuse(ghostpool.Pose(0, 0, 1), {"fore": real}, time=step)
    server.running.stop()
    (path,) = Path("state/recordings").glob("*/*.mcap")
    rows = table(run("export", path, "--table").stdout)
    assert [row["fore"] for row in rows] == ["2.500", "2.000", "nan"]  # blind, just after a hit


def test_a_killed_bridge_that_never_fetched_an_added_mesh_still_has_its_run(server):
    ada = server.invite("ada", "red")
    server.create(ada)
    running, cable = server.bridge(ada, "w", "a", "--record", "a.mcap")
    write("plate.obj", PLATE)
    server.world(ada, "add", "w", "{shape: mesh, file: plate.obj, position: [2, 0, 1]}")
    eventually(lambda: cable.ask("0,0,0,1,0,0,0,15") and len(chunks_of("a.mcap")) >= 3)
    running.stop(signal.SIGKILL)
    assert table(run("export", "a.mcap", "--table").stdout)[0]["fore"] == "2.000"
    assert "cannot be made" in run("fuse", "a.mcap", "a.mcap").stderr
    assert verdict("report", "a.mcap", status=0)["least_clearance"] == pytest.approx(1.5)


def test_a_servers_recordings_keep_to_the_teams_quota(start):
    server = Server(start, "--record")
    ada = server.invite("ada", "red")
    server.create(ada)
    run("quota", "red", "--disk", 0.01, "--as", server.admin)
    world = server.state_of("red")["process"]  # which learns of it within a second
    eventually(lambda: resource.prlimit(world, resource.RLIMIT_FSIZE)[0] == 10_000)
    running, cable = server.bridge(ada)

    def swims_until_told():
        assert cable.ask("0,0,0,1,0,0,0,15") == "0.000,2.500,v"
        return "red/w: warning: the recording has dropped" in server.running.said

    eventually(swims_until_told)
    (path,) = Path("state/recordings").glob("*/*.mcap")
    assert 0 < path.stat().st_size <= 10_000
    assert running.stop() == 0
