"""`ghostpool fuse` on CSV logs."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import shapes
from harness import BALL_SCENE, PROGRAM, fuse, run, shared, table, write

HEADER = "t,x,y,z,roll,pitch,yaw,fore\n"


def readings(scene, *rows):
    return [(r["fore"], r["fore_source"]) for r in fuse(scene, HEADER + "\n".join(rows))]


def test_the_output_has_the_pose_and_each_reading_with_its_source():
    log = write("log.csv", HEADER + "1.5,0,0,1,0,0,360,5\n2,0,0,1,0,0,0,-\n2.1,,,,,,,2\n")
    assert run("fuse", write("s.yaml", BALL_SCENE), log).stdout.splitlines() == [
        "t,x,y,z,roll,pitch,yaw,fore,fore_source",
        "1.500,0.000,0.000,1.000,0.000,0.000,360.000,2.500,virtual",
        "2.000,0.000,0.000,1.000,0.000,0.000,0.000,-,-",
        "2.100,0.000,0.000,1.000,0.000,0.000,0.000,2.000,real",
    ]


@pytest.mark.parametrize("blind", ["0", "nan", "NaN", "-1", ""])
def test_a_blind_sensor_gets_the_ghost_but_not_just_after_a_near_hit(blind):
    rows = [f"{t},-1.5,0,1,0,0,0,{r}" for t, r in [(0, blind), (1, 0.3), (1.5, blind), (3, blind)]]
    assert readings(BALL_SCENE, *rows) == [
        ("4.000", "virtual"),
        ("0.300", "real"),
        ("nan", "real"),
        ("4.000", "virtual"),
    ]


def test_each_spelling_of_a_reading():
    rows = [f"{i},0,0,1,0,0,180,{r}" for i, r in enumerate(["inf", "20", "25", "-inf", "0.0001"])]
    assert [r for r, _ in readings(BALL_SCENE, *rows)] == ["inf", "inf", "inf", "0.050", "0.001"]


def test_a_target_nearer_than_min_reads_min():
    scene = BALL_SCENE.replace("max: 20", "min: 0.5")
    assert readings(scene, "0,2.3,0,1,0,0,0,inf") == [("0.500", "virtual")]


def test_bad_poses_are_stale():
    rows = ["0,nan,0,1,0,0,0,7", "1,1e30,0,1,0,0,0,7", "2,0,0,1,inf,0,0,", "3,0,,1,0,0,0,7"]
    assert readings(BALL_SCENE, *rows) == [(r, "stale") for r in ("7.000", "7.000", "nan", "7.000")]


def test_virtual_mode_includes_the_pool_and_min_mode_does_not():
    scene = "format: 1\npool: {size: [14, 6, 3]}\nrobots: [{fusion: %s, sensors: [{name: fore}]}]"
    rows = ["0,0,0,1,0,-90,0,", "1,0,0,1,0,0,0,0.5"]
    assert readings(scene % "virtual", *rows) == [("2.000", "virtual"), ("7.000", "virtual")]
    assert readings(scene % "min", *rows) == [("nan", "real"), ("0.500", "real")]


def test_a_mesh_pool_drawn_with_its_floor_at_zero_is_lowered_into_the_water():
    shapes.write_stl("tank.stl", shapes.box([-4, -2, 0], [4, 2, 3]))
    scene = (
        "format: 1\npool: {file: tank.stl%s}\nrobots: [{fusion: virtual, sensors: [{name: fore}]}]"
    )
    assert "lowers it by 3 m" in run("check", write("s.yaml", scene % ""), status=2).stderr
    found = readings(scene % ", position: [0, 0, 3]", "0,1,0,1,0,-90,0,", "1,1,0,1,0,0,180,")
    assert [r for r, _ in found] == ["2.000", "5.000"]


def test_ned_and_enu_read_alike():
    scene = """
