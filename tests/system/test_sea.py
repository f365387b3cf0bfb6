"""The sea in scenes, under vehicles, through the clients and through the bridge."""

import json
import math
import os
import re
import select
import signal
import subprocess
import termios
from functools import reduce
from pathlib import Path

import devices
import ghostpool
import native
import numpy as np
import pytest
from grids import degrees, geotiff, netcdf, probe, refusal, sea_scene
from harness import BUILD, PROGRAM, Cable, eventually, fuse, run, shared, table, write
from PIL import Image
from pytest import approx
from recordings import attachments, read_mcap, values
from sonars import read_png
from universe import Server


def test_probe_gives_plain_water_and_no_seabed_where_there_is_none():
    found = probe("water: {temperature: 25, salinity: 35, current: [0.3, 0, 0]}", 1, 2, 1000)
    assert found["seabed"] is None and found["current"] == [0.3, 0, 0]
    assert found["sound_speed"] == approx(1550.744, abs=0.7)  # Mackenzie's formula differs so much
    assert probe("seabed: {depth: 30}", 0, 0, 31)["note"] == "this place is below the seabed"
    assert "has no origin" in run("probe", "harbour", "--geo", 55, 12, 0, status=2).stderr
    assert "Y is 'east'" in run("probe", "harbour", 0, "east", 0, status=2).stderr


def test_profiles_and_plumes():
    water = """water:
      temperature: {surface: 18, deep: 8, depth: 20, thickness: 4}
      salinity: [[0, 30], [40, 34]]
      current: [0, 0.2, 0]
      plumes: [{position: [100, 0, 50], radius: 2, length: 30, salinity: -4}]"""
    top, middle, deep = (probe(water, 0, 0, depth) for depth in (0, 20, 60))
    assert [w["temperature"] for w in (top, middle, deep)] == approx([18, 13, 8])
    assert [w["salinity"] for w in (top, middle, deep)] == approx([30, 32, 34])
    assert top["density"] < middle["density"] < deep["density"]
    places = (100, 0), (100, -2), (100, 30), (104, 30)  # at it, upstream, downstream, and aside
    shares = [(34 - probe(water, *place, 50)["salinity"]) / 4 for place in places]
    assert shares == approx([1, math.exp(-0.5), 0.25, 0.25 * math.exp(-0.5)])


def test_currents_add_up():
    sea = """origin: {lat: 45, lon: 0}
water: {density: 1025}
currents:
  - {type: layered, layers: [[0, 1, 0], [10, 0, 0.5]]}
  - {type: tidal, speed: 0.8, minor: 0.2, towards: 90, period: 400}
  - {type: ekman, stress: 0.1, towards: 0}"""
    spiral = 0.09607 / math.sqrt(2)
    assert probe(sea, 0, 0, 0)["current"] == approx([1 + spiral, 0.8 + spiral, 0], abs=1e-5)
    assert probe(sea, 0, 0, 300, "--time", 100)["current"] == approx([-0.2, 0.5, 0], abs=1e-5)
    assert probe("frame: enu\nwind: {speed: 7, from: 270}", 0, 0, 0)["wind"] == approx([7, 0, 0])


def test_generated_terrain_has_its_slope_its_bumps_and_its_roughness():
    bed = "seabed: {depth: 20, size: [200, 200], cell: 1, %s}"
    shaped = bed % "slope: [0.1, 0], bumps: [{position: [0, 50], radius: 10, height: 3}]"
    assert [probe(shaped, *at, 0)["seabed"] for at in ((30, 0), (0, 50), (0, 55))] == [23, 17, 18.5]
    rough = (
        f"format: 1\n{bed % 'roughness: 0.5'}\n"
        + devices.scene("", devices.DOWN + ", max: 50")[10:]
    )
    places = np.random.default_rng(2).uniform(-99, 99, (2000, 2))
    places = places[np.lexsort((places[:, 1], places[:, 0] // 10))]
    log = "t,x,y,z,roll,pitch,yaw,s\n" + "".join(
        f"{i},{x},{y},0,0,0,0,inf\n" for i, (x, y) in enumerate(places)
    )
    depths = np.array([float(row["s"]) for row in fuse(rough, log)])
    assert depths.mean() == approx(20, abs=0.05) and depths.std() == approx(0.5, abs=0.04)
    assert [row["s"] for row in fuse(rough + "seed: 1", log)][:9] != [
        f"{d:.3f}" for d in depths[:9]
    ]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("currents: [{type: ekman, stress: 1}]", "needs a latitude"),
        ("origin: {lat: 0, lon: 0}\ncurrents: [{type: ekman, stress: 1}]", "of the equator"),
        ("currents: [{type: tide}]", "did you mean 'tidal'"),
        ("waves: {period: 8}", "a 'height' or a wind"),
        ("seabed: {depth: 2}\nwaves: {height: 3}", "would break"),
        ("water: {temperature: [[10, 5], [5, 6]]}", "from the top down"),
        ("seabed: {depth: 9, size: [9000, 9000], cell: 0.1}", "the limit is 5e+07"),
        ("seabed: {depth: 9, bumps: [{radius: 0.2, height: 1}]}", "would lose a bump"),
        ("ice: {draft: 0}", "no ice here at all"),
    ],
)
def test_a_sea_that_makes_no_sense_is_refused(text, cause):
    said = refusal(text)
    assert cause in said and re.match(r"scene.yaml:\d+:\d+: ", said)


def test_a_plain_scene_loads_no_grid_library():
    libraries = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True).stdout
    assert "libembree" in libraries and not re.search("netcdf|geotiff|libproj|hdf5", libraries)


