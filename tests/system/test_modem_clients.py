"""The command link through both client libraries, on a server."""

import json
import subprocess

import ghostpool
import pytest
from ghostpool import Cause
from harness import BUILD, PATIENCE, eventually, run
from universe import Raw, cause

SCENE = """
format: 1
robots:
  - name: a
    position: [0, 0, 1]
    sensors: &modems
      - {name: sound, type: modem, bitrate: 8000, usbl: 0, queue: 2}
      - {name: magic, type: modem, medium: ideal, queue: 1024}
      - {name: slow, type: modem, bitrate: 1, channel: 9}
  - {name: b, position: [0, 60, 1], sensors: *modems}
  - {name: auv, model: kinematic, position: [30, 40, 1], sensors: [{type: modem, bitrate: 8000}]}
"""
TALKER = """
  - name: talker
    model: kinematic
    position: [9, 9, 9]
    sensors: [{type: modem, medium: ideal}]
    commands: [{at: 0, every: 0.001, send: {to: a, bytes: 1}}]
"""


@pytest.fixture
def ada(server):
    identity = server.invite("ada", "blue")
    server.create(identity, scene=SCENE)
    return identity


@pytest.fixture
def joined(ada):
    worlds = []

    def join(robot, name="w"):
        worlds.append(ghostpool.connect(ada, name))
        worlds[-1].join(robot)
        return worlds[-1]

    yield join
    for world in worlds:
        world.close()


def refusal_of(call, *words, **options):
    with pytest.raises(ghostpool.Refused) as refused:
        call(*words, **options)
    return refused.value.cause


def test_the_c_library(ada):
    result = subprocess.run(
        [BUILD / "examples/modem_user", ada, "w"], capture_output=True, text=True, timeout=90
    )
    assert result.stdout.splitlines() == [
        "unjoined 2",
        "large 1 1",
        "unknown 1 unknown address 'avu'; did you mean 'auv'?",
        "quiet 1",
        "sent 0",
        "auv: at 30 40 1 100",
        "asked 0",
        "fix of auv: 30.0 40.0 1.0, 50.0 m",
        "sent at a: hello, from a to auv",
        "received at auv: hello, from a to auv",
    ]
    # An order, a question, an answer to each, and the greeting.
    totals = "packets: 5 sent, 5 received, 0 lost, 0 refused"
    eventually(lambda: totals in run("status", "--as", ada).stdout)
    [world] = json.loads(run("world", "list", "--json", "--as", ada).stdout)
    assert world["packets"] == {"sent": 5, "received": 5, "lost": 0, "refused": 0}


def test_any_bytes_arrive_in_their_own_world_only_and_bad_ones_are_refused(server, ada, joined):
    server.create(ada, "other", SCENE)
    a, b, elsewhere = joined("a"), joined("b"), joined("b", "other")
    watching = b.subscribe(0.02)
    watching.wait(PATIENCE)
    a.modem.send(bytes(range(256)))
    message = b.modem.receive(PATIENCE)
    assert (message.sender, message.data, message.broadcast) == ("a", bytes(range(256)), True)
    assert elsewhere.modem.collect() == []
    fates = []
    eventually(lambda: fates.extend(watching.wait(PATIENCE).fates) or len(fates) == 3)
    assert [(f.kind, f.robot) for f in fates] == [
        ("sent", "a"),
        ("received", "auv"),
        ("received", "b"),
    ]
    assert message.time - fates[0].time == pytest.approx(0.256 + 60 / 1500)

    a.modem.locate("auv")
    assert a.modem.receive(PATIENCE).position == pytest.approx((30, 40, 1))
    assert refusal_of(a.modem.send, bytes(1025), "auv") is Cause.BAD_INPUT
    assert refusal_of(a.modem.send, b"", "auv") is Cause.BAD_INPUT
    assert refusal_of(a.modem.send, b"x", "nobody") is Cause.NOT_FOUND
    assert refusal_of(a.modem.send, b"x", vehicle="auv") is Cause.FORBIDDEN
    assert refusal_of(a.modem.send, b"x", vehicle="b") is Cause.FORBIDDEN
    a.pause()
    assert [a.modem.send(bytes(1000), "b") for _ in range(2)] == pytest.approx([1, 2])
    assert refusal_of(a.modem.send, b"x", "b") is Cause.BUSY


def test_mail_outlasts_a_connection_and_what_overflows_is_counted(server, ada):
    server.create(ada, "busy", SCENE + TALKER)
    join = dict(world="busy", join=dict(robot="a", token=7))
    first = Raw(ada)
    assert cause(first.ask(world="busy", collect={})) == "NOT_JOINED"
    first.ask(**join)
    mail = eventually(lambda: (m := first.ask(world="busy", collect={}).mail).overflowed and m)
    second = Raw(ada)
    second.ask(**join)
    again = second.ask(world="busy", collect=dict(mailbox=mail.mailbox, next=5)).mail
    assert (again.mailbox, again.first) == (mail.mailbox, 5)
    assert [f.packet for f in again.fates] == [mail.fates[5].packet + i for i in range(32)]
    spectator = Raw(server.invite("eve", "blue", "spectator"))
    assert cause(spectator.ask(world="busy", post=dict(data=b"x"))) == "FORBIDDEN"
    spectator.ask(world="busy", subscribe=dict(period=0.02))
    eventually(lambda: any(f.cause == "overflow" for f in spectator.receive().snapshot.fates))


def test_a_controller_in_lockstep_has_its_vehicle_s_modem(ada, joined):
    b = joined("b")
    with ghostpool.connect(ada, "w") as world:
        fleet = world.fleet
        fleet["auv"].set(surge=0)
        fleet.step()
        b.modem.send("goto 9 9 9", "auv")
        fleet.step(1)
        assert world.modem.collect() == []  # it takes 0.034 s
        fleet.step(1)
        assert [(m.robot, m.data) for m in world.modem.collect()] == [("auv", b"goto 9 9 9")]
        world.modem.send("mine now", "b", vehicle="auv")
        fleet.step(20)
        assert [m.data for m in b.modem.collect()] == [b"mine now"]  # and no drone's "ok"


def test_spectators_see_a_packet_while_it_is_on_the_air(ada, joined):
    a, spectator = joined("a"), Raw(ada)

    def flights():
        spectator.send(world="w", subscribe=dict(period=0.02))
        while not (reply := spectator.receive()).HasField("snapshot"):
            pass
        return reply.snapshot.flights

    a.modem.send(bytes(1000), "b", modem="slow")
    [flight] = eventually(flights)
    assert (flight.sender, flight.addressee, flight.origin) == ("a", "b", [0, 0, 1])
    assert (flight.end - flight.start, flight.speed) == pytest.approx((8000, 1500))
    a.reset(force=True)
    eventually(lambda: not flights())
