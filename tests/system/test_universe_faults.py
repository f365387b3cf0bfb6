"""What one client, one team or one crash must not do to the others.

Every test has two teams with a bridge each, and a spectator; afterwards both must still be fusing.
"""

import json
import random
import resource
import signal
import socket
import struct
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
import shapes
import zmq
from harness import children_of, eventually, is_alive, run, write
from universe import BALL_WORLD, Raw, Server, cause, keys_of

ASKED, FUSED, STALE = "1,0,0,1,0,0,0,7", "1.000,2.500,v", "1.000,7.000,s"
SENSE = dict(pose=dict(z=1), beams=[{}])


def next_snapshot(spectator, world="w"):
    spectator.send(world=world, subscribe=dict(period=0.02))
    while not (reply := spectator.receive()).HasField("snapshot"):
        assert not cause(reply)
    return reply.snapshot


@pytest.fixture
def site(start, request):
    server = Server(start, *getattr(request, "param", ()))
    site = SimpleNamespace(server=server, eve=server.invite("eve", "blue", "spectator"))
    site.ada, site.bob = server.invite("ada", "blue"), server.invite("bob", "red")
    server.create(site.ada)
    server.create(site.bob)
    site.bridges, site.cables = zip(
        *(server.bridge(who, deadline=0.2) for who in (site.ada, site.bob))
    )
    yield site
    for cable in site.cables:
        eventually(lambda: cable.ask(ASKED) == FUSED)
    assert [ghost.driver for ghost in next_snapshot(Raw(site.eve)).ghosts] == ["blue/ada"]


