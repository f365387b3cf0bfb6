"""Hardware in the loop: a controller drives a virtual vehicle through a bridge."""

import json
import math
import re
import signal
import socket
import struct
import subprocess
import time

import native
import pytest
from harness import BALL_SCENE, BUILD, PATIENCE, ROOT, Cable, eventually, free_port, run, write
from pytest import approx
from recordings import read_mcap

SCENE = """
format: 1
seabed: {depth: 15}
obstacles: [{name: wall, shape: box, size: [1, 40, 40], position: [6.5, 0, 5]}]
robots:
  - name: rov
    model: bluerov2
    position: [0, 0, 5]
    sensors:
      - {name: fore, max: 20}
      - {name: down, rpy: [0, -90, 0], max: 8}
      - {name: imu, type: imu, rate: 50}
      - {name: depth, type: pressure, bias: 0.25}
      - {name: gps, type: gps}
      - {name: dvl, type: dvl, velocity: {bias: [0, 0.1, 0]}}
"""
# Thrusters 1 and 2 push astern. At half pulse a T200 gives 1.82 kgf, or 1.44 kgf in reverse.
AHEAD = [-0.5, -0.5, 0.5, 0.5]
THRUST = 2 * (1.82 + 1.44) * 9.80665 / math.sqrt(2)
TOP_SPEED = (math.sqrt(13.7**2 + 4 * 141 * THRUST) - 13.7) / (2 * 141)
# The vertical thrusters cancel the moment of the others, which are 85 mm below the centre.
LEVEL_AHEAD = AHEAD + [0.2984, 0.2984, -0.3374, -0.3374]
# A DVL hears the nearer edge of each beam.
ALTITUDE = 10 * math.cos(math.radians(22.5)) / math.cos(math.radians(22.5 - 2.2))


def step(cable, shares=(), milliseconds=100, sequence=1):
    cable.send(native.drive(sequence, shares, milliseconds))
    motion = native.read_motion(cable)
    assert motion.sequence == sequence
    return motion


def test_commands_in_lockstep_give_motion_navigation_and_ranges(bridge):
    running, cable = bridge(SCENE, "--record", "run.mcap", protocol="native")
    first = step(cable)
    assert first.position == [0, 0, 5] and first.flags == 0
    assert first.navigation[0][2][:3] == [0, 0, -9_810_000]
    assert first.navigation[1][2][0] == 5250 and first.navigation[2][2] == []
    assert first.navigation[3][2] == [0, 100_000, 0, approx(1000 * ALTITUDE, abs=1)]
    time.sleep(0.1)  # the world waits
    motion = step(cable, LEVEL_AHEAD, 3000, 2)
    assert motion.time - first.time == approx(3)
    assert motion.velocity[0] == approx(TOP_SPEED, abs=0.005)
    assert motion.navigation[3][2][0] == approx(TOP_SPEED * 1e6, abs=5000)
    cable.send(
        native.report(3, 0, [9000, 9000, 9000], [300, 0])
    )  # its pose and ranges count for nothing
    (fore, source), down = native.read_reply(cable)[2]
    assert fore / 1000 == approx((6 - motion.position[0]) / math.cos(motion.rpy[1]), abs=0.003)
    assert source == "v" and down == (native.CLEAR, "v")
    assert step(cable, LEVEL_AHEAD, 12000).flags == 1
    running.wait_for("collision with")
    assert running.stop() == 0
    assert "/rov/navigation/imu" in json.dumps(read_mcap("run.mcap"))


def test_a_silent_controller_has_its_thrusters_stopped(start):
    rig = "format: 1\nlink: pty:robot\ndeadline: 2"
    start("bridge", write("scene.yaml", SCENE), "--rig", write("rig.yaml", rig))
    cable = Cable.to_pty("robot")
    began = step(cable, LEVEL_AHEAD, 0)

    def range_ahead():
        time.sleep(0.3)
        cable.send(native.report(1, 0, None, [0]))
        return native.read_reply(cable)[2][0][0]

    eventually(lambda: range_ahead() < 5800)
    eventually(lambda: range_ahead() - range_ahead() < 25)
    motion = step(cable, (), 0)
    assert motion.time > began.time + 1 and 0.3 < motion.position[0] < 1.2 and motion.flags == 0


def test_the_taps_play_a_vehicles_devices_and_its_faults(rigged):
    scene = SCENE + "    commands: [{at: 60, fault: {silent: fore}}]"
    rig = """format: 1
link: pty:robot
deadline: 2
taps:
  - {sensor: dvl, protocol: dvl, client: "tcpin:127.0.0.1:%d"}
  - {sensor: fore, protocol: nmea, client: "pty:sounder"}
"""
    port = free_port()
    rigged(scene, rig % port)
    cable, sounder = Cable.to_pty("robot"), Cable.to_pty("sounder")
    eventually(lambda: re.search(r"DPT,6\.00?,", sounder.line()))
    step(cable, LEVEL_AHEAD, 3000)
    dvl = Cable(socket.create_connection(("127.0.0.1", port)))
    report = eventually(lambda: (line := json.loads(dvl.line())).get("velocity_valid") and line)
    assert (report["vx"], report["vy"]) == approx((TOP_SPEED, 0.1), abs=0.01)
    assert report["altitude"] == approx(ALTITUDE, abs=0.1)
    step(cable, (), 60000)
    eventually(lambda: "DPT,," in sounder.line())


