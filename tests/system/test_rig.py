"""Rigs: where the pose comes from, how it is placed, the check before a dive, and .tlog files."""

import fcntl
import json
import math
import os
import pty
import struct
import termios
import time

import pytest
from devices import DOWN, EMPTY, FLOOR, Udp, distance_sensor, mavlink, next_ping, ping, read_mavlink
from devices import rig, scene, simple, sweep, wall, water_linked
from harness import ROOT, Cable, eventually, run, shared, table, write
from pools import attitude, position

HEARTBEAT = mavlink(0, bytes([19, 0, 0, 0, 12, 3, 81, 4, 3]), (1, 1))


def reads(device, client):
    device.send(simple(9000))
    return struct.unpack("<I", next_ping(client)[1][:4])[0]


def posed(tap, protocol, things=wall(4), sensor="name: s", bridge_listens=True, **rig):
    source = Udp(bridge_listens)
    pose = f"{{protocol: {protocol}, link: {source.link}}}"
    running, device, client = tap("ping1d", things, sensor, pose=pose, **rig)
    return running, source, lambda: reads(device, client)


def test_mavlink_gives_position_and_attitude_apart_and_is_asked_for_them(tap):
    _, vehicle, read = posed(tap, "mavlink", bridge_listens=False)
    assert vehicle.datagram() == vehicle.datagram() == b""  # greeted until it answers
    vehicle.send(mavlink(0, bytes([0, 0, 0, 0, 6, 8, 0, 0, 3]), (255, 190)) + HEARTBEAT)
    asked = read_mavlink(b"".join(filter(None, (vehicle.datagram() for _ in range(2)))))
    wanted = [(m["command"], m["_param1"], m["_param2"], m["targetSystem"]) for m in asked]
    assert wanted == [(511, 32, 50000, 1), (511, 30, 50000, 1)]
    assert asked[0]["header"]["sysid"] != 255  # which would pass for a ground station
    vehicle.send(position(1000, 1, 0, 1))
    assert read() == 9000
    vehicle.send(attitude(1000, 60) + position(5, 0, 0, 1, (1, 100)) + attitude(5, 0, (2, 1)))
    assert read() == 6000


def test_a_vehicle_with_no_position_gets_advice(tap):
    running, vehicle, read = posed(tap, "mavlink")
    vehicle.send(HEARTBEAT + attitude(1000))
    running.wait_for("attitude but no position")
    assert "DVL" in running.said and read() == 9000


def test_the_start_places_the_frame_and_depth_stays_absolute(tap):
    start = "start: {position: [1, 0], yaw: 0}"
    _, mocap, read = posed(tap, "text", more=start)
    mocap.send("0,50,60,1,0,0,90")
    assert read() == 3000
    time.sleep(0.1)
    for _ in range(8):  # a metre ahead, and then at rest
        mocap.send("1,50,61,1,0,0,90")
        time.sleep(0.02)
    assert read() == 2000


@pytest.mark.parametrize("mark, depth", [("[1, 0]", 0.25), ("[1, 0, 1.5]", 1.5)])
@pytest.mark.parametrize("serial", [False, True])
def test_dead_reckoning_gives_the_pose(tap, serial, mark, depth):
    _, dvl, read = posed(tap, "dvl", FLOOR, DOWN, more=f"start: {{position: {mark}}}")
    fields = dict(ts=17e8, x=1, y=2, z=0.25, std=0.1, roll=0, pitch=60, yaw=90, status=0)
    line = water_linked("wrp," + ",".join(map(str, fields.values())))
    dvl.send(line if serial else json.dumps({**fields, "type": "position_local"}) + "\n")
    assert read() == 2000 * (3 - depth)


def test_a_dvl_tap_can_give_the_pose_too_and_a_reset_is_noticed(tap):
    running, device, client = tap(
        "dvl", FLOOR, "name: s, type: dvl, beam: 0", pose="{protocol: dvl}"
    )
    for where, altitude in [("0.3,0,0.2", "2.80"), ("0,0,0", "9.00")]:
        device.send(water_linked(f"wrp,1,{where},0.1,0,0,0,0"))
        client.line()
        device.send(water_linked("wrx,1,0,0,0,0,9.00,y,0"))
        assert client.line().split(",")[6] == altitude
    running.wait_for("was reset")