def memory_of(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1000


def test_an_unknown_key_gets_nothing(site):
    public, secret = (key.decode() for key in zmq.curve_keypair())
    known = keys_of(site.ada)
    text = Path(site.ada).read_text()
    write(
        "stranger.key",
        text.replace(known["public_key"], public).replace(known["secret_key"], secret),
    )
    stranger = Raw("stranger.key")
    stranger.send(status={})
    plain = zmq.Context.instance().socket(zmq.DEALER)
    plain.linger = 0
    plain.sndtimeo = 1000
    plain.connect(site.server.address)
    plain.send(stranger.pack(status={}))
    assert "refuses this identity" in run("status", "--as", "stranger.key", status=3).stderr
    assert stranger.receive(0.5) is None and not plain.poll(0)
    assert site.server.status()["drops"]["unknown key"] >= 2
    plain.close()


def test_another_teams_world_answers_like_one_that_does_not_exist(site):
    site.server.create(site.ada, "secret", BALL_WORLD + "name: secret")
    digest = Raw(site.ada).ask(world="secret", get_bundle={}).bundle.files[0].hash
    bob = Raw(site.bob)
    bodies = dict(
        heartbeat={},
        join={},
        sense=SENSE,
        leave={},
        subscribe={},
        edit=dict(action="PAUSE"),
        get_bundle={},
        get_asset=dict(hash=digest),
        share=dict(team="red", role=2),
        lock={},
        delete_world={},
    )
    for kind, body in bodies.items():
        for prefix in ("", "blue/"):
            answers = [
                bob.ask(world=prefix + name, **{kind: body}) for name in ("secret", "absent")
            ]
            assert cause(answers[0]) == "NOT_FOUND" and answers[0].tick == answers[0].revision == 0
            assert str(answers[0].refusal).replace("secret", "absent") == str(answers[1].refusal)
    assert cause(bob.ask(world="w", get_asset=dict(hash=digest))) == "NOT_FOUND"
    assert bob.ask(put_asset=dict(hash=digest, size=99)).asset.offset == 0
    assert (
        cause(bob.ask(world="theft", create=dict(files=[dict(name="s", hash=digest)])))
        == "BAD_INPUT"
    )
    assert "blue" not in json.dumps(site.server.status(site.bob)) and bob.receive(0.2) is None


def test_revoking_cuts_live_connections(site):
    cy = site.server.invite("cy", "blue")
    running, cable = site.server.bridge(cy, "w", "b", deadline=0.2)
    watcher, idle = Raw(cy), Raw(cy)
    next_snapshot(watcher)
    run("revoke", "--as", site.server.admin, "blue/cy")
    while watcher.receive(0.3):
        pass
    for client in (watcher, idle):
        client.send(world="w", subscribe={})
        assert client.receive(0.3) is None
    assert cable.ask(ASKED) == STALE
    running.wait_for("has been revoked")
    assert ("admin/admin", "revoke", "blue/cy") in site.server.audit()

    # libzmq alone would never try again after that refusal.
    words = ("--team", "blue", "--public-key", keys_of(cy)["public_key"], "--out", "again")
    run("invite", "--as", site.server.admin, *words)
    running.wait_for("the world is back")
    running.stop()


def test_a_newcomer_on_a_departed_clients_route_gets_nothing_of_theirs(site):
    for _ in range(5):
        first = Raw(site.ada, routing_id=b"same")
        assert first.ask(world="w", join=dict(robot="b")).HasField("joined")
        first.send(world="w", subscribe=dict(period=0.02))
        assert first.receive()
        first.socket.close()
        time.sleep(0.05)
        second = Raw(site.bob, routing_id=b"same")
        assert second.receive(0.2) is None
        assert cause(second.ask(world="w", sense=SENSE)) == "NOT_JOINED"
        second.socket.close()
        time.sleep(0.05)


def test_an_upload_cannot_reach_outside_itself(site, tmp_path):
    shapes.write_stl("private.stl", shapes.box([-1] * 3, [1] * 3))
    Path("private.bin").write_bytes(shapes.box([-1] * 3, [1] * 3).astype("<f4").tobytes())
    bob = Raw(site.bob)
    for name in (tmp_path / "private.stl", "../../../private.stl", "private.stl"):
        scene = f"format: 1\nobstacles: [{{shape: mesh, file: '{name}'}}]".encode()
        assert "not among the uploaded files" in bob.create("x", {"s.yaml": scene}).refusal.text
        edit = dict(action="ADD", definition=f"{{shape: mesh, file: '{name}'}}")
        assert "not among the uploaded files" in bob.ask(world="w", edit=edit).refusal.text

    def gltf(uri):
        return json.dumps(
            dict(
                asset=dict(version="2.0"),
                scene=0,
                scenes=[dict(nodes=[0])],
                nodes=[dict(mesh=0)],
                meshes=[dict(primitives=[dict(attributes=dict(POSITION=0))])],
                accessors=[dict(bufferView=0, componentType=5126, count=36, type="VEC3")],
                bufferViews=[dict(buffer=0, byteLength=432)],
                buffers=[dict(uri=uri, byteLength=432)],
            )
        ).encode()

    scene = b"format: 1\nobstacles: [{shape: mesh, file: m.gltf}]"
    for uri in (str(tmp_path / "private.bin"), "../../../private.bin", "private.bin"):
        assert cause(bob.create("x", {"s.yaml": scene, "m.gltf": gltf(uri)})) == "BAD_INPUT"
    whole = {"s.yaml": scene, "m.gltf": gltf("m.bin"), "m.bin": Path("private.bin").read_bytes()}
    assert cause(bob.create("x", whole)) is None
    escape = [dict(name="s.yaml", hash="../../universe.db")]
    assert cause(bob.ask(world="y", create=dict(files=escape))) == "MALFORMED"
    assert cause(bob.ask(put_asset=dict(hash="../x", size=1, data=b"x"))) == "MALFORMED"
    assert cause(bob.ask(put_asset=dict(hash="0" * 64, size=1, data=b"x"))) == "MALFORMED"


@pytest.mark.parametrize(
    "site, advice",
    [(("--world-memory", "200"), "200 MB of memory"), (("--load-time", "1.5"), "too long")],
    indirect=["site"],
)
def test_an_upload_is_loaded_under_limits(site, advice):
    if (
        "memory" in advice
        and "libasan" in Path(f"/proc/{site.server.running.pid}/maps").read_text()
    ):
        pytest.skip("AddressSanitizer cannot run under a memory limit")
    pillars = "".join(f"- {{shape: cylinder, radius: {5000 + i}, height: 1}}\n" for i in range(400))
    reply = Raw(site.bob).create("huge", {"s.yaml": f"format: 1\nobstacles:\n{pillars}".encode()})
    assert advice in reply.refusal.text and len(site.server.status()["worlds"]) == 2


def test_malformed_and_oversized_messages_cost_only_that_client(site):
    bob, dice = Raw(site.bob), random.Random(1)
    assert "speaks version 1" in bob.ask(version=2, status={}).refusal.text
    assert bob.ask(world="w", join=dict(robot="b", token=1)).HasField("joined")
    nan = dict(SENSE, pose=dict(x=float("nan")))
    for sense in ({}, nan, dict(SENSE, beams=[dict(sensor=9)]), dict(SENSE, beams=[{}] * 99)):
        assert cause(bob.ask(world="w", sense=sense)) == "MALFORMED"
    far = dict(pose=dict(x=1e5, y=50), beams=[{}])
    good = [
        bob.pack(world="w", **body)
        for body in (
            dict(sense=far),
            dict(subscribe={}),
            dict(status={}),
            dict(get_asset=dict(hash="0" * 64)),
        )
    ]
    for _ in range(600):
        damaged = bytearray(dice.choice(good))
        damaged[dice.randrange(len(damaged))] = dice.randrange(256)
        bob.socket.send(
            dice.choice([bytes(damaged), bytes(damaged), dice.randbytes(dice.randrange(40))])
        )
        assert bob.socket.poll(20000) and bob.socket.recv()
        time.sleep(0.001)
    bob.socket.close()

    for frames in ([bytes(300_000)], [b"part"] * 1000):
        rude = Raw(site.bob)
        watch = rude.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        rude.socket.send_multipart(frames)
        assert watch.poll(20000) and rude.receive(0) is None
    with socket.create_connection(("127.0.0.1", int(site.server.address.split(":")[2]))) as junk:
        junk.sendall(dice.randbytes(1000) + struct.pack(">BQ", 2, 1 << 60))
    assert site.server.status()["drops"]["multipart message"] == 1
    assert "crashed" not in site.server.running.said


def test_a_flood_costs_only_the_flooder(site):
    mallory = site.server.invite("mallory", "blue")
    running, teammate = site.server.bridge(site.ada, "w", "b")
    flooder = Raw(mallory, immediate=1)
    message, done = flooder.pack(world="w", join=dict(robot="nobody")), threading.Event()

    def flood():
        for _ in range(2_000_000):
            if done.is_set():
                break
            if flooder.socket.poll(10, zmq.POLLOUT):
                flooder.socket.send(message)

    thread = threading.Thread(target=flood)
    thread.start()
    try:
        for _ in range(50):
            assert teammate.ask("1,0,9,1,0,0,0,7") == "1.000,7.000,r"
            time.sleep(0.01)
        eventually(lambda: site.server.status()["drops"]["flooder cut off"])
    finally:
        done.set()
        thread.join()
    running.stop()


def test_a_spectator_who_stops_reading_costs_a_bounded_memory(site):
    digest = Raw(site.ada).put("big", bytes(1_000_000))
    assert not cause(
        Raw(site.ada).ask(
            world="big", create=dict(files=[Raw(site.ada).put("s", b"format: 1"), digest])
        )
    )
    before = memory_of(site.server.running.pid)
    deaf = Raw(site.eve, rcvhwm=1, rcvbuf=4096)
    for _ in range(1500):  # 200 MB, and more than the high-water mark's count
        deaf.send(world="big", get_asset=dict(hash=digest["hash"]))
        deaf.send(world="w", subscribe=dict(period=0.02))
        time.sleep(0.001)
    assert site.server.status()["drops"]["client is not reading"] > 500
    if "libasan" not in Path(f"/proc/{site.server.running.pid}/maps").read_text():
        assert memory_of(site.server.running.pid) < before + 60


def test_more_connections_than_zeromq_has_sockets(site):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    run("quota", "red", "--as", site.server.admin, "--agents", 2000)
    context = zmq.Context()
    context.max_sockets = 2000
    crowd = [Raw(site.bob, context) for _ in range(1100)]
    assert all(client.ask(heartbeat={}).HasField("done") for client in crowd)
    context.destroy()


def test_kill_9_loses_no_edit_leaves_no_orphan_and_replays_no_old_pose(site):
    server, ada = site.server, Raw(site.ada)
    server.world(site.ada, "share", "w", "red", "--role", "spectator")
    server.world(site.ada, "lock", "w")
    worlds = children_of(server.running.pid)
    eventually(lambda: server.state_of("red")["time"] > 2.5)
    for i in range(40):
        ada.send(
            world="w",
            edit=dict(
                action="ADD",
                definition=f"{{name: n{i}, shape: sphere, radius: 1, position: [0, 9, {i}]}}",
            ),
        )
    acknowledged = {ada.receive().edited.name for _ in range(20)}
    server.running.stop(signal.SIGKILL)
    ada.socket.close()
    assert len(worlds) == 2 and len(acknowledged) == 20 and "" not in acknowledged
    eventually(lambda: not any(map(is_alive, worlds)))
    for cable in site.cables:
        for x in (0, 6, 3, 0):  # through the ball
            assert cable.ask(f"1,{x},0,1,0,0,0,7") == STALE

    server.restart()
    assert server.state_of("red")["time"] > 1
    for running, cable in zip(site.bridges, site.cables):
        eventually(lambda: cable.ask(ASKED) == FUSED)
        assert "collision" not in running.said
    assert acknowledged <= {o.name for o in next_snapshot(Raw(site.eve)).obstacles}
    state = server.state_of("blue")
    assert state["locked_by"] == "blue/ada" and state["shares"] == [
        dict(team="red", role="spectator")
    ]


def test_a_full_disk_acknowledges_nothing_and_delays_no_robot(site):
    pid = site.server.running.pid
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    ada = Raw(site.ada)
    ada.send(world="w", edit=dict(action="PAUSE"))
    assert ada.receive(1) is None
    assert "cannot write to its disk" in site.server.world(site.bob, "pause", "w", status=3).stderr
    for cable in site.cables:
        eventually(lambda: cable.ask(ASKED) == FUSED)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    assert ada.receive().edited.paused
