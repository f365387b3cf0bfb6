"""A real robot on the command link: played modems, and the native protocol."""

import os
import signal
import struct
from pathlib import Path

import native
import pytest
from harness import ROOT, Cable, children_of, run, table, write

SCENE = """
format: 1
robots:
  - {name: tb, position: [0, 0, 1], sensors: [{name: modem, type: modem, usbl: 0, %s}]}
  - {name: auv, model: kinematic, position: [30, 40, 1], sensors: [{type: modem, %s}]}
"""
# Goes on from the demo's last sensor. The AUV tells where it is over an ideal link of its own.
COMPANY = """
      - &sound {name: sound, type: modem, bitrate: 4000}
      - &magic {name: magic, type: modem, medium: ideal}
  - name: auv
    model: kinematic
    position: [0, 30, 1]
    waypoints: [[0, 300, 1]]
    sensors: [*sound, *magic]
    commands: [{at: 0, every: 0.2, send: {text: "{here}", modem: magic}}]
"""
FAST = "bitrate: 20000"
POST, VERDICT, MESSAGE, TAKEN = range(0x40, 0x44)


def rig(tap):
    return f'format: 1\npose: fixed\ntaps: [{{sensor: modem, client: "pty:modem", {tap}}}]'


def crc8(data):
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc << 1 ^ (7 if crc & 0x80 else 0)) & 0xFF
    return crc


def m64(line):
    return line + b"*%02x\n" % crc8(line)


def test_the_stand_in_redirects_a_virtual_auv_and_gets_its_reply(start):
    scene = write("scene.yaml", (ROOT / "scenes/demo.yaml").read_text() + COMPANY)
    start("bridge", scene, "--link", "pty:robot", "--deadline", 2)
    words = "--scene", scene, "--wander", 60, "--say", "auv:goto 6 30 3 20"
    robot = start("stand-in", "serial:robot:115200", *words, ready=False)
    heard = (line.strip() for line in robot.process.stdout)
    assert "auv: ok goto" in heard
    assert "auv: 6 30 3" in heard


def test_a_pipe_carries_any_bytes_between_two_real_robots(server, start):
    ada = server.invite("ada", "blue")
    modem = "sensors: [{name: modem, type: modem, bitrate: 50000, payload: 100}]"
    robots = f"[{{name: a, {modem}}}, {{name: b, position: [90, 0, 0], {modem}}}]"
    server.create(ada, scene=f"format: 1\nrobots: {robots}")
    for name in "ab":
        wiring = write(f"{name}.yaml", rig("protocol: pipe").replace("pty:modem", f"pty:{name}"))
        start("bridge", "--as", ada, "--world", "w", "--robot", name, "--rig", wiring)
    a, b = Cable.to_pty("a"), Cable.to_pty("b")
    data = bytes(range(256)) * 3
    a.send(data)
    assert b.take(len(data)) == data
    b.send(b"\0")
    assert a.take(1) == b"\0"


def test_a_pipe_outlives_its_world_and_tells_of_an_overrun(rigged):
    bridge = rigged(
        SCENE % (FAST + ", queue: 2, payload: 32", FAST),
        rig("protocol: pipe, to: auv"),
        "--record",
        "run.mcap",
    )
    modem = Cable.to_pty("modem")
    modem.send("report\n")
    assert modem.line() == "at 30 40 1 100"
    os.kill(children_of(bridge.pid)[0], signal.SIGKILL)
    bridge.wait_for("lost the world")
    modem.send("stop\n")
    assert modem.line() == "ok stop"
    bridge.wait_for("forgotten any messages")
    modem.send(bytes(500))
    bridge.wait_for("writes faster than its modem sends")
    bridge.stop()
    bridge.wait_for("2 received")
    run("export", "run.mcap", "--out", "tables")
    rows = table(Path("tables/messages.csv").read_text())
    assert [(row["event"], row["robot"], row["text"]) for row in rows[:3]] == [
        ("sent", "tb", "report"),
        ("received", "auv", "report"),
        ("sent", "auv", "at 30 40 1 100"),
    ]