def track(text, seconds):
    run(
        "run",
        sea_scene(text),
        "--duration",
        seconds,
        "--fast",
        "--trace",
        "trace.csv",
        "--events",
        "events",
    )
    rows = table(Path("trace.csv").read_text())
    events = [json.loads(line) for line in Path("events").read_text().splitlines()]
    return np.array([[float(row[axis]) for axis in "xyz"] for row in rows]), events


ROV = "robots: [{name: rov, model: bluerov2, position: [0, 0, %s], commands: [{at: 0, set: %s}]}]"


def test_currents_and_waves_move_a_vehicle():
    layers = "currents: [{type: layered, layers: [[0, 0, 1], [10, 0, 0.4]]}]\n"
    places, _ = track(layers + ROV % (20, "{depth: 20}"), 120)
    assert (places[-1] - places[-501])[1] / 10 == approx(0.4, abs=0.01)
    waves = "waves: {height: 1, period: 6, spread: 0}\n"
    near, deep = (track(waves + ROV % (z, f"{{depth: {z}}}"), 60)[0][:, 0].std() for z in (2, 60))
    assert near > 0.05 and deep < near / 20


@pytest.mark.parametrize("thing, push, depth", [("seabed", 40, 8), ("ice", -40, 2)])
def test_a_vehicle_stops_at_terrain_and_at_ice(thing, push, depth):
    cover = "seabed: {depth: 8, size: [60, 60]}\nice: {draft: 2}\n"
    places, events = track(cover + ROV % (5, f"{{heave: {push}}}"), 20)
    assert events[0]["event"] == "collision" and thing in events[0].values()
    assert 0.05 < (depth - places[-1][2]) * np.sign(push) < 0.5


def test_a_vehicle_that_leaves_the_seabed_is_reported():
    _, events = track("seabed: {depth: 8, size: [6, 6]}\n" + ROV % (3, "{surge: 40}"), 15)
    assert [event["event"] for event in events] == ["uncharted"]


def test_a_ghost_hears_and_touches_ice(bridge):
    keel = "ice: {draft: 0.2, size: [20, 20], bumps: [{position: [3, 0], radius: 1, height: 1}]}"
    running, robot = bridge(devices.scene(keel, "name: s, rpy: [0, 90, 0], beam: 5"))
    assert robot.ask("0,0,0,1,0,0,0,1") == "0.000,0.800,v"
    robot.ask("1,3,0,1,0,0,0,1")
    running.wait_for("collision with ice")


def test_a_camera_sees_a_sloping_seabed():
    robot = devices.scene("", "name: cam, type: camera, width: 32, height: 32, rpy: [0, -90, 0]")
    write("s.yaml", robot + "seabed: {depth: 4, slope: [0.5, 0], size: [40, 40]}")
    Image.new("RGB", (32, 32)).save("real.png")
    run("overlay", "s.yaml", "real.png", "--out", "out.png", "--out-depth", "depth.png")
    depth = read_png("depth.png")
    assert (
        depth[15:17, 15:17].mean() == approx(3000, abs=5)
        and depth[0, 16] > 4000 > 2500 > depth[31, 16]
    )


