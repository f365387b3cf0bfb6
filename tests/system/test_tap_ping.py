"""The Ping1D and the Ping360, tapped and played."""

import math
import struct

import pytest
from devices import DOWN, EMPTY, FLOOR, Udp, distance_sensor, next_ping, ping
from devices import read_mavlink, request, rig, scene, simple, sweep, wall
from harness import shared

SCANNER = "name: s, type: ping360"
QUIET = [255] * 30 + [8] * 1170
SPACING = 88 * 25e-9 * 1500 / 2


def detail(millimetres, confidence=100, window=10000):
    return struct.pack("<IHHIIII", millimetres, confidence, 50, 7, 0, window, 2)


def test_the_three_distances_agree_despite_noise(tap):
    _, device, client = tap("ping1d", wall(2), "name: s, noise: 0.1")
    levels = bytes(250 if i == 100 else 9 for i in range(200))
    profile = ping(1300, detail(5000) + b"\xc8\0" + levels)
    device.send(simple(5000) + ping(1212, detail(5000)) + profile)
    first, second, third = (next_ping(client)[1] for _ in range(3))
    (distance,) = struct.unpack("<I", first[:4])
    assert distance != 2000 and abs(distance - 2000) < 500
    assert second == third[:24] == detail(distance)
    fused = list(third[26:])
    assert fused.index(max(fused)) == distance // 50 and fused[100] == 9


@pytest.mark.parametrize(
    "things, real, fused",
    [
        (wall(2), (1500, 100), (1500, 100)),
        (wall(2), (500, 65), (2000, 100)),  # no lock, so the number means nothing
        (wall(2) + "\npool: {size: [3, 3, 3]}", (30000, 0), (30000, 0)),
        (wall(-0.2), (1500, 100), (50, 100)),
        (wall(2) + "\nwater: {sound_speed: 1440}", (5000, 100), (2083, 100)),
    ],
)
def test_ping1d_follows_the_table(tap, things, real, fused):
    _, device, client = tap("ping1d", things)
    device.send(simple(*real))
    assert client.take(15) == simple(*fused)


def test_a_blind_ping1d_keeps_its_last_near_hit_in_mind(tap):
    _, device, client = tap("ping1d", wall(2))
    device.send(simple(400) + simple(30000, 0))
    assert client.take(30) == simple(400) + simple(30000, 0)


def test_an_empty_1211_is_a_request(tap):
    running, device, client = tap("ping1d", wall(2))
    for source, sink in [(client, device), (device, client)]:
        source.send(ping(1211))
        assert sink.take(10) == ping(1211)
    running.stop()
    assert "readings" not in running.said


def test_ranges_follow_the_ping1d_sound_speed_setting(tap):
    _, device, client = tap("ping1d", wall(3))
    client.send(ping(1002, struct.pack("<I", 1400000)))
    device.take(14)
    device.send(simple(5000))
    assert client.take(15) == simple(2800)
    device.send(ping(1203, struct.pack("<I", 1550000)) + simple(5000))
    assert client.take(29)[14:] == simple(3100)


def test_output_sends_the_fused_reading_and_asks_for_it_if_nobody_does(tap):
    autopilot = Udp(False)
    things = FLOOR + "\npool: {size: [9, 9, 2.5]}"  # which hides the floor
    _, device, _ = tap("ping1d", things, DOWN, f"output: {autopilot.link}")
    for reading in [(30000, 0), (1500, 95)]:
        assert device.take(10) == ping(1211)
        device.send(simple(*reading))
    blind, locked = read_mavlink(autopilot.datagram() + autopilot.datagram())
    assert blind["signalQuality"] == 1
    assert (locked["currentDistance"], locked["signalQuality"], locked["orientation"]) == (
        150,
        95,
        25,
    )


def test_output_warns_of_another_sender_that_faces_its_way(tap):
    autopilot = Udp(False)
    running, device, _ = tap("ping1d", FLOOR, DOWN, f"output: {autopilot.link}")
    device.send(simple(9000))
    assert read_mavlink(autopilot.datagram())[0]["currentDistance"] == 200
    autopilot.send(distance_sensor(200, 25, sender=(1, 1)) + distance_sensor(900, 0, sender=(1, 5)))
    autopilot.send(distance_sensor(900, 25) * 3)
    running.wait_for("1/194 also sends")
    running.stop()
    assert running.said.count("also sends") == 1


