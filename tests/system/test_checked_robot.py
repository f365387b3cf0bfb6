"""Checks that are for one robot of several, and `check`'s list of what each carries."""

import json

from harness import run, write

SCENE = """
format: 1
robots:
  - {name: idle, model: kinematic, position: [0, 50, 5]}
  - {name: pair, model: kinematic, count: 2, spacing: 2, position: [0, 0, 5], speed: 1}
  - {name: tb, sensors: [{name: fore}]}
checks: {robot: %s, reach: [{position: [6, 0, 5], radius: 3}]}
"""


def verdict(*words, status=0):
    return json.loads(run(*words, "--json", status=status).stdout)["verdict"]


def test_a_run_and_its_report_judge_the_robot_that_the_checks_name():
    words = ["run", write("s.yaml", SCENE % "pair"), "--duration", 6, "--fast"]
    assert verdict(*words, "--record", "r.mcap") == verdict("report", "r.mcap") == "pass"
    assert verdict(*words, "--robot", "idle", status=1) == "fail"
    assert verdict("report", "r.mcap", "--robot", "idle", status=1) == "fail"
    assert "the real robot 'tb', so there is no" in run(*words, "checks.robot=tb").stderr
    assert verdict(*words, "checks.robot=pair-2") == "pass"
    assert "no robot 'pear'" in run(*words, "checks.robot=pear", status=2).stderr


def test_a_real_robot_is_not_held_to_another_s_checks():
    log = write("log.csv", "t,x,y,z,roll,pitch,yaw,fore\n0,-9,0,1,0,0,0,inf\n")
    assert verdict("fuse", write("s.yaml", SCENE % "tb"), log, status=1) == "fail"
    said = run("fuse", write("s.yaml", SCENE % "pair"), log, "--record", "r.mcap").stderr
    assert "verdict" not in said and "no verdict" in run("report", "r.mcap").stderr


def test_check_lists_every_device_of_real_robots_and_vehicles():
    scene = write(
        "s.yaml",
        """
format: 1
robots:
  - name: tb
    sensors: &all
      - {name: dvl, type: dvl}
      - {name: fan, type: multibeam, beams: 64, max: 30, frequency: 400}
      - {name: imu, type: imu, rate: 50}
      - {name: water, type: ctd, rate: 2, latency: 0.5}
  - {name: rov, model: bluerov2, position: [0, 5, 5], sensors: *all}
""",
    )
    said = run("check", scene).stdout
    assert said.count("sensors: dvl, fan, imu, water\n") == 2
    for robot in ("tb", "rov"):
        assert f"multibeam fan on {robot}: 64 beams, to 30 m, 400 kHz\n" in said
        assert f"ctd water on {robot}: 2 Hz, 0.5 s late\n" in said
    whole = json.loads(run("check", scene, "--json").stdout)
    assert [(s["robot"], s["beams"]) for s in whole["sonars"]] == [("tb", 64), ("rov", 64)]
    rates = {i["type"]: i["rate"] for i in whole["instruments"] if i["robot"] == "tb"}
    assert rates == {"imu": 50, "ctd": 2}