@pytest.mark.parametrize("name, seconds", [("wind-farm", 300), ("under-ice", 600)])
def test_the_ready_missions_pass_and_their_reports_show_the_terrain(name, seconds):
    result = run("run", name, "--duration", seconds, "--fast", "--record", "run.mcap")
    assert "verdict: pass" in result.stderr and "warning" not in result.stderr
    run("report", "run.mcap", "--out", "run.html")
    page = Path("run.html").read_text()
    assert "class='terrain'" in page and page.count("class='contour'") >= 3


FIELD_DAY = """format: 1
origin: {lat: 10, lon: -20}
seabed: {file: bed.tif}
water:
  fields: water.nc
  current: [0.3, 0, 0]
  plumes: [{position: [0, 0, 1], radius: 0.5, temperature: 3}]
magnetism: {earth: [0, 0, 50000], sources: [{position: [0, 0, 6], moment: 100}]}
robots:
  - name: tb
    sensors: [{name: s, rpy: [0, -90, 0], max: 50}, {name: ctd, type: ctd},
              {name: mag, type: magnetometer}]
  - name: auv
    model: kinematic
    position: [0, 0, 11]
    sensors: [{name: ctd, type: ctd}, {name: mag, type: magnetometer}]
"""


@pytest.fixture
def ada(server):
    geotiff("bed.tif", np.full((4, 4), -30, "i2"), 609400, 1105800, 100, {1024: 1, 3072: 32627})
    depths = {"depth": ("float", "depth", [0, 1, 21], ['units = "m"'])}
    warmth = np.broadcast_to(np.reshape([20, 20, 10], (3, 1, 1)), (3, 2, 2))
    variables = {**degrees([9.9, 10.1], [339.9, 340.1]), **depths}
    netcdf("water.nc", {**variables, "temp": ("float", "depth, lat, lon", warmth, [])}, "nc4")
    identity = server.invite("ada", "blue")
    server.create(identity, scene=FIELD_DAY)
    return identity


def test_a_server_reads_the_grids_and_the_c_library_asks_of_them(ada):
    result = subprocess.run(
        [BUILD / "examples/sea_user", ada, "w"], capture_output=True, text=True, timeout=60
    )
    assert result.stdout.splitlines() == [
        "scene 0: seabed 30.00, 18.00 C, current 0.30 0.00; far 4",
        "supplied 0: seabed 30.00, 18.00 C, current 0.30 0.50; far 4",
        "withdrawn 0: seabed 30.00, 18.00 C, current 0.30 0.00; far 4",
        "vehicle 15.00 C at 11.0 m, down 50160 nT",
        "no such sensor 1",
        "before a pose 27.00 2",
        "in the plume 30.00 1, 48160 nT",
    ]


def test_the_python_client_probes_supplies_and_fuses(server, ada):
    with ghostpool.connect(server.invite("eve", "blue", "spectator"), "w") as watcher:
        many = watcher.sea.probe_many([(0, east / 10, 11) for east in range(5000)])
        assert many[0].seabed == 30 and many[0].temperature == approx(15)
        assert many[-1].ground == "outside" and math.isnan(many[-1].seabed)
        with pytest.raises(ghostpool.Refused, match="role"):
            watcher.sea.supply(northward=[1])
    with ghostpool.connect(ada, "w") as world:
        world.sea.supply((0, 0, 1), (1, 1, 20), (1, 1, 2), temperature=np.array([[[4]], [[8]]]))
        eventually(lambda: world.sea.readings("auv")["ctd"].temperature == 6)
        with pytest.raises(ghostpool.Refused, match="2 values for 1 nodes"):
            world.sea.supply(salinity=[1, 2])
        with pytest.raises(ghostpool.Refused, match="finite"):
            world.sea.probe(math.nan, 0, 0)
        world.reset()
        assert world.sea.probe(0, 0, 11).temperature == approx(15)

        robot = world.join(deadline=10)
        assert (robot.sea.fuse_ctd(27).temperature, robot.sea.fuse_ctd(27).source) == (27, "stale")
        assert robot.fuse(ghostpool.Pose.from_rpy(0, 0, 1, roll=math.pi / 2), {}).stale is False
        water, field = robot.sea.fuse_ctd(27, 0.3), robot.sea.fuse_magnetometer((1e-6, 2e-6, 3e-6))
        assert (water.temperature, water.salinity, water.source) == (30, 0.3, "virtual")
        assert field.field == approx((1e-6, 2.16e-6, 3e-6), abs=1e-12)  # it lies on its side
        robot.fuse(ghostpool.Pose(900, 0, 1), {})
        assert robot.sea.trouble == "is outside the seabed's grid"