def painted(tap, things, samples=QUIET, sensor=SCANNER, angle=200, **settings):
    running, device, client = tap("ping360", things, sensor)
    device.send(sweep(angle, samples, **settings))
    levels = list(next_ping(client)[1][14:])
    running.stop()
    return levels


def lit(levels, before=QUIET):
    return [i for i, level in enumerate(levels) if level > before[i]]


def test_a_wall_a_metre_ahead_starts_at_sample_606_and_is_absent_astern(tap):
    _, device, client = tap("ping360", wall(1), SCANNER)
    device.send(sweep(200, QUIET) + sweep(0, QUIET))
    ahead = list(next_ping(client)[1][14:])
    assert ahead[:606] == QUIET[:606] and ahead[606] > 128
    fan_edge = 1 / math.cos(math.radians(12.5)) + 11e-6 * 750
    assert lit(ahead)[-1] == pytest.approx(fan_edge / SPACING, abs=4)
    assert client.take(1224) == sweep(0, QUIET)


def test_a_streamed_ping_changes_only_its_samples_and_turns_clockwise(tap):
    post = "obstacles: [{shape: sphere, radius: 0.2, position: [0, 1.2, 1]}]"
    _, device, client = tap("ping360", post, SCANNER)
    for angle, first in [(300, [606]), (100, [])]:
        head = struct.pack("<BB6HBBHH", 0, 0, angle, 11, 88, 750, 0, 399, 1, 0, 1200, 1200)
        device.send(ping(2301, head + bytes(QUIET)))
        payload = next_ping(client)[1]
        assert payload[:20] == head and lit(payload[20:])[:1] == first


def test_a_wall_shadows_what_is_behind_it_but_not_in_front_nor_the_ring_down(tap):
    real = [200 if 300 <= i < 320 or 900 <= i < 920 else level for i, level in enumerate(QUIET)]
    levels = painted(tap, wall(1), real)
    assert levels[:606] == real[:606] and max(levels[700:]) == 8
    ringing = [255 - i for i in range(150)] + [8] * 1050
    levels = painted(tap, wall(0.06), ringing)
    assert all(fused >= real for fused, real in zip(levels, ringing))


def test_no_shadow_dims_a_real_echo_inside_the_guard(tap):
    real = [200 if 480 <= i < 500 or 900 <= i < 920 else level for i, level in enumerate(QUIET)]
    levels = painted(tap, wall(0.5, "reflectivity: 0"), real)  # the guard ends at sample 606
    assert levels[480:500] == real[480:500] and max(levels[700:]) == 8


@pytest.mark.parametrize("depth", [0.81, 0.9, 1.0146, 1.131, 1.2])
def test_a_thin_pipe_anywhere_in_the_fan_is_heard_and_hides_little(tap, depth):
    pipe = f"shape: cylinder, radius: 0.002, height: 4, position: [1, 0, {depth}], rpy: [90, 0, 0]"
    real = QUIET[:900] + [200] * 20 + QUIET[920:]
    levels = painted(tap, f"obstacles: [{{{pipe}}}]", real)
    assert lit(levels, real)[0] == int((math.hypot(1, depth - 1) - 0.002) / SPACING)
    assert max(levels[600:640]) > 30 and min(levels[900:920]) > 170


def test_reflectivity_incidence_gain_pulse_and_water_shape_the_echo(tap):
    plain = painted(tap, wall(1))
    assert max(painted(tap, wall(1, "reflectivity: 0.1"))[30:]) < max(plain[30:]) - 40
    assert max(painted(tap, wall(0.5), angle=267)[30:]) < max(plain[30:]) - 40
    assert max(painted(tap, wall(1), gain=2)[30:]) > max(plain[30:]) + 20
    longer = painted(tap, wall(1), pulse=111)
    assert lit(longer)[-1] - lit(plain)[-1] == pytest.approx(100e-6 * 750 / SPACING, abs=1)
    assert lit(painted(tap, wall(1) + "\nwater: {sound_speed: 1450}"))[0] == int(
        1500 / 1450 / SPACING
    )


def test_a_reply_without_samples_passes(tap):
    _, device, client = tap("ping360", wall(1), SCANNER)
    reply = ping(2300, struct.pack("<BB6H", 1, 0, 200, 11, 88, 750, 1200, 0))
    device.send(reply)
    assert client.take(len(reply)) == reply