def test_a_bridge_drives_one_of_a_group_on_a_server(server, start):
    key = server.invite("ada", "red")
    server.create(key, scene=SCENE + "    count: 2\n    spacing: 3")
    words = "--robot", "rov-2", "--link", "pty:robot", "--deadline", 2
    start("bridge", "--as", key, "--world", "w", *words)
    cable = Cable.to_pty("robot")
    assert step(cable).position == [3, 0, 5]
    assert step(cable, LEVEL_AHEAD, 2000).velocity[0] == approx(TOP_SPEED, abs=0.01)


def test_a_real_robot_cannot_be_driven_nor_a_vehicle_fused(bridge):
    running, cable = bridge(BALL_SCENE, protocol="native")
    cable.send(native.drive(7, [1]))
    assert native.read_frame(cable) == (255, 7, b"\2")
    running.wait_for("'tb' is a real robot")
    words = "--link", "pty:x", "--protocol", "ardupilot"
    assert "give 'tb' a 'model'" in run("bridge", "scene.yaml", *words, status=2).stderr
    assert "virtual vehicle" in run("fuse", write("v.yaml", SCENE), "-", status=2).stderr
    many = write("many.yaml", SCENE + "    count: 2")
    assert "--robot rov-1" in run("bridge", many, *words, status=2).stderr


class ArduPilot:
    """Sends and parses as libraries/SITL/SIM_JSON.cpp does."""

    def __init__(self, port):
        self.socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(("127.0.0.1", port))

    def frame(self, count, shares=(), channels=16, rate=400):
        pulses = [round(1500 + 400 * share) for share in shares] + [0] * (channels - len(shares))
        magic = {16: 18458, 32: 29569}[channels]
        self.socket.send(struct.pack(f"<HHI{channels}H", magic, rate, count, *pulses))
        text = self.socket.recv(65000).decode()
        assert text[0] == text[-1] == "\n"
        state = json.loads(text)
        for key in ("gyro", "accel_body", "position", "attitude", "quaternion", "velocity"):
            value = text[text.index(key) + len(key) + 2 :]
            assert json.loads(value[: value.index("]") + 1]) == {**state, **state["imu"]}[key]
        return state


def test_ardupilot_takes_a_vehicle_as_its_physics(start):
    port = free_port(socket.SOCK_DGRAM)
    words = "--link", f"udpin:127.0.0.1:{port}", "--protocol", "ardupilot"
    running = start("bridge", write("scene.yaml", SCENE), *words)
    pilot = ArduPilot(port)
    pilot.socket.send(b"not a packet")
    rest = pilot.frame(0, rate=1200)
    assert rest["imu"] == {"gyro": [0, 0, 0], "accel_body": [0, 0, -9.81]}
    assert (rest["position"], rest["rng_1"], rest["rng_2"]) == ([0, 0, 5], 6, 9)
    states = [pilot.frame(count, LEVEL_AHEAD, channels=32) for count in range(1, 201)]
    assert states[-1]["timestamp"] - rest["timestamp"] == approx(0.5)
    sensed = sum(state["imu"]["accel_body"][0] for state in states) / 400
    assert sensed == approx(states[-1]["velocity"][0], abs=0.01) and sensed > 0.3
    assert pilot.frame(200, LEVEL_AHEAD) == states[-1]  # it asks again if an answer is lost
    again = pilot.frame(0, rate=1)
    assert again["position"] == approx([0, 0, 5], abs=0.15)
    running.wait_for("ArduPilot has restarted")
    idle = [pilot.frame(count) for count in range(1, 200)]  # no thrust is left over
    assert idle[-1]["velocity"] == approx([0, 0, 0], abs=1e-3)


@pytest.mark.parametrize(
    "axis, factors",  # those of the 6-DOF frame in ArduSub's AP_Motors6DOF.cpp
    [
        (1, [1, -1, 1, -1]),
        (2, [0, 0, 0, 0, 1, 1, 1, 1]),
        (3, [0, 0, 0, 0, 1, -1, 1, -1]),
        (4, [0, 0, 0, 0, -1, -1, 1, 1]),
        (5, [1, -1, -1, 1]),
    ],
)
def test_the_bluerov2_turns_the_way_that_ardusub_expects(bridge, axis, factors):
    _, cable = bridge(SCENE, protocol="native")
    motion = step(cable, [0.3 * factor for factor in factors], 300)
    assert (motion.velocity + motion.spin)[axis] > 0.1


COURSE = (ROOT / "scenes/course.yaml").read_text()


def run_controller(bridge):
    command = [BUILD / "examples/course", "controller", "--lockstep"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert result.stdout.startswith("arrived"), result.stderr
    return bridge.stop(), bridge.said


def test_the_example_controller_passes_its_course_as_a_virtual_vehicle(start):
    status, said = run_controller(
        start("bridge", "course", "--link", "pty:controller", "--deadline", 5)
    )
    assert status == 0 and "verdict: pass" in said


@pytest.mark.parametrize("fusion", [True, False])
def test_the_same_controller_passes_it_as_the_stand_in_but_not_without_fusion(start, fusion):
    scene = write("real.yaml", COURSE.replace("    model: bluerov2\n", ""))
    bridge = start("bridge", scene, "--link", "pty:robot", "--deadline", 5)
    if not fusion:
        bridge.process.send_signal(signal.SIGUSR1)
        bridge.wait_for("fusion is OFF")
    words = "--scene", scene, "--model", "bluerov2", "--controller", "pty:controller"
    start("stand-in", "serial:robot:115200", *words)
    status, said = run_controller(bridge)
    assert status == (0 if fusion else 1)
    assert ("verdict: pass" if fusion else "collision with first") in said