def test_a_recording_carries_its_grids(bridge):
    geotiff("bed.tif", np.full((2, 2), -3, "f4"), -10, 10, 10, {})
    running, robot = bridge(
        devices.scene("seabed: {file: bed.tif}", devices.DOWN), "--record", "run.mcap"
    )
    assert robot.ask("0,0,0,1,0,0,0,9") == "0.000,2.000,v"
    running.stop()
    assert attachments(read_mcap("run.mcap"))["files/bed.tif"] == Path("bed.tif").read_bytes()
    Path("bed.tif").unlink()
    run("report", "run.mcap", "--out", "run.html")
    assert "class='terrain'" in Path("run.html").read_text()


HUNT = """water:
  temperature: 10
  salinity: 35
  plumes: [{position: [0, 0, 1], radius: 1, temperature: 5, salinity: 10}]
magnetism: {earth: [0, 0, 50000], sources: [{position: [0, 0, 6], moment: 100}]}"""
HUNTER = devices.scene(HUNT, "name: ctd, type: ctd", "name: mag, type: magnetometer")


def nmea(body):
    return f"${body}*{reduce(lambda a, b: a ^ b, body.encode()):02X}\r"


def columns_tap(rigged, keys, *words):
    device = Cable.as_device("device")
    line = f'protocol: columns, device: "serial:device:9600", client: "pty:client", {keys}'
    running = rigged(HUNTER, devices.rig(line), *words)
    client = Cable.to_pty("client")
    running.wait_for("opened it")

    def through(text):
        device.send(text + "\n")
        return client.line()

    def fused(text):  # the first pose may be on its way, or the machine too busy for a second
        return eventually(lambda: (got := through(text)) != text and got)

    return running, through, fused, (device, client)


def test_a_real_ctd_gets_the_plume_added_in_its_own_format(rigged):
    keys = "sensor: ctd, columns: [temperature, conductivity, skip, salinity], unit: mS/cm"
    running, through, fused, (device, client) = columns_tap(rigged, keys, "--record", "run.mcap")
    # Salinity 35 at 15 C on the scale of 1968 is 42.914 mS/cm, and 25 at 10 C is 28.1.
    got = fused("#  9.9964,   28.111,  0.95, 25.000\r")
    assert re.fullmatch(r"# 14.9964,   42.9\d\d,  0.95, 35.000\r", got), got
    assert through("S>ds SBE 49 FastCAT\r") == "S>ds SBE 49 FastCAT\r"
    client.send("start\r\n")
    assert device.line() == "start\r"
    running.process.send_signal(signal.SIGUSR1)
    running.wait_for("fusion is OFF")
    assert through("20.0, 1.0, 0, 0.5") == "20.0, 1.0, 0, 0.5"
    running.stop()
    assert re.search(r"ctd: .*1 changed", running.said), running.said
    readings = values(read_mcap("run.mcap"), "/tb/sea/ctd")
    assert [(r["real"][0], r["fused"][0]) for r in readings[-2:]] == [
        approx((9.9964, 14.9964)),
        (20, 20),
    ]


def test_nmea_keeps_its_checksum_good_and_a_bad_one_bad(rigged):
    _, through, fused, _ = columns_tap(
        rigged, 'sensor: ctd, starts: "$YXMTW", columns: [skip, temperature]'
    )
    assert fused(nmea("YXMTW,08.5,C")) == nmea("YXMTW,13.5,C")
    for other in nmea("YXDBT,08.5,f"), "$YXMTW,08.5,C*00\r":
        assert through(other) == other


def test_a_real_magnetometer_gets_the_anomaly_added(rigged):
    _, _, fused, _ = columns_tap(rigged, "sensor: mag, columns: [total]")
    assert fused("$ 54369.127,1234\r") == "$ 54529.127,1234\r"


def test_the_bridge_plays_a_magnetometer_that_the_robot_lacks(rigged):
    line = 'sensor: mag, protocol: columns, client: "pty:client", columns: [x, y, z], unit: uT'
    rigged(HUNTER, devices.rig(line))
    client = Cable.to_pty("client")
    client.line()
    assert [float(n) for n in client.line().split(",")] == approx([0, 0, 50.16])
    wrong = write("rig.yaml", devices.rig(line.replace("[x,", "[salinity,")))
    assert (
        "'columns' cannot be 'salinity'"
        in run("bridge", "scene.yaml", "--rig", wrong, status=2).stderr
    )


