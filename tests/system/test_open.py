"""`fusion: open`: the pool vanishes, and nothing dangerous does."""

import ctypes
import json
import random
import struct

import native
import numpy as np
import pytest
from devices import DOWN, Udp, distance_sensor, next_mavlink, next_ping, ping, read_mavlink, scene
from devices import simple, sweep, wall
from harness import BUILD, Cable, eventually, fuse, run, table, write
from pools import BOX, MESH, ROUND, attitude, column, echo_at, position, ring_scene, wander
from pools import write_mesh_pool

OPEN = "fusion: open"
POOL = f"pool: {BOX}\nwater: {{sound_speed: 1500}}\n"
HARBOUR = scene(POOL + wall(8), "name: s", robot=OPEN)


def heard(rows, *words, harbour=HARBOUR):
    log = "t,x,y,z,roll,pitch,yaw,s\n" + "".join(f"{t},{x},0,1,0,0,0,{r}\n" for t, x, r in rows)
    return [row["s"] for row in fuse(harbour, log, *words)]


def test_the_wall_vanishes_but_not_a_diver_or_what_is_inside_the_guard():
    assert heard([(0, 0, 5.02), (1, 0, 3), (2, 0, "nan")]) == ["8.000", "3.000", "nan"]
    assert heard([(0, 4.1, 0.9)]) == ["0.900"]
    assert heard([(0, 3.9, 1.1)]) == ["4.100"]
    assert heard([(0, 3.9, 1.1)], "--guard", 1.2) == ["1.100"]


@pytest.mark.parametrize(
    "speed, period, latency, stays",
    [(0.5, 0.5, 0, False), (1.4, 0.5, 0, True), (0.5, 1.4, 0, True), (0.5, 0.5, 0.9, True)],
)
def test_the_guard_widens_with_speed_lag_and_the_time_between_pings(speed, period, latency, stays):
    times = period * np.arange(-4, 1)
    rows = [(t, 3.4 + speed * (t + latency), 1.6 - speed * t) for t in times]
    harbour = HARBOUR.replace("name: s", f"name: s, latency: {latency}")
    assert heard(rows, harbour=harbour)[-1] == ("1.600" if stays else "4.600")


def test_no_pose_however_wrong_hides_a_hit_inside_the_guard():
    chance = random.Random(1)
    rows, reals = ["t,x,y,z,roll,pitch,yaw,s"], []
    for step in range(6000):
        if step % 5 == 0:  # it rests a while, or its speed alone would keep the walls
            gap = chance.uniform(0.05, 1.5)
            pose = chance.choice(
                [f"{5 - gap},0,1,0,0,0"] * 4
                + [",".join(str(chance.gauss(0, size)) for size in (4, 2, 1, 90, 90, 180))] * 2
                + [",,,,,", "nan,0,1,0,0,0", "9e5,0,1,0,0,0"]
            )
        reals.append(round(gap, 3))
        rows.append(f"{step / 2},{pose},{reals[-1]}")
    reals = np.array(reals)
    for mode in "none", "walls":
        got = column(fuse(HARBOUR, "\n".join(rows), "--localize", mode), "s")
        assert (got[reals <= 1] <= reals[reals <= 1]).all()
        assert mode == "walls" or (got > reals).sum() > 300


@pytest.mark.parametrize("pool", [BOX, MESH, ROUND])
def test_99_percent_of_wall_echoes_beyond_the_guard_vanish(pool):
    write_mesh_pool()
    log = wander(ring_scene(pool, OPEN + ", localize: walls"), 600)
    ghost = table(run("fuse", "scene.yaml", "log.csv").stdout)
    # Which echoes were the wall's is known from the true pose, on a bench with no faults.
    names = [f"r{i}" for i in range(8)]
    truth = "".join(
        f"{r['t']},{r['true_x']},{r['true_y']},1,0,0,{r['true_yaw']},,,,,,,,\n" for r in log
    )
    bench = fuse(
        ring_scene(pool, "fusion: virtual"), f"t,x,y,z,roll,pitch,yaw,{','.join(names)}\n{truth}"
    )
    real, walls, got = (
        np.array([column(rows[::10], name) for name in names]) for rows in (log, bench, ghost)
    )
    echoes, divers = (np.abs(real - walls) < 0.08) & (real > 2), real < walls / 2
    print(f"{np.isinf(got[echoes]).mean():.4f} of {echoes.sum()} vanish")
    assert echoes.sum() > 1000 and np.isinf(got[echoes]).mean() >= 0.99
    assert divers.sum() > 10 and (got[divers] == real[divers]).all()


