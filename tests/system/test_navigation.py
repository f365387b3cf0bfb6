"""Navigation sensors and people's own vehicle files, through a server, clients and recordings."""

import math
import subprocess
from pathlib import Path

import ghostpool
import pytest
from harness import BUILD, PATIENCE, ROOT, run, table, write
from pytest import approx
from recordings import attachments, read_mcap, values

BARGE = """
format: 1
hull: {shape: mesh, file: hull.obj}
mass: 10
inertia: [1, 1, 1]
added_mass: [183, 0, 0, 0, 0, 0]
buoyancy: {net: 0}
"""
HULL = "v 1 0 0\nv -1 1 -1\nv -1 -1 -1\nv -1 0 1\nf 1 2 3\nf 1 3 4\nf 1 4 2\nf 2 4 3\n"
SCENE = """
format: 1
seabed: {depth: 15}
robots:
  - name: rov
    model: craft\\barge.yaml
    position: [0, 0, 5]
    rpy: [0, 0, 90]
    sensors:
      - {name: imu, type: imu}
      - {name: depth, type: pressure, rate: 2}
      - {name: compass, type: compass}
      - {name: gps, type: gps}
      - {name: dvl, type: dvl, beam: 0}
"""


@pytest.fixture(autouse=True)
def own_vehicle(in_scratch_folder):
    Path("craft").mkdir()
    write("craft/barge.yaml", BARGE)
    write("craft/hull.obj", HULL)


def test_a_spectator_reads_them_in_python_and_c_from_an_uploaded_vehicle(server):
    server.create(server.invite("ada", "red"), scene=SCENE)
    eve = server.invite("eve", "red", "spectator")
    with ghostpool.connect(eve, "w", timeout=PATIENCE) as world:
        readings = world.navigation("rov")
        with pytest.raises(ghostpool.Refused, match="no robot 'nobody'"):
            world.navigation("nobody")
    assert list(readings) == ["imu", "depth", "compass", "gps", "dvl"]
    assert readings["imu"].force == approx((0, 0, -9.81)) and readings["imu"].depth is None
    assert readings["imu"].rpy[2] == readings["compass"].heading == approx(math.pi / 2)
    assert (readings["depth"].depth, readings["dvl"].altitude) == approx((5, 10))
    assert readings["gps"].number > 0 and not readings["gps"].valid
    command = [BUILD / "examples/navigation_user", eve, "w"]
    assert subprocess.check_output(command, text=True, timeout=60).splitlines() == [
        "1",
        "imu 1 -9.81 nan nan nan",
        "depth 1 nan 5.00 nan nan",
        "compass 1 nan nan 1.57 nan",
        "gps 0 nan nan nan nan",
        "dvl 1 nan nan nan 10.00",
    ]


def test_a_run_records_each_reading_and_the_vehicles_files():
    scene = write("scene.yaml", SCENE + "    commands: [{at: 0, set: {surge: 19.3}}]")
    run("run", scene, "--duration", 2, "--fast", "--record", "run.mcap", "--trace", "trace.csv")
    assert float(table(Path("trace.csv").read_text())[-1]["y"]) == approx(0.2, abs=0.003)
    mcap = read_mcap("run.mcap")
    imu = values(mcap, "/rov/navigation/imu")
    assert (len(imu), len(values(mcap, "/rov/navigation/depth"))) == (21, 5)
    assert imu[-1]["values"][0] == approx(0.1)
    run("export", "run.mcap", "--out", "tables")
    last = table(Path("tables/rov.imu.csv").read_text())[-1]
    assert [float(last[key]) for key in ("t", "ax", "az", "yaw")] == approx([2, 0.1, -9.81, 90])
    assert float(table(Path("tables/rov.dvl-velocity.csv").read_text())[-1]["u"]) == approx(0.2)
    assert {BARGE.encode(), HULL.encode()} <= set(attachments(mcap).values())


def test_an_impossible_vehicle_or_sensor_is_refused_where_it_is_written():
    scene = write("scene.yaml", SCENE.replace("rate: 2", "noize: 2"))
    assert "scene.yaml:11:39: a pressure sensor has no key 'noize'; did you mean 'noise'" in (
        run("check", scene, status=2).stderr
    )
    write("craft/barge.yaml", BARGE.replace("183", "-183"))
    said = run("check", write("scene.yaml", SCENE), status=2).stderr
    assert "craft/barge.yaml:6:13: the mass matrix of 'barge' is not positive definite" in said


@pytest.mark.parametrize("daylight, moves", [(100_000, True), (0, False)])
def test_solar_panels_keep_a_vehicle_going_by_the_scenes_daylight(daylight, moves):
    otter = (ROOT / "vehicles/otter.yaml").read_text()
    write("sunny.yaml", otter.replace("capacity: 1830", "capacity: 0.1, solar: 400"))
    robot = "{model: sunny.yaml, commands: [{at: 0, set: {speed: 1}}]}"
    scene = write("s.yaml", f"format: 1\nwater: {{daylight: {daylight}}}\nrobots: [{robot}]")
    run("run", scene, "--duration", 30, "--fast", "--trace", "trace.csv")
    travelled = float(table(Path("trace.csv").read_text())[-1]["x"])
    assert travelled == approx(30, abs=1) if moves else 0.5 < travelled < 5