def test_the_stand_in_follows_a_real_slope_by_its_fused_altimeter(start):
    # 2 km of the Øresund, from 10 m deep off Sweden down into the channel, in a pool 3 m deep.
    site = f"""origin: {{lat: 55.864583, lon: 12.76}}
seabed: {{file: {shared("ocean/gebco_oresund.nc")}}}
site: {{crop: [2000, 4000], scale: [0.005, 0.04], yaw: 90, shift: [0, 0, 1.1]}}
pool: {{size: [12, 6, 3]}}
robots:
  - {{name: rov, radius: 0.3, position: [-5, 0, 0.7],
     sensors: [{{name: down, rpy: [0, -90, 0]}}]}}"""
    scene = sea_scene(site)
    bridge = start("bridge", scene, "--link", "pty:robot", "--deadline", 5)
    words = "--scene", scene, "--model", "bluerov2", "--controller", "pty:controller"
    start("stand-in", "serial:robot:115200", *words)
    brain, places, shares = Cable.to_pty("controller"), [], []
    while not places or places[-1][0] < 4.5:
        brain.send(native.drive(len(places), shares, 100))
        motion = native.read_motion(brain)
        brain.send(native.report(1, 0, None, [0]))
        ((altitude, source),) = native.read_reply(brain)[2]
        assert source == "v" and len(places) < 1500
        places.append(motion.position)
        sink = np.clip(1.5 * (altitude / 1000 - 0.7) - motion.velocity[2], -0.5, 0.5)
        turn = np.clip(-0.3 * motion.rpy[2] - 0.1 * motion.spin[2], -0.1, 0.1)
        ahead = np.array([-1, -1, 1, 1]) * 0.16 + turn * np.array([1, -1, -1, 1])
        shares = [*ahead, *[sink] * 4]
    assert bridge.stop() == 0 and "collision" not in bridge.said
    settled = places[len(places) // 8 :: len(places) // 12]
    beds = np.array([probe(site, x, y, 0)["seabed"] for x, y, _ in settled])
    assert np.ptp(beds) > 0.7
    assert beds - [z for _, _, z in settled] == approx(0.7, abs=0.15)


def test_a_magnetometer_s_columns_are_forward_left_and_up_in_an_enu_scene(rigged):
    line = 'sensor: mag, protocol: columns, client: "pty:client", columns: [x, y, z], unit: uT'
    earth = "frame: enu\nmagnetism: {earth: [1000, 17000, -47000]}"  # east, north and up
    rigged(devices.scene(earth, "name: mag, type: magnetometer"), devices.rig(line))
    client = Cable.to_pty("client")
    client.line()
    assert [float(n) for n in client.line().split(",")] == approx([1, 17, -47])


def test_the_status_line_shows_a_tap_of_columns():
    line = 'sensor: mag, protocol: columns, client: "pty:client", columns: [total]'
    words = write("scene.yaml", HUNTER), "--rig", write("rig.yaml", devices.rig(line))
    screen, terminal = os.openpty()
    with subprocess.Popen([PROGRAM, "bridge", *words], stdin=terminal, stderr=terminal) as bridge:
        shown = bytearray()

        def shows_it():
            if select.select([screen], [], [], 0.1)[0]:
                shown.extend(os.read(screen, 4096))
            return re.search(rb"mag [1-9][\d.]* Hz, 0% stale", shown)

        try:
            termios.tcsetwinsize(terminal, (24, 200))
            eventually(shows_it)
        finally:
            bridge.kill()
    os.close(screen)
    os.close(terminal)


def test_a_replay_supplies_the_recorded_field_again(start):
    server = Server(start, "--record")
    ada = server.invite("ada", "blue")
    server.create(ada)
    with ghostpool.connect(ada, "w") as world:
        robot = world.join("a", deadline=10)
        robot.fuse(ghostpool.Pose(0, 0, 1), {"fore": 9})
        world.sea.supply(northward=[0.25])
        robot.fuse(ghostpool.Pose(0, 0, 1), {"fore": 9})
    server.running.stop()
    (recording,) = Path("state/recordings").rglob("*.mcap")
    server.restart()
    run("replay", recording, "--as", ada, "--world", "again", "--create", "--speed", 10)
    with ghostpool.connect(ada, "again") as world:
        assert world.sea.probe(0, 0, 0).current == approx((0.25, 0, 0))