def test_the_walls_stay_while_the_pose_is_uncertain():
    # One range cannot say where along the wall the robot is.
    assert set(heard([(t, 0, 5) for t in range(30)], "--localize", "walls")) == {"5.000"}


@pytest.mark.parametrize("guard, touches", [(1, False), (0, True)])
def test_holding_altitude_over_a_deeper_seabed_never_touches_the_floor(bridge, guard, touches):
    things = "pool: {size: [10, 5, 4]}\nseabed: {depth: 30}"
    sensor = DOWN + ", latency: 0.4, noise: {dropout: 0.1}"
    running, robot = bridge(scene(things, sensor, robot=OPEN), "--guard", guard)
    running.wait_for("seabed (30 m) lies below the real floor (4 m)")
    step, deepest = 0, 0.0
    for seed in range(20):
        chance, depths, speed, wanted = random.Random(seed), [0.5] * 3, 0.0, 0.0
        for step in range(step + 50, step + 200):
            blind = step % 40 < 4 or chance.random() < 0.3
            real = "nan" if blind else max(0.01, 4 - depths[-3] + chance.gauss(0, 0.02))
            altitude = float(robot.ask(f"{step / 5},0,0,{depths[-1]},0,0,0,{real}").split(",")[1])
            if not np.isnan(altitude):  # blind, it carries on
                wanted = np.clip(altitude - 2, -0.5, 0.5)
            speed += (wanted - speed) * 0.4
            depths.append(depths[-1] + speed / 5)
        deepest = max(deepest, *depths)
    assert deepest > 2.5 and (deepest + 0.1 >= 4) == touches


def test_the_robot_and_the_person_are_warned_before_a_real_wall(bridge):
    running, robot = bridge(HARBOUR, protocol="native")
    warned = []
    for step in range(45):  # at 0.5 m/s, the hull would touch at x = 4.9
        robot.send(native.report(step, 200 * step, (100 * step, 0, 1000), [5000 - 100 * step]))
        warned.append(bool(native.read_reply(robot)[1] & 4))
    assert not any(warned[:34]) and all(warned[35:])
    running.wait_for("REAL WALL")


def test_an_autopilot_is_warned_by_statustext(tap):
    vehicle = Udp(True)
    tap("ping1d", POOL, robot=OPEN, pose=f"{{protocol: mavlink, link: {vehicle.link}}}")
    vehicle.send(attitude(1000) + position(1000, 4.85, 0, 1))
    text = eventually(lambda: [m for m in read_mavlink(vehicle.datagram()) if "text" in m])[0]
    assert "REAL WALL" in text["text"]


def test_a_ping360_loses_the_pool_and_keeps_a_diver(tap):
    _, device, client = tap("ping360", POOL + wall(8), "name: s, type: ping360", robot=OPEN)
    surface = 1 / np.sin(np.radians(12.5))
    real = echo_at(0.7, 3, surface, 5, 10)
    device.send(sweep(200, real, period=640))
    got = np.frombuffer(next_ping(client)[1][14:], np.uint8)
    at = np.arange(1000) * 0.012
    assert (got[at < 4] == real[at < 4]).all()
    assert got[(at > 4) & (at < 7.9)].max() <= 12 and got[at > 9].max() <= 12
    assert at[(at > 4) & (got > 50)][0] == pytest.approx(8, abs=0.02)


def test_a_ping_with_no_wall_where_it_should_be_keeps_what_lies_beyond(tap):
    _, device, client = tap("ping360", POOL, "name: s, type: ping360", robot=OPEN)
    device.send(sweep(200, echo_at(6.5), period=640))
    assert next_ping(client)[1][14:] == bytes(echo_at(6.5))


