"""Worlds on other machines, and what must hold when those fail."""

import os
import signal
import time
from pathlib import Path

import pytest
import shapes
from cluster import Census, Editor, Repeating, obstacles_of, start_node
from harness import eventually, free_port, is_alive, run, write
from prometheus_client.parser import text_string_to_metric_families
from recordings import fused_as_replies
from universe import BALL_WORLD, Raw, Server, cause
from web import Site, token_of
from wire import Wire

ASKED, FUSED, STALE = "1,0,0,1,0,0,0,7", "1.000,2.500,v", "1.000,7.000,s"
MESH = "{name: wall, shape: mesh, file: wall.stl}"


def running_on(server, node, team="blue"):
    world = server.state_of(team)
    return (
        world
        if world["state"] == "running" and world["node"] == node and world["process"]
        else None
    )


@pytest.mark.parametrize("fault", ["killed", "stopped", "cut off"])
def test_a_lost_node_s_world_goes_on_elsewhere_once_and_with_every_edit(start, fault):
    server = Server(start, "--lease", 1.5)
    ada, wire = server.invite("ada", "blue"), Wire(server.address)
    first = start_node(server, "first", "--server", wire.address)
    server.create(ada)
    second = start_node(server, "second")
    cable = server.bridge(ada, deadline=0.2)[1]
    before = eventually(lambda: running_on(server, "admin/first"))
    census, editor, answers = Census(server.running, first, second), Editor(ada), []
    census.take()

    def still_answered():
        answers.append(cable.ask(ASKED))

    with Repeating(census.take, 0.005), Repeating(still_answered, 0.02):
        with Repeating(editor.add_one, 0.02):
            editor.wait_for_more()
            if fault in ("killed", "stopped"):
                os.kill(first.pid, signal.SIGKILL if fault == "killed" else signal.SIGSTOP)
            else:
                wire.cut(only_up=True)  # so that the world makes an edit that is never stored
                time.sleep(0.2)
                wire.cut()
            after = eventually(lambda: running_on(server, "admin/second"))
            assert not is_alive(before["process"]) and after["epoch"] > before["epoch"]
            editor.wait_for_more()
            wire.mend()
            if fault == "killed":
                census.parents.append(start_node(server, "first"))
            else:
                os.kill(first.pid, signal.SIGCONT)
                first.wait_for("back, and hosting")
            editor.wait_for_more()
        eventually(lambda: answers[-1] == FUSED)
    assert census.seen[:2] == [before["process"], after["process"]]
    assert set(answers) == {FUSED, STALE}
    assert obstacles_of(ada) == {"ball", *editor.acknowledged}
    assert server.status()["nodes"][0]["losses"] >= 1 and not server.state_of("blue")["cause"]


def test_a_lost_node_s_worlds_start_in_turn_and_one_that_is_wanted_among_the_first(start):
    server = Server(start, "--lease", 1.5)
    ada = Raw(server.invite("ada", "blue"))
    node = start_node(server, "n")
    for number in range(10):
        ada.create(f"w{number}", {"s.yaml": BALL_WORLD.encode()})

    def restarted():
        worlds = server.status()["worlds"]
        return all(world["process"] and not world["node"] for world in worlds) and worlds

    with Repeating(lambda: ada.send(world="w0", heartbeat={}), 0.05):
        os.kill(node.pid, signal.SIGKILL)
        in_order = sorted(eventually(restarted), key=lambda world: world["epoch"])
    assert any(world["name"].endswith("w0") for world in in_order[:5])


def test_a_restarted_server_waits_for_the_leases_that_it_gave(start):
    server = Server(start, "--lease", 1.5)
    ada, wire = server.invite("ada", "blue"), Wire(server.address)
    node = start_node(server, "far", "--server", wire.address)
    server.create(ada)
    census = Census(node)
    census.take()
    wire.cut()
    server.running.stop(signal.SIGKILL)
    server.restart()
    census.parents.append(server.running)
    with Repeating(census.take, 0.005):
        server.world(ada, "remove", "w", "ball")
    census.take()
    assert len(census.seen) == 2 and running_on(server, "")


