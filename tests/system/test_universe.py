"""Teams, worlds and edits on a server, as people use them."""

import json
import os
import signal
import sqlite3
import time
from pathlib import Path

import numpy as np
import shapes
from harness import children_of, eventually, free_port, run, write
from universe import BALL, BALL_WORLD, EMPTY_SCENE, ROBOTS, Raw, Server, cause, keys_of

AT_ORIGIN = "1,0,0,1,0,0,0,inf"
CLEAR, BALL_AHEAD = "1.000,inf,r", "1.000,2.500,v"


def test_two_hulls_see_each_other_in_one_world_and_not_in_two(server, ada):
    bob = server.invite("bob", "red")
    for who in (ada, bob):
        server.create(who, scene=EMPTY_SCENE)
    (_, a), (apart, b) = server.bridge(ada), server.bridge(bob, "w", "b")
    facing = "1,5,0,1,0,0,180,inf"
    assert [a.ask(AT_ORIGIN), b.ask(facing), a.ask(AT_ORIGIN)] == [CLEAR] * 3
    server.world(ada, "share", "w", "red")
    together, b = server.bridge(bob, "blue/w", "b")
    assert [b.ask(facing), a.ask(AT_ORIGIN)] == ["1.000,4.500,v"] * 2
    b.ask("2,0.9,0,1,0,0,180,inf")
    together.wait_for("collision with a")
    server.world(ada, "unshare", "w", "red")
    assert [b.ask("3,5,0,1,0,0,180,7"), a.ask(AT_ORIGIN)] == ["3.000,7.000,s", CLEAR]
    assert "collision" not in apart.said


def test_each_edit_shows_in_the_next_reading(server, ada):
    server.create(ada, scene=EMPTY_SCENE)
    running, cable = server.bridge(ada)
    assert "round trip to the world is" in running.said and cable.ask(AT_ORIGIN) == CLEAR
    shapes.write_stl("cube.stl", shapes.box([-1] * 3, [1] * 3))
    for words, expected in [
        (("add", "w", BALL), BALL_AHEAD),
        (("move", "w", "ball", 6, 0, 1), "1.000,5.500,v"),
        (("pause", "w"), "1.000,5.500,v"),
        (
            ("add", "w", "{name: c, shape: mesh, file: ./cube.stl, position: [4, 0, 1]}"),
            "1.000,3.000,v",
        ),
        (("move", "w", "c", 4, 0, 1, 0, 0, -45), "1.000,2.586,v"),
        (("remove", "w", "c"), "1.000,5.500,v"),
        (("reset", "w", "--keep-edits"), "1.000,5.500,v"),
        (("reset", "w"), CLEAR),
    ]:
        server.world(ada, *words)
        assert cable.ask(AT_ORIGIN) == expected, words
    assert (
        "did you mean 'sphere'" in server.world(ada, "add", "w", "{shape: spehre}", status=2).stderr
    )
    assert "no obstacle 'ball'" in server.world(ada, "remove", "w", "ball", status=2).stderr


def test_edits_are_in_the_scenes_frame(server, ada):
    server.create(ada, scene="frame: enu\n" + EMPTY_SCENE)
    _, cable = server.bridge(ada)
    server.world(ada, "add", "w", "{name: x, shape: box, size: [1, 4, 1], position: [0, 5, -1]}")
    assert cable.ask("1,0,0,-1,0,0,90,inf") == "1.000,3.000,v"
    server.world(ada, "move", "w", "x", 0, 6, -1, 0, 0, 90)
    assert cable.ask("1,0,0,-1,0,0,90,inf") == "1.000,5.500,v"


def test_nothing_lands_on_a_live_robot_unless_forced(server, ada):
    server.create(ada)
    _, cable = server.bridge(ada)
    cable.ask(AT_ORIGIN)
    assert (
        "0.45 m from the live robot 'a'"
        in server.world(ada, "move", "w", "ball", 1.45, 0, 1, status=3).stderr
    )
    server.world(ada, "add", "w", "{shape: box, size: [9, 9, 9]}", status=3)
    assert cable.ask(AT_ORIGIN) == BALL_AHEAD
    server.world(ada, "move", "w", "ball", 1.55, 0, 1)
    server.world(ada, "move", "w", "ball", 1.2, 0, 1, "--force")
    assert cable.ask(AT_ORIGIN) == "1.000,0.700,v"
    cable.ask("2,3,0.6,1,0,0,0,inf")
    server.world(ada, "reset", "w", status=3)