@pytest.mark.parametrize("after", ["10.1,3,0,1,0,0,0", "2,0,0,1,0,0,0"])
def test_after_a_jump_or_restart_readings_are_stale_until_the_mark_key(rigged, after):
    screen, inner = pty.openpty()
    mocap, device, client = Udp(True), Udp(True), Udp(False)
    line = f"sensor: s, protocol: ping1d, device: {device.link}, client: {client.link}"
    running = rigged(
        scene(wall(4), "name: s"),
        rig(line, pose=f"{{protocol: text, link: {mocap.link}}}", more="start: {position: [1, 0]}"),
        stdin=inner,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    mocap.send("10,0,0,1,0,0,0\n" + after)
    running.wait_for("press m")
    assert reads(device, client) == 9000
    os.write(screen, b"m")
    running.wait_for("placed on the mark")
    assert reads(device, client) == 3000


def test_an_old_pose_makes_readings_stale(rigged):
    mocap, device, client = Udp(True), Udp(True), Udp(False)
    line = f"sensor: s, protocol: ping1d, device: {device.link}, client: {client.link}"
    pose = f"{{protocol: text, link: {mocap.link}}}"
    rigged(scene(wall(4), "name: s"), rig(line, pose=pose), "--pose-timeout", 0.5)
    mocap.send("0,0,0,1,0,0,0")
    assert reads(device, client) == 4000
    eventually(lambda: reads(device, client) == 9000)


def test_each_ping_has_a_fresh_pose_and_the_ghost_collides_between_them(tap):
    mocap = Udp(True)
    pose = f"{{protocol: text, link: {mocap.link}}}"
    running, device, client = tap("ping360", wall(1), "name: s, type: ping360", pose=pose)
    for time_stamp, x in enumerate([0, 0.5]):
        for _ in range(8):
            mocap.send(f"{time_stamp},{x},0,1,0,0,0")
            time.sleep(0.02)
        device.send(sweep(200, bytes(1200)))
        assert len(next_ping(client)[1][14:].lstrip(b"\0")) == 1200 - int((1 - x) / 0.00165)
    mocap.send("2,1,0,1,0,0,0")
    running.wait_for("collision with wall")


@pytest.mark.parametrize("pose, reply", [("pose: fixed", "12.500,4.000,v"), ("", "12.500,3.000,v")])
def test_a_rig_may_hold_the_robots_own_link(rigged, pose, reply):
    robot = Udp(False)
    taps = 'taps: [{sensor: scan, protocol: ping360, client: "pty:scan"}]'
    text = f"format: 1\ndeadline: 5\nlink: {robot.link}\nprotocol: text\n{pose}\n{taps}"
    rigged(scene(wall(4), "name: s", "name: scan, type: ping360"), text)
    assert robot.datagram() == robot.datagram() == b""
    assert robot.ask("12.5,1,0,1,0,0,0,9") == reply


@pytest.mark.parametrize("millimetres, status", [(2050, 0), (2600, 1), (None, 1)])
def test_the_check_compares_walls(rigged, millimetres, status):
    device = Cable.as_device("device")
    line = 'sensor: s, protocol: ping1d, device: "serial:device:9600", client: "pty:client"'
    running = rigged(
        scene("pool: {size: [9, 9, 3]}\nseabed: {depth: 2}", DOWN), rig(line), "--check"
    )
    while millimetres and running.process.poll() is None:
        if device.fill(0.1):
            assert device.take(10) == ping(1211)
            device.send(simple(millimetres))
    assert running.wait() == status
    said = running.process.stdout.read()
    assert "0 clients" in said and "s old, at [0.00, 0.00, 1.00]" in said
    assert (
        f"measured {millimetres / 1000:.2f} m, predicted 2.00" if millimetres else "nothing comes"
    ) in said


@pytest.mark.parametrize(
    "text, complaint",
    [
        (rig('sensor: x, protocol: nmea, client: "pty:a"'), "7:14: 'sensor' cannot be 'x'"),
        (rig('sensor: s, protocol: ping360, client: "pty:a"'), "give it 'type: ping360'"),
        (rig('sensor: s, protocol: nmea, client: "udp:1"'), "rig.yaml:7:"),
        (rig("sensor: s, protocol: nmea"), "'client' is missing"),
        (rig('sensor: s, protocol: nmea, client: "pty:a", device: "pty:a"'), "already used"),
        (rig(*['sensor: s, protocol: mavlink, client: "pty:a"'] * 2), "has a tap already"),
        (rig(pose="{protocol: mavlink}"), "'link' is missing"),
        (rig(more="allow: [opne]"), "did you mean 'open'"),
        (rig(more="robot: other"), "there is no robot 'other'"),
        ("format: 1\n", "'pose' is missing"),
        ("format: 2\nnovelty: 1", "reads rigs up to format 1, not 2"),
    ],
)
def test_a_wrong_rig_is_explained(text, complaint):
    words = write("s.yaml", scene(EMPTY, "name: s")), "--rig", write("rig.yaml", text)
    assert complaint in run("bridge", *words, status=2).stderr


def test_a_virtual_vehicle_s_camera_has_no_tap():
    vehicle = write(
        "s.yaml", "format: 1\nrobots: [{model: otter, sensors: [{name: c, type: camera}]}]"
    )
    wiring = write("rig.yaml", "format: 1\ntaps: [{sensor: c, protocol: video, record: a.ts}]")
    assert "for a real robot" in run("bridge", vehicle, "--rig", wiring, status=2).stderr


@pytest.mark.parametrize("name", ["bluerov2", "gates", "pipeline", "quay-wall"])
def test_the_ready_scenes_suit_the_bluerov2_rig_and_start_clear(name):
    log = b"".join(bytes(8) + frame for frame in [attitude(1, 40), position(1, 7, 7, 1)])
    open("one.tlog", "wb").write(log)
    result = run("fuse", name, "one.tlog", "--rig", ROOT / "scenes/rigs/bluerov2.yaml")
    assert result.stdout.splitlines()[1].startswith("0.000,-4.000,0.000,1.000,0.000,0.000,0.000")
    assert "contacts: 0" in result.stderr


def test_a_real_tlog_gives_the_track_that_it_holds():
    words = write("s.yaml", scene(FLOOR, DOWN)), shared("recordings/ardusub_positioned.tlog")
    rows = table(run("fuse", *words).stdout)
    track = table(shared("recordings/bluerov2_track.csv").read_text())
    assert len(rows) == len(track) == 792
    for row, known in zip(rows, track):
        assert [float(row[k]) for k in "xyz"] == pytest.approx(
            [float(known[k]) for k in "xyz"], abs=1e-3
        )
        lean = math.cos(math.radians(float(row["roll"]))) * math.cos(
            math.radians(float(row["pitch"]))
        )
        assert float(row["s"]) == pytest.approx((3 - float(row["z"])) / lean, abs=1e-3)
        assert abs((float(row["yaw"]) - float(known["yaw"]) + 180) % 360 - 180) < 10


def test_a_real_tlog_with_no_position_says_so():
    words = write("s.yaml", scene(FLOOR, DOWN)), shared("recordings/ardusub_no_position.tlog")
    result = run("fuse", *words, status=2)
    assert "1949 frames with a bad checksum" in result.stderr and "no position" in result.stderr
    assert [(r["s"], r["s_source"]) for r in table(result.stdout)] == [("nan", "stale")] * 919


def test_a_damaged_tlog_loses_only_what_is_damaged():
    frames = [attitude(1), position(1, 0, 0, 1), distance_sensor(150, 25), distance_sensor(900, 25)]
    records = [
        struct.pack(">Q", 17 * 10**14 + 100000 * i) + frame for i, frame in enumerate(frames)
    ]
    open("a.TLOG", "wb").write(b"".join(records[:3]) + b"damage" + records[3] + records[3][:-4])
    rows = table(run("fuse", write("s.yaml", scene(FLOOR, DOWN)), "a.TLOG").stdout)
    assert [(r["t"], r["s"]) for r in rows[1:]] == [("0.200", "1.500"), ("0.300", "2.000")]
    assert "no MAVLink" in run("fuse", "s.yaml", write("b.tlog", "t,x\n" * 9), status=2).stderr


@pytest.mark.parametrize("allow, reply", [("[]", "1.000,2.000,r"), ("[virtual]", "1.000,4.000,v")])
def test_a_servers_scene_hides_real_hits_only_if_the_rig_allows(start, server, allow, reply):
    ada = server.invite("ada", "blue")
    server.create(ada, scene=scene(wall(4), "name: s", robot="fusion: virtual"))
    text = f'format: 1\ndeadline: 5\nlink: "pty:robot"\nprotocol: text\nallow: {allow}'
    start("bridge", "--as", ada, "--world", "w", "--rig", write("rig.yaml", text))
    assert Cable.to_pty("robot").ask("1,0,0,1,0,0,0,2") == reply