def test_a_virtual_vehicle_s_modem_can_be_played_too(rigged):
    scene = (SCENE % (FAST, FAST)).replace("name: tb,", "name: tb, model: kinematic,")
    rigged(scene, rig("protocol: pipe"), "--robot", "tb")
    assert Cable.to_pty("modem").ask("report") == "at 30 40 1 100"


def test_the_bridge_plays_an_m64(rigged):
    modem = "bitrate: 640, range: 200, payload: 8, queue: 3"
    rigged(SCENE % (modem, modem), rig("protocol: m64"))
    cable = Cable.to_pty("modem")
    assert m64(b"wcv") == b"wcv*fe\n"  # as the maker's library has it
    for command, reply in [
        (m64(b"wcv"), b"wrv,1,0,1"),
        (b"wcn\r\n", b"wrn,8"),
        (m64(b"wcs,b,4"), b"wrs,a"),
        (m64(b"wcs,c,4"), b"wrs,n"),
        (m64(b"wcc"), b"wrc,b,4"),
        (b"wcv*00\n", b"wr!"),
        (b"hello\n", b"wr?"),
        (m64(b"wcq,9,123456789"), b"wrq,n"),
        (m64(b"wcl"), b"wrl,0"),
        (m64(b"wcf"), b"wrf,a"),
    ]:
        cable.send(command)
        assert cable.take(len(m64(reply))) == m64(reply)
    # A goto in centimetres, whose bytes include a line ending, a star and a comma.
    cable.send(m64(b"wcq,8,\x80\n\r*,\x00\x00\xc8"))
    assert cable.line().encode() + b"\n" == m64(b"wrq,a")
    assert cable.take(18) == m64(b"wrp,8,\xa4" + bytes(7))
    cable.send(m64(b"wcd"))
    assert cable.line().startswith("wrd,y,1,0,0.0*")
    cable.send(m64(b"wcq,8,HelloSea") * 4)
    assert [cable.line()[:5] for _ in range(4)] == ["wrq,a"] * 3 + ["wrq,n"]


def next_of(cable, kind):
    while (got := native.read_frame(cable))[0] != kind:
        pass
    return got[1:]


def test_native_frames_are_judged_once_and_repeated_until_taken(bridge):
    running, cable = bridge(SCENE % (FAST + ", payload: 32", FAST), protocol="native")

    def post(sequence, to, data=b"", purpose=0):
        cable.send(native.frame(POST, sequence, struct.pack("<BH", purpose, to) + data))
        while (verdict := next_of(cable, VERDICT))[0] != sequence:
            pass
        return verdict[1][0]

    assert [post(1, 9, b"x"), post(2, 2, bytes(33)), post(3, 2), post(4, 2, b"x", 7)] == [
        1,
        2,
        2,
        2,
    ]
    running.wait_for("unknown address")
    assert [post(5, 2, b"report"), post(5, 2, b"report")] == [0, 0]
    cable.send(native.frame(TAKEN, 65535, b""))
    for _ in range(2):
        assert next_of(cable, MESSAGE) == (0, b"\0\2\0at 30 40 1 100\n")
    cable.send(native.frame(TAKEN, 0, b""))
    assert post(6, 2, purpose=1) == 0
    while (message := next_of(cable, MESSAGE))[0] == 0:
        pass
    assert struct.unpack("<BH4i", message[1][:-4]) == (2, 2, 30000, 40000, 1000, 50000)


@pytest.mark.parametrize(
    "modem, tap, complaint",
    [
        (FAST, "protocol: ping1d", "use one of: pipe, m64"),
        (FAST, "protocol: pipe, to: avu", "unknown address 'avu'"),
        (FAST, "protocol: pipe, device: x", "'device'"),
        ("preset: m16", "protocol: m64", "8 bytes is too large"),
    ],
)
def test_a_wrong_tap_is_refused(modem, tap, complaint):
    files = write("scene.yaml", SCENE % (modem, modem)), "--rig", write("rig.yaml", rig(tap))
    said = run("bridge", *files, status=2).stderr
    assert "rig.yaml:3:" in said and complaint in said
