"""DISTANCE_SENSOR and OBSTACLE_DISTANCE, as node-mavlink reads them."""

import math
import struct

import pytest
from devices import DOWN, FLOOR, Udp, distance_sensor, mavlink, next_mavlink, read_mavlink, rig
from devices import scene, wall
from harness import Cable
from recordings import read_mcap, values

RING = "name: s, type: ring, beam: [5, 0]"


@pytest.mark.parametrize("version", [1, 2])
def test_a_distance_is_replaced_in_place(tap, version):
    _, device, client = tap("mavlink", wall(2))
    device.send(distance_sensor(500, version=version) + distance_sensor(150, version=version))
    fused = client.take(2 * len(distance_sensor(500, version=version)))
    assert fused[0] == 0xFF - version
    far, near = read_mavlink(fused)
    assert (far["currentDistance"], near["currentDistance"]) == (200, 150)
    assert far["header"] == near["header"] and far["header"]["seq"] == 7


@pytest.mark.parametrize(
    "distance, real, fused",
    [
        (2, (5001, 0, 100), (200, 0, 100)),  # clear
        (2, (30, 0, 1), (200, 0, 100)),  # invalid
        (0.1, (500, 0, 90), (20, 0, 100)),  # never below the message's least
        (0.1, (15, 0, 90), (15, 0, 90)),  # but that must not hide a real hit
        (60, (5001, 0, 100), (5001, 0, 100)),  # beyond its greatest
        (2, (500, 25, 100), (500, 25, 100)),  # another sensor
    ],
)
def test_a_distance_follows_the_table(tap, distance, real, fused):
    _, device, client = tap("mavlink", wall(distance))
    device.send(distance_sensor(*real))
    assert next_mavlink(client) == distance_sensor(*fused)


def test_a_frame_grows_when_its_quality_is_no_longer_zero(tap):
    _, device, client = tap("mavlink", wall(2))
    device.send(distance_sensor(900, 0, 80) + distance_sensor(30, 0, 0))
    assert next_mavlink(client) == next_mavlink(client) == distance_sensor(200, 0, 100)


def test_signed_frames_pass_with_one_warning(tap):
    running, device, client = tap("mavlink", wall(2))
    signed = distance_sensor(500, signed=True) * 3
    device.send(signed)
    assert client.take(len(signed)) == signed
    running.stop()
    assert running.said.count("signed") == 1


def test_sensors_share_a_link_by_orientation(rigged):
    device, client = Udp(True), Udp(False)
    links = f"protocol: mavlink, device: {device.link}, client: {client.link}"
    sensors = DOWN, "name: left, rpy: [0, 0, -90]", "name: right, rpy: [0, 0, 90]"
    ball = "obstacles: [{shape: sphere, radius: 1, position: [0, 4, 1]}]"
    taps = (f"sensor: {name}, {links}" for name in ["s", "left", "right"])
    rigged(scene(f"{FLOOR}\n{ball}", *sensors), rig(*taps))
    device.send(b"".join(distance_sensor(900, facing) for facing in [25, 2, 6]))
    assert [m["currentDistance"] for m in read_mavlink(client.datagram())] == [200, 300, 900]


def ring(distances, frame, step=5.0, offset=0.0, least=20):
    fields = 0, *distances, least, 1000, 0, 9, step, offset, frame
    return mavlink(330, struct.pack("<Q72HHHBBffB", *fields))


def to_wall(degrees, half_width):
    """In centimetres, to a wall 2 m ahead, from the nearer edge of a sector."""
    off = max(0, abs((degrees + 180) % 360 - 180) - half_width)
    return round(200 / math.cos(math.radians(off))) if off < 78 else 1001


def test_a_ring_is_fused_sector_by_sector(tap):
    _, device, client = tap("mavlink", wall(2), RING)
    real = [1001, 0, 100, 65535] + [1001] * 32 + [65535] * 36
    device.send(ring(real, 12, 10, -20))
    expected = [to_wall(10 * i - 20, 5) for i in range(36)] + real[36:]
    expected[1:3] = real[1:3]
    assert read_mavlink(next_mavlink(client))[0]["distances"] == expected


def test_a_whole_ring_is_one_recorded_sample(rigged):
    device = Cable.as_device("device")
    line = 'sensor: s, protocol: mavlink, device: "serial:device:9600", client: "pty:client"'
    room = scene(wall(2) + "\npool: {size: [9, 9, 3]}", RING + ", latency: 0.1")
    running = rigged(room, rig(line), "--record", "run.mcap", "--localize", "walls")
    client = Cable.to_pty("client")
    running.wait_for("opened it")
    device.send(ring([450] * 72, 12))
    next_mavlink(client)
    assert running.stop() == 0
    samples = values(read_mcap("run.mcap"), "/tb/samples")
    assert [len(sample["readings"]) for sample in samples if sample.get("readings")] == [72]


def test_a_ring_keeps_a_real_hit_that_is_nearer_than_its_least(tap):
    _, device, client = tap("mavlink", wall(0.1), RING)
    device.send(ring([15] + [1001] * 71, 12))
    assert read_mavlink(next_mavlink(client))[0]["distances"][:2] == [15, 20]
    unknown_least = ring([500] * 72, 12, least=65535)
    device.send(unknown_least)
    assert next_mavlink(client) == unknown_least


@pytest.mark.parametrize("frame, keys, nearest", [(0, "", 0), (12, "", 54), (0, "ring: body", 54)])
def test_a_ring_may_be_aligned_with_north(tap, frame, keys, nearest):
    _, device, client = tap("mavlink", wall(2), RING, keys, robot="rpy: [0, 0, 90]")
    device.send(ring([1001] * 72, frame))
    fused = read_mavlink(next_mavlink(client))[0]["distances"]
    assert fused == [to_wall(5 * (i - nearest), 2.5) for i in range(72)]


def test_a_ring_is_produced_for_a_robot_with_none(tap):
    _, _, client = tap("mavlink", wall(2), RING + ", max: 10", played=True)
    read = read_mavlink(b"".join(next_mavlink(client) for _ in range(3)))
    last = [m for m in read if m["name"] == "OBSTACLE_DISTANCE"][-1]
    assert (last["frame"], last["increment"], last["maxDistance"]) == (12, 5, 1000)
    assert last["distances"] == [to_wall(5 * i, 2.5) for i in range(72)]


def test_a_played_mavlink_sensor_needs_no_client_to_speak_first(tap):
    _, _, client = tap("mavlink", FLOOR, DOWN, played=True)
    read = read_mavlink(b"".join(next_mavlink(client) for _ in range(13)))
    assert {m["name"] for m in read} == {"HEARTBEAT", "DISTANCE_SENSOR"}
    last = [m for m in read if m["name"] == "DISTANCE_SENSOR"][-1]
    assert (last["currentDistance"], last["orientation"], last["signalQuality"]) == (200, 25, 100)
