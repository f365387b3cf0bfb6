"""The promise of a tap: what it need not change passes byte for byte, in order, and at once."""

import os
import random
import signal
import struct
import threading
import time

import pynmea2
import pytest
from devices import DOWN, EMPTY, FLOOR, Udp, distance_sensor, mavlink, next_mavlink, next_ping
from devices import ping, read_mavlink, request, rig, scene, simple, wall
from harness import Cable, children_of, shared

SENSORS = {"ping360": "name: s, type: ping360", "dvl": "name: s, type: dvl"}
RECORDINGS = {
    "ping360_sector.ping": "ping360",
    "ardusub_positioned.tlog": "mavlink",
    "ardusub_no_position.tlog": "mavlink",
    "nmea_ii.log": "nmea",
    "nmea_sd.log": "nmea",
    "nmea_numeric_talker.log": "nmea",
}


def recording(name):
    return shared(f"recordings/{name}").read_bytes()


def pour(source, sink, data, chance):
    """Sends it cut at random points, never more than a link's queue ahead of what has come out."""
    sent = 0
    while len(sink.buffer) < len(data):
        while sent < len(data) and sent - len(sink.buffer) < 2000:
            piece = data[sent : sent + chance.choice([1, 2, 7, 60, 900]) + chance.randrange(9)]
            source.send(piece)
            sent += len(piece)
        assert sink.fill()
    return sink.take(len(data))


@pytest.mark.parametrize("name", RECORDINGS)
def test_a_recording_comes_through_an_empty_scene_identical(tap, name):
    protocol, data = RECORDINGS[name], recording(name)
    running, device, client = tap(protocol, EMPTY, SENSORS.get(protocol, DOWN))
    assert pour(device, client, data, random.Random(1)) == data
    assert pour(client, device, data[:50000], random.Random(2)) == data[:50000]
    running.stop()
    assert "changed" not in running.said
    assert ("readings: " in running.said) == (name != "ardusub_positioned.tlog")


@pytest.mark.parametrize("protocol", ["ping1d", "ping360", "mavlink", "nmea", "dvl"])
def test_noise_passes_both_ways(tap, protocol):
    _, device, client = tap(protocol, FLOOR, SENSORS.get(protocol, DOWN))
    chance = random.Random(3)
    starts = [b"BR", b"BR\x05\0", b"\xfd\x09\0", b"\xfe", b"$SD", b"wrz,", b'{"a":["', b"}", b"\n"]
    noise = b"".join(
        chance.choice(starts) + chance.randbytes(chance.randrange(9)) for _ in range(4000)
    )
    assert pour(device, client, noise, chance) == noise
    assert pour(client, device, noise, chance) == noise


def send_aside(cable, data):
    threading.Thread(target=cable.send, args=[data], daemon=True).start()


def test_every_recorded_ping_is_sound_after_painting(tap):
    _, device, client = tap("ping360", wall(0.8), SENSORS["ping360"])
    data = recording("ping360_sector.ping")
    painted = Cable(-1)
    painted.buffer = pour(device, client, data, random.Random(4))
    for at in range(0, len(data), 1224):
        real, (kind, fused) = data[at + 8 : at + 1222], next_ping(painted)
        assert kind == 2300 and fused != real
        assert fused[: 14 + 470] == real[: 14 + 470]  # 0.8 m is sample 474


@pytest.mark.parametrize("name", [name for name in RECORDINGS if "nmea" in name])
def test_pynmea2_reads_a_recording_over_a_virtual_floor(tap, name):
    running, device, client = tap("nmea", "seabed: {depth: 1.25}", DOWN)
    depths = 0
    (world,) = children_of(running.pid)
    os.kill(world, signal.SIGSTOP)  # so that the whole burst piles up behind the first reading
    send_aside(device, recording(name) + b"\n")
    time.sleep(0.2)
    os.kill(world, signal.SIGCONT)
    for real in recording(name).decode().splitlines():
        fused = client.line().rstrip("\r")
        if real[3:6] not in ("DBT", "DPT"):
            assert fused == real
            continue
        read = pynmea2.parse(fused, check=True)
        assert float(read.depth_meters if real[3:6] == "DBT" else read.depth) == 0.25
        depths += 1
    assert depths >= 11