format: 1
frame: {}
pool: {{size: {}}}
obstacles: [{{shape: box, size: [1, 6, 2], position: {}, rpy: {}}}]
robots:
  - fusion: virtual
    sensors: [{{name: fore, position: {}, rpy: {}}}, {{name: side, rpy: [0, 0, {}]}}]"""
    ned = scene.format("ned", [20, 9, 8], [6, 2, 3], [0, 0, 30], [0.5, 0.2, 0.1], [0, -5, 0], 90)
    enu = scene.format("enu", [9, 20, 8], [2, 6, -3], [0, 0, 60], [0.5, -0.2, -0.1], [0, 5, 0], -90)
    (a,) = fuse(ned, "t,x,y,z,roll,pitch,yaw\n0,1,2,3,0,0,0")
    (b,) = fuse(enu, "t,x,y,z,roll,pitch,yaw\n0,2,1,-3,0,0,90")
    level = 4.5 - 0.2 * np.tan(np.radians(30)) - 0.5 / np.cos(np.radians(30))
    assert a["fore"] == b["fore"] == f"{level / np.cos(np.radians(5)):.3f}"
    assert a["side"] == b["side"] == "2.500"


PLAIN = HEADER + "0.5,0.25,0,1,0,0,0,4.5\n1.5,0.5,0,1,0,0,0,1.25\n"
QUOTED = "\n".join('"' + line.replace(",", '","') + '"' for line in PLAIN.splitlines())


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace(",", ";").replace(".", ",").encode(),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        QUOTED.encode(),
        ("Tank trial, day 2\n\n" + PLAIN.upper().replace("\n", "\n,,,,,,,\n")).encode(),
        b"fore,note,yaw,pitch,roll,z,y,x,t\n4.5,a,0,0,0,1,0,0.25,0.5\n1.25,,0,0,0,1,0,0.5,1.5\n",
    ],
)
def test_csv_as_people_save_it(saved):
    Path("saved.csv").write_bytes(saved)
    rows = table(run("fuse", write("s.yaml", BALL_SCENE), "saved.csv").stdout)
    assert [(r["t"], r["fore"]) for r in rows] == [("0.500", "2.250"), ("1.500", "1.250")]


def test_a_missing_column_and_a_bad_cell_are_named():
    scene = write("s.yaml", BALL_SCENE)
    assert "'fore'" in run("fuse", scene, "-", input="t,x,y,z,roll,pitch,yaw\n", status=2).stderr
    result = run("fuse", scene, write("log.csv", PLAIN + "2,0,0,1,0,0,0,far\n"), status=2)
    assert result.stderr.startswith("log.csv:4:15: ") and len(table(result.stdout)) == 2


def test_a_sensors_name_cannot_become_a_formula():
    scene = write("s.yaml", BALL_SCENE.replace("fore", '"=1+1"'))
    assert ",'=1+1," in run("fuse", scene, "-", input=PLAIN.replace("fore", "=1+1")).stdout


def test_a_long_log_streams_in_constant_memory():
    command = [PROGRAM, "fuse", write("s.yaml", BALL_SCENE), "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as fusing:
        fusing.stdin.write(HEADER.encode())
        peaks = []
        for part in range(10):
            rows = range(part * 30000, (part + 1) * 30000)
            fusing.stdin.write("".join(f"{i / 10},0,0,1,0,0,0,5\n" for i in rows).encode())
            status = Path(f"/proc/{fusing.pid}/status").read_text()
            peaks.append(int(status.split("VmHWM:")[1].split()[0]))
    assert fusing.returncode == 0 and peaks[-1] - peaks[1] < 500  # kB


def test_a_real_track_beside_a_real_structure_live_and_after_the_fact(bridge):
    mesh, track = shared("meshes/subsea_structure.obj"), shared("recordings/bluerov2_track.csv")
    place, mount = np.array([-2.4, -0.2, 1.5]), np.array([0.2, 0, 0.1])
    scene = f"""
format: 1
obstacles: [{{shape: mesh, file: '{mesh}', position: {place.tolist()}}}]
robots: [{{sensors: [{{name: fore, position: {mount.tolist()}, rpy: [0, -10, 0]}}]}}]"""
    _, cable = bridge(scene)
    live = [cable.ask(line).split(",")[1] for line in track.read_text().splitlines()[1:]]
    offline = table(run("fuse", "scene.yaml", track).stdout)
    assert live == [row["fore"] for row in offline] and len(live) == 792

    triangles = shapes.read_obj(mesh) * [1, -1, -1] + place
    hits = 0
    for pose, found in zip(table(track.read_text()), live):
        body = shapes.rotation(*(float(pose[key]) for key in ("roll", "pitch", "yaw")))
        origin = np.array([float(pose[key]) for key in "xyz"]) + body @ mount
        direction = body @ shapes.rotation(0, -10, 0)[:, 0]
        expected = shapes.cast(triangles, origin, direction)
        if expected == np.inf or origin[2] > 0 > origin[2] + expected * direction[2]:
            assert found == "nan"
        else:
            assert float(found) == pytest.approx(expected, abs=6e-4)
            hits += 1
    assert hits > 100


def test_on_the_bench_a_stale_reading_is_never_clear():
    scene = BALL_SCENE.replace("name: tb", "name: tb, fusion: virtual")
    rows = ["0,nan,0,1,0,0,0,inf", "1,nan,0,1,0,0,0,2"]
    assert readings(scene, *rows) == [("nan", "stale"), ("2.000", "stale")]