def test_on_the_bench_the_real_echoes_go_and_the_pool_is_painted(tap):
    _, device, client = tap("ping360", "pool: {size: [2, 9, 9]}", SCANNER, robot="fusion: virtual")
    real = shared("recordings/ping360_sector.ping").read_bytes()[50 * 1224 : 51 * 1224]
    device.send(real)
    levels = next_ping(client)[1][14:]
    assert levels[:148] == real[22:170]
    assert [i for i in range(148, 1200) if levels[i] > 100][0] == int(1 / (90 * 25e-9 * 750))
    assert max(levels[700:]) < 40 < max(real[722:-2])


def ask(client, frame):
    client.send(frame)
    return next_ping(client)


def test_a_played_ping1d_meets_its_clients(tap):
    _, _, client = tap("ping1d", "pool: {size: [6, 6, 3]}", played=True)
    assert ask(client, b"UUU" + request(4))[1][0] == 1
    assert ask(client, request(5)) == (5, b"\1\0\0\0")
    for kind, size in {1200: 6, 1201: 1, 1202: 2, 1204: 8, 1207: 4, 1210: 10, 1213: 2}.items():
        assert len(ask(client, ping(kind))[1]) == size
    assert ask(client, ping(1004) + ping(1211)) == (1211, struct.pack("<IB", 3000, 100))
    assert ask(client, ping(1005, b"\3") + ping(1207)) == (1207, b"\3\0\0\0")
    assert ask(client, ping(1100))[0] == ask(client, ping(1001, bytes(8)))[0] == 2
    profile = ask(client, request(1300))[1]
    window, levels = struct.unpack("<I", profile[16:20])[0], list(profile[46:])
    assert 20 + levels.index(max(levels)) == 3000 * 200 // window
    client.send(ping(1002, struct.pack("<I", 1000000)))
    client.send(bytes.fromhex("42520200ec0300013200b801" "4252020078050001bb04d301"))  # ArduPilot
    assert [next_ping(client) for _ in range(3)] == [(1211, struct.pack("<IB", 2000, 100))] * 3


@pytest.mark.parametrize("things, pose", [(EMPTY, False), (wall(2), True)])
def test_a_played_ping1d_with_no_echo_or_no_pose_has_no_confidence(tap, things, pose):
    pose = f"{{protocol: text, link: {Udp(True).link}}}" if pose else "fixed"
    _, _, client = tap("ping1d", things, played=True, pose=pose)
    assert ask(client, ping(1211))[1][4] == 0


def test_a_played_ping360_with_no_pose_gives_no_samples_rather_than_empty_water(tap):
    pose = f"{{protocol: text, link: {Udp(True).link}}}"
    _, _, client = tap("ping360", wall(1), SCANNER, played=True, pose=pose)
    settings = struct.pack("<BB5H", 0, 0, 200, 11, 88, 750, 1200)
    assert ask(client, ping(2601, settings + b"\1\0")) == (2300, settings + b"\0\0")


def test_a_played_ping360_answers_scans_and_stops(tap):
    _, _, client = tap("ping360", wall(1), SCANNER, played=True)
    assert ask(client, request(4))[1][0] == 2
    assert ask(client, request(2300)) == (2300, struct.pack("<BB6H", 1, 0, 0, 32, 80, 740, 1024, 0))
    settings = struct.pack("<BB5H", 0, 0, 200, 11, 88, 750, 1200)
    assert ask(client, ping(2601, settings + b"\0\0")) == (2300, settings + b"\0\0")
    levels = ask(client, ping(2601, settings + b"\1\0"))[1][14:]
    assert levels[10] == 255 and [i for i in range(150, 1200) if levels[i] > 50][0] == 606
    assert ask(client, ping(2601, b"\1\7" + settings[2:] + b"\1\0"))[0] == 2
    for stop in [ping(2903), b"UUU"]:
        client.send(ping(2602, struct.pack("<BB6HBB", 1, 0, 11, 88, 750, 200, 398, 2, 2, 0)))
        angles = [struct.unpack("<H", next_ping(client)[1][2:4])[0] for _ in range(6)]
        assert angles == [398, 0, 2, 0, 398, 0]
        client.send(stop + request(5))
        while next_ping(client)[0] != 5:
            pass
        assert not client.fill(0.2)


def test_ping_viewer_can_discover_a_tap(rigged):
    viewer = Udp(True)
    line = (
        f'sensor: s, protocol: ping360, client: "udpin:127.0.0.9:12345", discovery: {viewer.link}'
    )
    rigged(scene(EMPTY, SCANNER), rig(line))
    viewer.send(b"Discovery")
    lines = viewer.datagram().split(b"\r\n")
    assert lines[0] == b"SONAR PING360" and lines[3:] == [b"IP Address:- 127.000.000.009", b""]