def test_a_node_fetches_files_keeps_to_the_limits_and_hands_back_its_worlds(start):
    server = Server(start, "--http", f"127.0.0.1:{free_port()}", "--world-memory", 3000)
    ada, bob = server.invite("ada", "blue"), server.invite("bob", "red")
    node = start_node(server, "lab", "--worlds", 1, team="blue")
    server.create(bob)
    server.create(ada)
    server.create(ada, "more")
    assert [world["node"] for world in server.status()["worlds"]] == ["", "blue/lab", ""]
    assert server.status(bob)["nodes"] == []
    assert "blue/lab: 1/1 worlds" in run("status", "--as", ada).stdout
    site = Site(server.running)
    families = text_string_to_metric_families(site.get("/metrics", token_of(ada))[1])
    samples = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert samples["ghostpool_node_up", "blue/lab"] == 1
    assert samples["ghostpool_world_node", "blue/w", "blue/lab"] == 1

    shapes.write_stl("wall.stl", list(shapes.box((2, -1, -2), (2.2, 1, 2))) * 400)  # several parts
    server.world(ada, "add", "w", MESH)
    cached = [path for path in Path("lab").glob("*/assets/*/*") if path.stat().st_size > 1e5]
    assert [path.read_bytes() for path in cached] == [Path("wall.stl").read_bytes()]
    cable = server.bridge(ada, deadline=0.3)[1]
    eventually(lambda: cable.ask(ASKED) == "1.000,2.000,v")

    def limits(team):
        process = Path(f"/proc/{server.state_of(team)['process']}")
        status = (process / "status").read_text().splitlines()
        return [line for line in status if "NoNewPrivs" in line], (process / "limits").read_text()

    assert limits("blue") == limits("red")
    cached[0].write_bytes(b"damaged")
    os.kill(crashed := server.state_of("blue")["process"], signal.SIGKILL)
    eventually(lambda: (running_on(server, "blue/lab") or {}).get("process") not in (None, crashed))
    assert "signal 9" in server.state_of("blue")["cause"]
    eventually(lambda: cable.ask(ASKED) == "1.000,2.000,v")

    run("quota", "blue", "--as", server.admin, "--cpu", 0.002)
    stat = Path(f"/proc/{server.state_of('blue')['process']}/stat")
    eventually(lambda: cable.ask(ASKED) and stat.read_text().split()[2] == "T")
    run("quota", "blue", "--as", server.admin, "--cpu", 1)
    assert node.stop() == 0
    eventually(lambda: cable.ask(ASKED) == "1.000,2.000,v")
    assert running_on(server, "") and server.status()["nodes"][0]["losses"] == 0


def test_a_node_s_identity_is_good_for_nothing_else_and_a_person_s_makes_no_node(server):
    ada = server.invite("ada", "blue")
    node = start_node(server, "n")
    assert "only for `ghostpool node`" in run("status", "--as", "n.key", status=3).stderr
    for person in ada, server.admin:
        assert "--role node" in run("node", "--as", person, "--state", "x", status=3).stderr
    assert "another node" in run("node", "--as", "n.key", "--state", "n", status=3).stderr
    server.start("node", "--as", "n.key", "--state", "x", ready=False).wait_for("one of its own")
    server.create(ada)
    eventually(lambda: running_on(server, "admin/n"))
    refused = Raw(ada).create("bad", {"s.yaml": b"format: 1\nobstacles: [{shape: egg}]"})
    assert cause(refused) == "BAD_INPUT" and "s.yaml:2" in refused.refusal.text
    absent = Raw(ada).ask(world="x", create=dict(files=[dict(name="s", hash="0" * 64)]))
    assert "not uploaded" in absent.refusal.text
    run("revoke", "n.key", "--as", server.admin)
    assert node.wait() == 3 and "revoked" in node.said


def test_a_recording_reaches_the_server_though_its_node_was_cut_off(start):
    server = Server(start, "--record", "--lease", 1)
    ada, wire = server.invite("ada", "blue"), Wire(server.address)
    node = start_node(server, "n", "--server", wire.address)
    server.create(ada)
    bridge, cable = server.bridge(ada)
    replies = [cable.ask(f"{t},{t / 10},0,1,0,0,0,7") for t in range(20)]
    assert all(reply.endswith("v") for reply in replies)
    wire.cut()
    node.wait_for("has ended")
    bridge.stop()
    (kept,) = Path("n").glob("*/recordings/*/*.mcap")
    whole = kept.read_bytes()
    wire.mend()
    eventually(lambda: not kept.exists())
    (name,) = [w for w in run("recordings", "list", "--as", ada).stdout.split() if ".n-" in w]
    run("recordings", "get", name, "--as", ada)
    assert Path(name).read_bytes() == whole and whole.endswith(b"\x89MCAP0\r\n")
    ghost = [row.split(",")[1] for row in fused_as_replies(write("s.yaml", BALL_WORLD), name)]
    assert ghost == [f"{2.5 - t / 10:.3f}" for t in range(20)]