def test_a_lock_keeps_others_edits_out(server, ada):
    cy = server.invite("cy", "blue")
    server.create(ada)
    server.world(ada, "lock", "w")
    for words in (("remove", "w", "ball"), ("pause", "w"), ("delete", "w"), ("unlock", "w")):
        assert "locked by blue/ada" in server.world(cy, *words, status=3).stderr
    server.world(ada, "pause", "w")
    server.world(cy, "unlock", "w", "--force")
    server.world(cy, "remove", "w", "ball")
    assert server.audit()[-4:] == [
        ("blue/ada", "lock", "blue/w"),
        ("blue/ada", "pause", "blue/w"),
        ("blue/cy", "unlock", "blue/w"),
        ("blue/cy", "remove", "blue/w"),
    ]


def test_an_obstacle_follows_its_waypoints_on_the_worlds_clock(server, ada):
    server.create(ada, scene=EMPTY_SCENE)
    way = "waypoints: [[3, 0, 1], [13, 0, 1]], speed: 2, repeat: bounce"
    diver = f"{{name: d, shape: sphere, radius: 0.5, {way}}}"
    server.world(ada, "add", "w", diver)
    _, cable = server.bridge(ada)
    time.sleep(0.3)
    server.world(ada, "pause", "w")
    gone = 2 * server.state_of("blue")["time"] % 20
    expected = f"1.000,{2.5 + min(gone, 20 - gone):.3f},v"
    assert gone > 0 and cable.ask(AT_ORIGIN) == expected
    time.sleep(0.1)
    assert cable.ask(AT_ORIGIN) == expected
    server.world(ada, "move", "w", "d", 8, 0, 1)
    assert cable.ask(AT_ORIGIN) == "1.000,7.500,v"
    server.world(ada, "resume", "w")
    eventually(lambda: cable.ask(AT_ORIGIN) != "1.000,7.500,v")


def test_roles(server, ada):
    eve, bob = server.invite("eve", "blue", "spectator"), server.invite("bob", "red")
    server.create(ada)
    server.world(ada, "share", "w", "red", "--role", "spectator")
    for watcher in (eve, bob):
        assert "blue/w" in server.world(watcher, "list").stdout
        for words in (("pause", "blue/w"), ("lock", "blue/w"), ("delete", "blue/w")):
            assert "role" in server.world(watcher, *words, status=3).stderr
        words = ("--as", watcher, "--world", "blue/w", "--robot", "a", "--link", "pty:x")
        assert "role" in run("bridge", *words, status=3).stderr
    server.world(eve, "create", "mine", "demo", status=3)
    run("invite", "--as", ada, "--team", "blue", "--out", "more.key", status=3)
    assert not Path("more.key").exists()
    server.world(ada, "share", "w", "red")
    server.world(bob, "pause", "blue/w")
    for outsider in (bob, server.admin):
        assert "TEAM/NAME" in server.world(outsider, "delete", "w", status=3).stderr
    assert "only the team 'blue'" in server.world(bob, "delete", "blue/w", status=3).stderr
    server.world(server.admin, "delete", "blue/w")


def test_one_agent_drives_a_robot_and_its_own_identity_takes_it_back(server, ada):
    cy = server.invite("cy", "blue")
    server.create(ada)
    first, old = server.bridge(ada)
    words = ("--as", cy, "--world", "w", "--robot", "a", "--link", "pty:x")
    assert "driven by blue/ada" in run("bridge", *words, status=3).stderr
    os.kill(first.pid, signal.SIGSTOP)  # as when a laptop's network drops
    second, new = server.bridge(ada)
    os.kill(first.pid, signal.SIGCONT)
    first.wait_for("driven by a newer program")
    assert (old.ask("1,0,0,1,0,0,0,7"), new.ask(AT_ORIGIN)) == ("1.000,7.000,s", BALL_AHEAD)
    second.stop()
    eventually(lambda: old.ask(AT_ORIGIN) == BALL_AHEAD)


def test_a_servers_scene_cannot_turn_off_real_echoes(server, ada):
    server.create(ada, scene=BALL_WORLD.replace("name: a,", "name: a, fusion: virtual,"))
    running, cable = server.bridge(ada)
    assert cable.ask("1,0,0,1,0,0,0,0.7") == "1.000,0.700,r" and "warning" in running.said
    _, cable = server.bridge(ada, "w", "a", "--fusion", "virtual")
    assert cable.ask("1,0,0,1,0,0,0,0.7") == BALL_AHEAD


