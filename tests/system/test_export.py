"""Recordings as CSV and as ROS 2 bags."""

import math
from pathlib import Path

import pytest
from harness import run, table, write
from recordings import COURSE, lines_along_x, read_mcap, swim, values


def rows_of(path):
    return table(Path(path).read_text())


def test_a_csv_for_each_topic(bridge):
    lines = ["1,3,0,1,0,0,0,7,4.9", "1.5,2,0,1,0,0,90,5,-"]
    swim(bridge, COURSE, lines)
    run("export", "run.mcap", "--out", "csv")
    names = {"tb", "tb.fore", "tb.side", "events", "links", "alignment"}
    assert {path.stem for path in Path("csv").iterdir()} == names
    poses = [(row["t"], row["x"], row["yaw"]) for row in rows_of("csv/tb.csv")]
    assert poses == [("1.000", "3.000", "0.000"), ("1.500", "2.000", "90.000")]
    (side,) = rows_of("csv/tb.side.csv")
    assert [side[key] for key in ("real", "ghost", "source")] == ["4.900", "0.400", "virtual"]
    heard = [row["bytes"][2:] for row in rows_of("csv/links.csv") if row["direction"] == "in"]
    assert bytes.fromhex("".join(heard)).decode().split() == lines
    assert "--overwrite" in run("export", "run.mcap", "--out", "csv", status=2).stderr


def test_one_table_aligned_in_time(bridge):
    lines = ["0,0,0,1,0,0,0,7,4", "0.8,0.8,0,1,0,0,8,6,-", "1.5,1.5,0,1,0,0,15,5,-"]
    swim(bridge, COURSE, lines)
    rows = table(run("export", "run.mcap", "--table", "--period", 0.5).stdout)
    assert [float(row["x"]) for row in rows] == [0, 0.5, 1, 1.5]
    assert [float(row["yaw"]) for row in rows] == pytest.approx([0, 5, 10, 15])
    assert [row["fore_real"] for row in rows] == ["7.000", "7.000", "6.000", "5.000"]
    assert [row["side"] for row in rows] == ["4.000", "4.000", "4.000", ""]


def test_names_stay_text_and_inside_the_folder(bridge):
    scene = COURSE.replace("name: tb", "name: ../up").replace("name: fore", 'name: "=1+1,x"')
    swim(bridge, scene.replace("name: side", 'name: "+1=1,x"'), lines_along_x(1))
    run("export", "run.mcap", "--out", "deep/csv")
    assert [path.name for path in Path("deep").iterdir()] == ["csv"]
    assert len(list(Path("deep/csv").glob("*up.*.csv"))) == 2
    header = table(run("export", "run.mcap", "--table").stdout)[0]
    assert "'=1+1,x_real" in header and not any(name[0] in "=+-@" for name in header)
    run("export", "run.mcap", "--ros2", "--out", "bag.mcap")
    topics = {channel["topic"] for channel in read_mcap("bag.mcap")["channels"]}
    assert {"/robot_up/sensor_1_1_x/range", "/robot_up/sensor_1_1_x_2/range"} <= topics


def test_a_robot_may_be_named_as_a_table_is(bridge):
    swim(bridge, COURSE.replace("name: tb", "name: events"), lines_along_x(2))
    run("export", "run.mcap", "--out", "csv")
    assert rows_of("csv/events.csv")[-1]["kind"] == "end"
    assert [row["x"] for row in rows_of("csv/events-2.csv")] == ["0.000", "0.100"]


def test_a_ctd_and_a_magnetometer_have_tables():
    scene = """
format: 1
frame: enu
water: {temperature: 7, salinity: 31}
robots:
  - name: auv
    model: kinematic
    position: [0, 0, -5]
    sensors: [{name: ctd, type: ctd}, {name: mag, type: magnetometer}]
"""
    run("run", write("s.yaml", scene), "--duration", 2, "--fast", "--record", "run.mcap")
    run("export", "run.mcap", "--out", "csv")
    row = rows_of("csv/auv.ctd.csv")[-1]
    keys = "temperature", "temperature_ghost", "salinity", "depth"
    assert [float(row[key]) for key in keys] == pytest.approx([7, 7, 31, 5])
    assert row["temperature_real"] == "nan"
    field = {key: float(value) for key, value in rows_of("csv/auv.mag.csv")[-1].items()}
    total = math.hypot(field["x_nt"], field["y_nt"], field["z_nt"])
    assert field["total_nt"] == pytest.approx(total) and 22_000 < total < 67_000  # as on Earth
    assert field["z_nt"] < 0  # in the north it dips, and z is up


def test_a_ros2_bag_is_in_enu(bridge):
    """It heads north, and then north-east: in ROS that is a yaw of 90 and then 45 degrees."""
    swim(bridge, COURSE, ["0,2.5,0,1,0,0,0,25,", "0.5,3,0,1,0,0,0,7,4.9", "1,3,0,2,0,30,45,2,2"])
    run("export", "run.mcap", "--ros2", "--out", "bag.mcap")
    bag = read_mcap("bag.mcap")
    schemas = {channel["topic"]: channel["schema"] for channel in bag["channels"]}
    assert bag["profile"] == "ros2" and schemas["/tb/odom"] == "nav_msgs/msg/Odometry"
    assert schemas["/tb/side/range"] == "sensor_msgs/msg/Range"

    def ahead(q):
        x, y, z, w = (q[key] for key in "xyzw")
        return 1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)

    _, north, rising = values(bag, "/tb/odom")
    assert (north["header"]["frame_id"], north["child_frame_id"]) == ("map", "tb/base_link")
    assert north["pose"]["pose"]["position"] == {"x": 0, "y": 3, "z": -1}
    assert ahead(north["pose"]["pose"]["orientation"]) == pytest.approx((0, 1, 0), abs=1e-9)
    assert north["twist"]["twist"]["linear"] == pytest.approx({"x": 1, "y": 0, "z": 0}, abs=1e-9)
    level = math.cos(math.radians(30)) * math.sqrt(0.5)
    assert ahead(rising["pose"]["pose"]["orientation"]) == pytest.approx((level, level, 0.5))
    assert rising["twist"]["twist"]["angular"]["z"] < 0  # a turn to starboard
    side = values(bag, "/tf")[1]["transforms"][2]
    assert (side["header"]["frame_id"], side["child_frame_id"]) == ("tb/base_link", "tb/side")
    assert side["transform"]["translation"] == {"x": 0, "y": -0.1, "z": 0}
    assert ahead(side["transform"]["rotation"]) == pytest.approx((0, -1, 0), abs=1e-9)
    fused = values(bag, "/tb/side/range")[1]
    assert (fused["range"], fused["max_range"]) == pytest.approx((0.4, 20))
    assert [values(bag, f"/tb/{name}/real")[0]["range"] for name in ("fore", "side")] == [
        "Infinity",
        "NaN",
    ]
