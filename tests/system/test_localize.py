"""`localize: walls`, held to the true pose of a stand-in."""

import os
import re
import signal
import struct
from pathlib import Path

import numpy as np
import pytest
from devices import Udp, next_ping, ping, rig, scene, sweep
from harness import Cable, children_of, eventually, fuse, run, table, write
from pools import BOX, MESH, ROUND, attitude, box_range, column, depth, echo_at, places
from pools import position, ring_scene, rms, wander, write_mesh_pool

WALLS = "localize: walls"
POST = "obstacles: [{shape: box, size: [0.2, 4, 2], position: [3.1, 0, 1]}]"  # its face is x = 3


def fused(*words):
    result = run("fuse", "scene.yaml", "log.csv", *words)
    return table(result.stdout), result.stderr


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize("pool", [BOX, MESH])
def test_ten_faulty_minutes_stay_within_5_cm_and_a_degree(pool, seed):
    write_mesh_pool()
    log = wander(ring_scene(pool, WALLS), 600, seed)
    ghost, _ = fused()
    errors = places(ghost) - places(log, "true_")
    turns = (column(ghost, "yaw") - column(log, "true_yaw") + 180) % 360 - 180
    print(f"RMS {rms(errors):.3f} m, {rms(turns):.2f} degrees")
    assert rms(places(log) - places(log, "true_")) > 0.3
    assert rms(errors) < 0.05 and rms(turns) < 1
    assert np.mean(np.abs(errors) < 3 * column(ghost, "position_sigma")) > 0.9
    assert np.abs(np.diff(errors[200:])).max() < 0.04  # it glides


def test_a_round_pool_holds_the_radius_and_says_what_it_cannot_see():
    log = wander(ring_scene(ROUND, WALLS), 300)
    ghost, said = fused()
    assert rms(np.abs(places(ghost)) - np.abs(places(log, "true_"))) < 0.05
    assert said.count("unobservable") == 1


def still(time, x=1.0, y=0.5, said="0.7,0.3,1,0,0,5"):
    return f"{time},{said}," + ",".join(f"{box_range(x, y, 45 * i):.3f}" for i in range(8))


STILL_SCENE = ring_scene(BOX, WALLS, POST, latency=0).replace("beam: 10", "beam: 0")
HEADER = "t,x,y,z,roll,pitch,yaw," + ",".join(f"r{i}" for i in range(8))


def test_it_starts_from_the_rigs_start_and_is_stale_when_lost():
    said = "70,80,1,0,0,120"
    rows = [still(t, said=said) for t in range(20)]
    rows += [f"{t},{said}" + ",30" * 8 for t in range(20, 60)]  # lifted out into a lake
    start = write("rig.yaml", "format: 1\npose: fixed\nstart: {position: [0.8, 0.3], yaw: 8}")
    ghost = fuse(STILL_SCENE, "\n".join([HEADER, *rows]), "--rig", start)
    assert float(ghost[19]["r0"]) == pytest.approx(2, abs=0.03)
    assert (ghost[-1]["r0"], ghost[-1]["r0_source"]) == ("30.000", "stale")


def test_a_rebooted_robot_starts_again_from_its_new_pose():
    rows = [still(100 + t) for t in range(10)]
    rows += [still(t, -3, -1, "-2.8,-1.2,1,0,0,-6") for t in range(10)]
    ghost = fuse(STILL_SCENE, "\n".join([HEADER, *rows]))
    assert places(ghost)[[9, 14]] == pytest.approx([1 + 0.5j, -3 - 1j], abs=0.03)


def test_a_restarted_world_goes_on_from_the_last_correction(bridge):
    running, robot = bridge(STILL_SCENE)
    time = 0.0
    for step in range(240):  # it slides 2.4 m that it never swam, far beyond a rough start
        said = f"{0.7 - step / 100},0.3,1,0,0,5"
        reply = robot.ask(still(time := time + 1, said=said))
    assert float(reply.split(",")[1]) == pytest.approx(2, abs=0.1)
    os.kill(children_of(running.pid)[0], signal.SIGKILL)
    running.wait_for("the world is back")
    reply = robot.ask(still(time + 0.1, said=said)).split(",")
    assert float(reply[1]) == pytest.approx(2, abs=0.1) and reply[-1][0] == "v"


def test_a_vehicle_with_only_a_ping360_is_scanned_and_placed(rigged):
    vehicle, sonar, client = Udp(True), Cable.as_device("sonar"), Udp(False)
    things = f"pool: {BOX}\nwater: {{sound_speed: 1500}}\n{POST}"
    running = rigged(
        scene(things, "name: s, type: ping360", robot=WALLS),
        rig(
            f'sensor: s, protocol: ping360, device: "serial:sonar:115200", client: {client.link}',
            pose=f"{{protocol: mavlink, link: {vehicle.link}}}",
            more="start: {position: [0.7, 0.2], yaw: 0}",
        ),
    )

    def answer():
        kind, command = next_ping(sonar)
        angle = struct.unpack("<H", command[2:4])[0]
        vehicle.send(attitude(0, 77) + depth(0, 1))
        wall = box_range(1, 0.5, (angle - 200) * 0.9)
        sonar.send(sweep(angle, echo_at(wall), period=640))
        samples = np.frombuffer(client.datagram()[22:-2], np.uint8)
        assert kind == 2601
        return angle, np.argmax(samples > 50) * 0.012

    assert any(answer() and "located by the walls" in running.said for _ in range(20000))
    running.wait_for("sends no position")
    vehicle.send(position(0, 9, 9, 1))
    running.wait_for("now sends a position")
    assert dict(answer() for _ in range(200))[200] == pytest.approx(2, abs=0.1)
    client.send(ping(2601, bytes(14)))  # a client takes over, and its own command arrives
    eventually(lambda: next_ping(sonar)[1] == bytes(14))


@pytest.mark.parametrize("seed", [1, 4])
def test_the_demo_shows_the_trial_with_and_without_the_correction(seed):
    words = "demo", "--fast", "--faults", "--seed", seed
    assert "strayed" in run(*words, status=1).stdout
    verdict = run(*words, "--localize", "walls").stdout
    assert float(re.findall(r"within ([\d.]+) m", verdict)[0]) < 0.1
    assert "dasharray" in Path("ghostpool-demo.svg").read_text()


def test_a_rig_brings_its_own_mesh_pool_and_its_place(rigged):
    Path("lab").mkdir()
    write_mesh_pool("lab/pool.stl")
    own = "pool: {file: lab/pool.stl, position: [100, 50], yaw: 90}"
    things = "obstacles: [{shape: sphere, radius: 0.5, position: [100, 52, 1]}]"
    sensors = "name: fore", "name: aft, rpy: [0, 0, 180]"
    wiring = f'format: 1\nlink: "pty:robot"\nprotocol: text\ndeadline: 5\n{own}'
    rigged(scene(things, *sensors, robot="fusion: virtual"), wiring)
    # The outline crosses y = 0 at x = -5.75.
    assert Cable.to_pty("robot").ask("0,0,0,1,0,0,0,,") == "0.000,1.500,5.750,vv"


def test_localizing_needs_a_pool():
    words = write("scene.yaml", ring_scene("", WALLS)), write("log.csv", HEADER)
    assert "needs a pool" in run("fuse", *words, status=2).stderr