def test_a_person_may_bring_their_own_key_and_use_a_tunnel(start):
    server = Server(start, "--public", "tcp://127.0.0.1:1")
    key = run("keygen", "--out", "me.key").stdout.strip()
    run("invite", "--as", server.admin, "--team", "far", "--public-key", key, "--out", "kim.txt")
    assert "secret_key" not in keys_of("kim.txt") and keys_of("kim.txt")["server"].endswith(":1")
    assert "accept" in run("status", "--as", "kim.txt", status=2).stderr
    Path("mailed").write_bytes(
        Path("kim.txt").read_text().replace("\n", "\r\n").encode("utf-8-sig")
    )
    run("accept", "mailed", "me.key")
    assert "cannot be reached" in run("status", "--as", "me.key", status=3).stderr
    assert "you are far/kim" in run("status", "--as", "me.key", "--server", server.address).stdout
    assert all(
        os.stat(f).st_mode & 0o077 == 0 for f in ("me.key", server.admin, "state/universe.db")
    )
    run("keygen", "--out", "me.key", status=2)


def test_meshes_travel_with_the_scene_and_are_cached_by_hash(server, ada):
    os.makedirs("site/scenes"), os.makedirs("site/parts")
    wall = shapes.box([-1, -1, -1], [1, 1, 1]).astype("<f4")
    Path("site/parts/wall.bin").write_bytes(wall.tobytes() + bytes(400_000))
    accessor = dict(
        bufferView=0, componentType=5126, count=36, type="VEC3", min=[-1] * 3, max=[1] * 3
    )
    gltf = dict(
        asset=dict(version="2.0"),
        scene=0,
        scenes=[dict(nodes=[0])],
        nodes=[dict(mesh=0)],
        meshes=[dict(primitives=[dict(attributes=dict(POSITION=0))])],
        accessors=[accessor],
        bufferViews=[dict(buffer=0, byteLength=432)],
        buffers=[dict(uri="wall.bin", byteLength=432)],
    )
    write("site/parts/wall.gltf", json.dumps(gltf))
    scene = "format: 1\nobstacles: [{shape: mesh, file: ../parts/wall.gltf, position: [5, 0, 1]}]"
    created = server.world(ada, "create", "w", write("site/scenes/s.yaml", scene + ROBOTS))
    assert "uploading [####" in created.stderr
    assert "uploading" not in server.world(ada, "create", "w2", "site/scenes/s.yaml").stderr
    os.rename("site", "gone")
    running, cable = server.bridge(ada)
    assert "fetching [####" in running.said and cable.ask(AT_ORIGIN) == "1.000,4.000,v"
    assert "fetching" not in server.bridge(ada, "w2")[0].said
    server.world(ada, "add", "w", "{shape: mesh, file: gone/parts/wall.gltf, position: [3, 0, 1]}")
    assert cable.ask(AT_ORIGIN) == "1.000,2.000,v"
    server.world(ada, "delete", "w")
    assert server.bridge(ada, "w2", "b")[1].ask(AT_ORIGIN) == "1.000,4.000,v"
    server.world(ada, "delete", "w2")
    eventually(lambda: not list(Path("state/assets").glob("*/*")))


def test_an_unused_world_has_no_process_and_wakes_as_it_was(start):
    server = Server(start, "--dormant-after", "0.3")
    ada = server.invite("ada", "blue")
    server.create(ada)
    server.world(ada, "move", "w", "ball", 4, 0, 1)
    eventually(lambda: not children_of(server.running.pid))
    assert server.state_of("blue")["state"] == "dormant"
    assert server.bridge(ada)[1].ask(AT_ORIGIN) == "1.000,3.500,v"


def test_a_world_is_restarted_and_set_aside_after_three_crashes(server, ada):
    server.create(ada)
    server.world(ada, "move", "w", "ball", 4, 0, 1)
    running, cable = server.bridge(ada)
    for crash, blow in enumerate([signal.SIGKILL, signal.SIGSTOP, signal.SIGSEGV], 1):
        eventually(lambda: cable.ask(AT_ORIGIN) == "1.000,3.500,v")
        os.kill(server.state_of("blue")["process"], blow)
        server.running.wait_for("blue/w crashed", crash)
    assert "stopped answering" in server.running.said and not children_of(server.running.pid)
    state = server.state_of("blue")
    assert state["state"] == "set aside" and (
        "signal 11" in state["cause"] or "ABORT" in state["cause"]
    )
    running.wait_for("set aside")
    assert cable.ask("1,0,0,1,0,0,0,7") == "1.000,7.000,s"
    server.world(ada, "resume", "w")
    eventually(lambda: cable.ask(AT_ORIGIN) == "1.000,3.500,v")