def test_a_ping1d_reads_through_the_wall(tap):
    _, device, client = tap("ping1d", POOL + wall(8), robot=OPEN)
    head = struct.pack("<IHH4IH", 5000, 100, 100, 1, 0, 10000, 0, 200)
    device.send(ping(1300, head + bytes(echo_at(2, 5, spacing=0.05, count=200)), 1) + simple(3000))
    profile = next_ping(client)[1]
    assert struct.unpack("<I", profile[:4]) == (8000,)
    assert profile[26 + 40] > 200 and max(profile[26 + 90 : 26 + 155]) <= 12 < profile[26 + 160]
    assert struct.unpack("<I", next_ping(client)[1][:4]) == (3000,)


def test_a_distance_sensor_reads_clear_through_the_wall(tap):
    _, device, client = tap("mavlink", POOL, robot=OPEN)
    device.send(distance_sensor(500))
    assert read_mavlink(next_mavlink(client))[0]["currentDistance"] == 5001


@pytest.mark.parametrize("diver, altitude", [(False, 9), (True, 2)])
def test_a_dvl_reads_through_the_floor_unless_a_beam_hears_something_real(tap, diver, altitude):
    things = "pool: {size: [10, 5, 3]}\nseabed: {depth: 10}"
    _, device, client = tap("dvl", things, "name: s, type: dvl, beam: 0", robot=OPEN)
    beams = [{"id": i, "distance": 1.5 if diver and i == 0 else 2.165} for i in range(4)]
    device.send(json.dumps({"altitude": 2.0, "transducers": beams}) + "\n")
    assert json.loads(client.line())["altitude"] == pytest.approx(altitude, abs=0.01)


@pytest.mark.parametrize("words, reading", [((), "5.000,r"), (("--allow", "open"), "8.000,v")])
def test_a_servers_scene_opens_the_pool_only_if_allowed(start, server, words, reading):
    ada = server.invite("ada", "blue")
    server.create(ada, scene=HARBOUR)
    link = "--link", "pty:robot", "--protocol", "text", "--deadline", 5
    start("bridge", "--as", ada, "--world", "w", *link, *words)
    assert Cable.to_pty("robot").ask("1,0,0,1,0,0,0,5") == "1.000," + reading


def test_a_server_refuses_a_rigs_mesh_pool(server):
    ada = server.invite("ada", "blue")
    server.create(ada, scene=HARBOUR)
    write_mesh_pool()
    rig = write("rig.yaml", f'format: 1\nlink: "pty:robot"\npool: {MESH}')
    refused = run("bridge", "--as", ada, "--world", "w", "--rig", rig, status=2)
    assert "cannot read a rig's mesh pool" in refused.stderr


def test_the_c_library_opens_the_pool_and_warns(server):
    if b"__asan_init" in (BUILD / "libghostpool.so").read_bytes():
        pytest.skip("Python cannot load a library that is built with AddressSanitizer")
    ada = server.invite("ada", "blue")
    server.create(ada, scene=HARBOUR)
    library, client = ctypes.CDLL(str(BUILD / "libghostpool.so")), ctypes.c_void_p()
    library.gpool_fuse.restype = ctypes.c_void_p
    library.gpool_open(ctypes.byref(client), str(ada).encode(), None, b"w")
    options = struct.pack("NPi3d", 48, 0, 2, 5, 1, 1.5)  # open, with a guard of 1.5 m
    assert library.gpool_join(client, options, ctypes.c_double(20)) == 0
    layout = struct.Struct("d32d32i?dQ6d2d??")

    def sense(time, x):
        pose, real = struct.pack("6d", x, 0, 1, 0, 0, 0), struct.pack("d", 5 - x)
        address = library.gpool_fuse(client, ctypes.c_double(time), pose, real, 1)
        result = layout.unpack(ctypes.string_at(address, layout.size))
        return round(result[1], 3), result[-10], result[-1]

    assert [sense(0, 0), sense(10, 3.6), sense(20, 4.85)] == [
        (8, 0, False),
        (1.4, 3.6, False),
        (0.15, 4.85, True),
    ]
    library.gpool_close(client)