def test_node_mavlink_reads_a_recording_over_a_virtual_floor(tap):
    _, device, client = tap("mavlink", FLOOR, DOWN)
    data, frames, at = recording("ardusub_no_position.tlog"), [], 0
    while at < len(data):
        end = at + 8 + data[at + 9] + (8 if data[at + 8] == 0xFE else 12)
        if data[at + 8] == 0xFD and data[at + 15 : at + 18] == b"\x84\0\0":
            frames.append(data[at + 8 : end])
        at = end
    send_aside(device, b"".join(frames))
    changed = [fused for real in frames if (fused := next_mavlink(client)) != real]
    assert len(frames) == 2868 and len(changed) == 2868 - 1949  # the rest have bad checksums
    read = read_mavlink(b"".join(changed))
    assert [(m["currentDistance"], m["signalQuality"]) for m in read] == [(200, 100)] * len(changed)


@pytest.mark.parametrize("before", [b"B", b"BB", b"UUU", b"BR", b"BR\x09\0", simple(9)[:-1] + b"!"])
def test_a_ping_frame_is_found_after(tap, before):
    _, device, client = tap("ping1d", wall(2))
    device.send(before + simple(5000))
    assert client.take(len(before) + 15) == before + simple(2000)


def test_a_false_mavlink_header_does_not_carry_a_reading_past(tap):
    _, device, client = tap("mavlink", wall(2))
    false = b"\xfe\x15\0\1\1\x63"  # an unknown message, as long as what follows
    device.send(false + distance_sensor(500))
    assert client.take(6 + 23) == false + distance_sensor(200)


def test_a_reading_inside_an_unknown_message_is_left_alone(tap):
    _, device, client = tap("mavlink", wall(2))
    text = mavlink(253, distance_sensor(500) + b"!")
    device.send(text + distance_sensor(500))
    assert client.take(len(text) + 23) == text + distance_sensor(200)


def test_commands_do_not_wait_behind_a_reading(tap):
    running, device, client = tap("ping1d", wall(2))
    (world,) = children_of(running.pid)
    os.kill(world, signal.SIGSTOP)
    device.send(simple(5000) + ping(3, b"later"))
    time.sleep(0.05)
    client.send(request(1212))
    assert device.take(12) == request(1212) and not client.fill(0)
    os.kill(world, signal.SIGCONT)
    assert client.take(30) == simple(2000) + ping(3, b"later")


def test_with_the_world_gone_it_is_a_cable(rigged):
    device, client = Udp(True), Udp(False)
    line = f"sensor: s, protocol: ping1d, device: {device.link}, client: {client.link}"
    running = rigged(scene(wall(2), "name: s"), rig(line), "--deadline", "0.02")
    (world,) = children_of(running.pid)
    os.kill(world, signal.SIGSTOP)
    device.send(simple(5000))
    assert client.datagram() == simple(5000)
    os.kill(world, signal.SIGKILL)
    device.send(simple(5001))
    assert client.datagram() in (simple(5001), simple(2000))  # it may have been restarted


def test_datagrams_keep_their_bounds_even_empty_ones(rigged):
    device, client = Udp(False), Udp(True)
    line = f"sensor: s, protocol: ping1d, device: {device.link}, client: {client.link}"
    rigged(scene(wall(2), "name: s"), rig(line))
    for sent in [b"UU" + request(4) + request(5), b"", request(1211)]:
        client.send(sent)
        assert device.datagram() == sent  # and no greeting, which would be a break
    for sent in [b"x" + simple(5000) + ping(3, b"hi"), b"", simple(5000)[:6], simple(5000)[6:]]:
        device.send(sent)
    expected = [b"x" + simple(2000) + ping(3, b"hi"), b"", simple(2000)]
    assert [client.datagram() for _ in expected] == expected


def test_an_empty_datagram_becomes_a_break_on_a_serial_port(rigged):
    device, client = Cable.as_device("port"), Udp(True)
    line = f'sensor: s, protocol: ping1d, device: "serial:port:115200", client: {client.link}'
    rigged(scene(EMPTY, "name: s"), rig(line))
    client.send(b"")
    client.send(request(4))
    assert device.take(22) == b"U" * 10 + request(4)


def test_a_newcomer_hears_what_the_device_is_before_its_stream(rigged):
    device, first, newcomer = Udp(False), Udp(True), Udp(True)
    line = f"sensor: s, protocol: ping1d, device: {device.link}, client: {first.link}"
    rigged(scene(EMPTY, "name: s"), rig(line))
    first.send(ping(1400, struct.pack("<H", 1211)))
    device.datagram()
    device.send(simple(1))
    assert first.datagram() == simple(1)
    newcomer.source.connect(first.address)
    newcomer.send(request(4))
    assert device.datagram() == request(4)
    stream = [simple(2), ping(4, bytes([1, 1, 3, 29, 0, 0])), simple(3)]
    for frame in stream:
        device.send(frame)
    assert [first.datagram() for _ in range(3)] == stream
    assert [newcomer.datagram() for _ in range(2)] == stream[1:]