def test_quotas(server, ada):
    bob = server.invite("bob", "red")
    run("quota", "blue", "--as", server.admin, "--worlds", 1, "--agents", 1, "--disk", 0.1)
    shapes.write_stl("big.stl", np.random.default_rng(1).random((3000, 3, 3)))
    big = write("big.yaml", "format: 1\nobstacles: [{shape: mesh, file: big.stl}]")
    assert "disk quota" in server.world(ada, "create", "big", big, status=3).stderr
    server.create(ada)
    assert "quota is 1 worlds" in server.world(ada, "create", "more", "demo", status=3).stderr
    server.bridge(ada)
    assert cause(Raw(ada).ask(world="w", subscribe={})) == "QUOTA"
    server.world(bob, "create", "big", big)

    run("quota", "blue", "--as", server.admin, "--rate", 50)
    eager = Raw(ada)
    for _ in range(500):
        eager.send(heartbeat={})
    assert [cause(eager.receive()) for _ in range(500)].count("QUOTA") > 250
    assert cause(Raw(bob).ask(heartbeat={})) is None
    causes = [time.sleep(0.005) or cause(eager.ask(heartbeat={})) for _ in range(200)]
    assert None in causes[100:]  # a client that stays over its rate loses only the excess


def test_a_team_over_its_processor_time_is_held_back_and_no_other(server, ada):
    bob = server.invite("bob", "red")
    for who in (ada, bob):
        server.create(who)
    run("quota", "blue", "--as", server.admin, "--cpu", 0.002)
    greedy, modest = (server.bridge(who, deadline=d)[1] for who, d in ((ada, 0.5), (bob, 2)))
    stat = Path(f"/proc/{server.state_of('blue')['process']}/stat")
    eventually(lambda: greedy.ask(AT_ORIGIN).endswith("s") and stat.read_text().split()[2] == "T")
    assert modest.ask(AT_ORIGIN) == BALL_AHEAD
    run("quota", "blue", "--as", server.admin, "--cpu", 1)
    eventually(lambda: greedy.ask(AT_ORIGIN) == BALL_AHEAD)


def test_the_state_folder_is_one_servers_and_has_a_version(server):
    words = ("serve", "--state", "state", "--listen", f"tcp://localhost:{free_port()}")
    assert "another server" in run(*words, status=3).stderr
    assert "in use" in run("serve", "--state", "other", "--listen", server.address, status=3).stderr
    old = keys_of(server.admin)
    assert server.running.stop() == 0
    os.rename(server.admin, "lost.key")
    server.restart()
    assert keys_of(server.admin)["server_key"] == old["server_key"] and server.status()
    assert "revoked" in run("status", "--as", "lost.key", status=3).stderr
    server.running.stop()
    with sqlite3.connect("state/universe.db") as database:
        assert database.execute("PRAGMA user_version").fetchone() == (3,)
        database.execute("PRAGMA user_version = 99")
    assert "newer" in run(*words, status=2).stderr


def test_an_edit_that_a_crash_swallows_is_refused_and_not_made(server, ada):
    server.create(ada)
    world, editor = server.state_of("blue")["process"], Raw(ada)
    os.kill(world, signal.SIGSTOP)
    editor.send(world="w", edit=dict(action="REMOVE", name="ball"))
    editor.ask(heartbeat={})
    os.kill(world, signal.SIGKILL)
    assert cause(editor.receive()) == "FAILED"
    assert server.bridge(ada)[1].ask(AT_ORIGIN) == BALL_AHEAD


def test_a_removed_mesh_gives_its_room_back(server, ada):
    server.create(ada)
    shapes.write_stl("extra.stl", shapes.box([0] * 3, [1] * 3))
    before = set(Path("state/assets").glob("*/*"))
    server.world(ada, "add", "w", "{name: e, shape: mesh, file: extra.stl, position: [0, 9, 1]}")
    assert set(Path("state/assets").glob("*/*")) > before
    server.world(ada, "remove", "w", "e")
    eventually(lambda: set(Path("state/assets").glob("*/*")) == before)


def test_added_meshes_are_there_again_after_the_server_is_killed(server, ada):
    server.create(ada, scene=EMPTY_SCENE)
    for name, side in ("near", 1), ("far", 2):
        shapes.write_stl("part.stl", shapes.box([0, -side, -side], [side] * 3))
        mesh = f"{{name: {name}, shape: mesh, file: part.stl, position: [{3 * side}, 0, 1]}}"
        server.world(ada, "add", "w", mesh)
    server.world(ada, "move", "w", "far", 7, 1.5, 1)
    os.remove("part.stl")
    server.running.stop(signal.SIGKILL)
    server.restart()
    _, cable = server.bridge(ada)
    assert cable.ask(AT_ORIGIN) == "1.000,3.000,v"
    server.world(ada, "remove", "w", "near")
    assert cable.ask(AT_ORIGIN) == "1.000,7.000,v"  # the smaller part would be missed
