"""`ghostpool run`, as a user would call it."""

import json
import math
import signal
from pathlib import Path

import pytest
from harness import eventually, fuse, run, shared, table, write
from recordings import read_mcap, values

WALL = "obstacles: [{name: wall, shape: box, size: [1, 40, 40], position: [5.5, 0, 5]}]\n"


def scene_of(*robots, more=""):
    listed = "".join(f"  - {{{robot}}}\n" for robot in robots)
    return write("scene.yaml", f"format: 1\n{more}robots:\n{listed}")


def simulate(scene, duration, *words, status=0):
    files = "--trace", "t.csv", "--events", "e.jsonl", "--ranges", "r.csv"
    return run("run", scene, "--duration", duration, "--fast", *files, *words, status=status)


def track(robot):
    rows = (row for row in table(Path("t.csv").read_text()) if row.pop("robot") == robot)
    return [{key: float(value) for key, value in row.items()} for row in rows]


def place(row):
    return row["x"], row["y"], row["z"]


def events():
    return [json.loads(line) for line in Path("e.jsonl").read_text().splitlines()]


def ranges(sensor):
    rows = table(Path("r.csv").read_text())
    return [(float(row["t"]), float(row["range"])) for row in rows if row["sensor"] == sensor]


@pytest.mark.parametrize(
    "model, depth, commands",
    [
        (
            "remus100",
            20,
            "{at: 0, set: {rudder: 0, stern: 0, rpm: 1200}}, {at: 40, set: {rudder: 10}}",
        ),
        ("otter", 0, "{at: 0, set: {left: 80, right: 80}}, {at: 30, set: {left: 90, right: 50}}"),
    ],
)
def test_timed_commands_give_the_reference_trajectories(model, depth, commands):
    text = shared(f"trajectories/{model}_straight_turn.csv").read_text()
    reference = [[float(cell) for cell in row.values()] for row in table(text)]
    robot = f"name: v, model: {model}, position: [0, 0, {depth}], commands: [{commands}]"
    simulate(scene_of(robot), reference[-1][0])
    ours = track("v")[::50]
    assert len(ours) == len(reference)
    for row, (t, x, y, z, _, _, yaw, *_) in zip(ours, reference):
        assert row["t"] == t and math.dist(place(row), (x, y, z)) < 0.04
        assert abs(math.remainder(math.radians(row["yaw"]) - yaw, math.tau)) < 0.003


def test_a_passive_vehicle_tends_to_the_current_and_a_kinematic_one_stays_put():
    robots = (
        "name: p, model: bluerov2, position: [0, 0, 5]",
        "name: k, model: kinematic, position: [0, 9, 5]",
    )
    simulate(scene_of(*robots, more="water: {current: [0.3, 0, 0]}\n"), 30, "--step", "0.05")
    before, after = track("p")[-21], track("p")[-1]
    assert after["t"] == 30 and after["x"] - before["x"] == pytest.approx(0.3, abs=1e-3)
    assert {place(row) for row in track("k")} == {(0, 9, 5)}


def test_a_ray_30_degrees_from_the_vertical_is_sampled_at_its_rate():
    sensors = "{name: a, rpy: [0, -60, 0]}, {name: b, rate: 4}, {name: c, rate: 500}"
    robot = f"model: kinematic, position: [0, 0, 20], sensors: [{sensors}]"
    simulate(scene_of(robot, more="seabed: {depth: 30}\n"), 2)
    assert ranges("a") == [(i / 10, 11.547) for i in range(21)]
    assert len(ranges("b")) == 9 and len(ranges("c")) == 101


def test_sensors_lag_stick_fall_silent_and_mend():
    sensors = "{name: late, latency: 0.5}, {name: stuck}, {name: mute}"
    faults = (
        "{at: 1, fault: {stuck: stuck}}, {at: 1, fault: {silent: mute}}, "
        "{at: 2, fault: {mend: mute}}"
    )
    robot = (
        "model: kinematic, position: [0, 0, 5], speed: 1, "
        f"sensors: [{sensors}], commands: [{faults}]"
    )
    simulate(scene_of(robot, more=WALL), 3)
    assert ranges("late") == [(i / 10, pytest.approx(5 - i / 10)) for i in range(26)]
    assert ranges("stuck") == [(i / 10, pytest.approx(max(4, 5 - i / 10))) for i in range(31)]
    assert [t for t, _ in ranges("mute")] == [i / 10 for i in range(31) if not 10 < i <= 20]


def test_a_dead_propeller_turns_the_boat_towards_it():
    commands = "{set: {left: 60, right: 60}}, {at: 5, fault: {dead: right}}"
    simulate(scene_of(f"name: v, model: otter, commands: [{commands}]"), 8)
    assert abs(track("v")[250]["yaw"]) < 0.01 and track("v")[-1]["yaw"] > 20


def test_a_group_stands_on_a_grid_and_keeps_it_in_an_enu_scene():
    robot = (
        "name: g, model: kinematic, count: 5, spacing: 3, position: [1, 2, "
        "-4], waypoints: [[11, 2, -6]]"
    )
    turner = (
        "name: t, model: kinematic, position: [0, -50, -4], commands: [{set: {yaw: 9, surge: 1}}]"
    )
    simulate(scene_of(robot, turner, more="frame: enu\n"), 20)
    starts = [place(track(f"g-{i}")[0]) for i in range(1, 6)]
    assert starts == [(1, 2, -4), (4, 2, -4), (7, 2, -4), (1, 5, -4), (4, 5, -4)]
    assert place(track("g-5")[-1]) == (14, 5, -6)
    assert place(track("t")[-1]) == pytest.approx((0, -50 + 40 / math.pi, -4), abs=1e-3)


def test_equal_seeds_give_equal_bytes_on_any_number_of_threads():
    sensors = "sensors: [{name: s, noise: 0.1, rate: 2}]"
    east = (
        "name: e, model: bluerov2, count: 144, spacing: 1, position: [0, 0, "
        f"5], {sensors}, commands: [{{set: {{sway: 80}}}}]"
    )
    west = (
        "name: w, model: bluerov2, count: 144, spacing: 1, position: [0.2, "
        "12.2, 5.1], commands: [{set: {sway: -80}}]"
    )
    scene = scene_of(east, west)

    def outputs(seed, threads):
        simulate(scene, 3, "--step", 0.03, "--seed", seed, "--threads", threads)
        return [Path(name).read_bytes() for name in ("t.csv", "e.jsonl", "r.csv")]

    one = outputs(1, 1)
    assert len(events()) > 40
    assert outputs(1, 3) == one
    assert outputs(2, 1)[2] != one[2]


def test_a_collision_is_one_event_and_fails_the_trial_also_in_the_report():
    robot = "name: v, model: bluerov2, position: [3, 0, 5], commands: [{set: {surge: 30}}]"
    scene = scene_of(robot, more=WALL + "checks: {no_collision: true}\n")
    verdict = json.loads(simulate(scene, 10, "--json", "--record", "r.mcap", status=1).stdout)
    assert [(e["event"], e["robot"], e["with"]) for e in events()] == [("collision", "v", "wall")]
    assert max(row["x"] for row in track("v")) == pytest.approx(5 - 0.23, abs=0.01)
    again = json.loads(run("report", "r.mcap", "--json", "--out", "r.html", status=1).stdout)
    assert {**again, "track": "v"} == verdict and verdict["collisions"] == 1
    assert "wall" in Path("r.html").read_text()


def test_a_recording_holds_every_vehicle_for_its_report_and_its_tables():
    scene = scene_of("name: k, model: kinematic, count: 20, spacing: 2, speed: 1")
    simulate(scene, 1, "--record", "r.mcap")
    run("report", "r.mcap", "--robot", "k-2", "--out", "r.html")
    assert Path("r.html").read_text().count("class='wake'") == 19
    run("export", "r.mcap", "--out", "tables")
    rows = [row for row in table(Path("tables/traffic.csv").read_text()) if row["vehicle"] == "19"]
    assert [float(row["x"]) for row in rows] == pytest.approx([8 + i / 10 for i in range(11)])


def test_a_full_ring_crowds_no_reading_out_of_the_recording_or_the_verdict():
    sensors = "{name: a, rate: 10}, {name: b, type: ring, beam: 5, rate: 10}, {name: c, rate: 10}"
    robot = f"name: v, model: kinematic, sensors: [{sensors}]"
    scene = scene_of(robot, more="checks: {no_collision: true}\n")
    verdict = json.loads(simulate(scene, 1, "--json", "--record", "r.mcap").stdout)
    samples = values(read_mcap("r.mcap"), "/v/samples")
    heard = [each.get("sensor", 0) for sample in samples for each in sample.get("readings", [])]
    rounds = len(ranges("a"))
    assert rounds >= 10 and heard == ([0] + [1] * 72 + [2]) * rounds
    assert verdict["readings"] == 74 * rounds


def test_each_vehicle_is_judged_by_its_true_hull_unless_one_is_named():
    near = (
        "name: near, model: kinematic, size: [2, 0.4, 0.4], position: [0, 0, "
        "5], waypoints: [[3.5, 0, 5]]"
    )
    far = "name: far, model: kinematic, position: [0, 9, 5]"
    scene = scene_of(far, near, more=WALL + "checks: {clearance: 1}\n")
    verdict = json.loads(simulate(scene, 5, "--json", status=1).stdout)
    assert verdict["track"] == "near" and verdict["least_clearance"] == pytest.approx(0.5)
    verdict = json.loads(simulate(scene, 5, "--json", "--robot", "far").stdout)
    assert verdict["least_clearance"] == pytest.approx(4.7)


def test_a_diverging_vehicle_is_stopped_and_named_while_the_rest_go_on():
    runaway = "name: bad, model: kinematic, position: [499000, 0, 5], speed: 100"
    result = simulate(
        scene_of(runaway, "name: good, model: kinematic, speed: 1"), 6000, "--step", 10
    )
    assert [(e["event"], e["robot"]) for e in events()] == [("diverged", "bad")]
    assert "'bad' diverged" in result.stderr
    assert place(track("bad")[-1]) == place(track("bad")[-50])
    assert track("good")[-1]["x"] == 6000


@pytest.mark.parametrize("model", ["bluerov2", "kinematic", "remus100"])
def test_drones_that_avoid_pass_each_other_and_a_post(model):
    post = (
        "obstacles: [{name: post, shape: cylinder, radius: 1, height: 20, position: [20, 0, 5]}]\n"
    )
    pair = [
        f"name: a, model: {model}, speed: 1, position: [0, 0, 5], waypoints: [[90, 0, 5]]",
        f"name: b, model: {model}, speed: 1, position: [90, 0, 5], rpy: [0, 0, "
        "180], waypoints: [[0, 0, 5]]",
    ]
    checks = post + "checks: {clearance: 0.7}\n"
    simulate(scene_of(*pair, more=checks), 30, "--step", 0.04, status=1)
    simulate(
        scene_of(*(f"{drone}, avoid: 1.5" for drone in pair), more=checks), 150, "--step", 0.04
    )
    assert max(row["x"] for row in track("a")) > 85 and min(row["x"] for row in track("b")) < 5


def test_a_drone_patrols_and_another_follows_it():
    leader = (
        "name: l, model: kinematic, speed: 0.4, position: [0, 0, 5], "
        "patrol: [[20, 0, 5], [20, 20, 5], [0, 0, 5]]"
    )
    simulate(
        scene_of(leader, "name: f, model: bluerov2, position: [-6, 0, 2], follow: l, distance: 3"),
        200,
        "--step",
        0.04,
    )
    lap = (40 + 20 * math.sqrt(2)) / 0.4
    assert place(track("l")[-1]) == pytest.approx((0.4 * (200 - lap), 0, 5), abs=1e-4)
    gaps = [math.dist(place(a), place(b)) for a, b in zip(track("l"), track("f"))][1000:]
    assert 2 < min(gaps) and max(gaps) < 4 and not events()


def test_the_mixed_fleet_passes_its_checks():
    assert "verdict: pass" in run("run", "fleet", "--duration", 240, "--fast").stderr
    groups = json.loads(run("check", "fleet", "--json").stdout)["vehicles"]
    assert [(g["model"], g["count"]) for g in groups][::3] == [("remus100", 1), ("bluerov2", 9)]


def test_a_log_is_fused_among_vehicles_that_move_as_in_a_run():
    vehicle = "{name: v, model: kinematic, radius: 0.5, position: [9, 0, 1], speed: -1}"
    scene = f"format: 1\nrobots: [{vehicle}, {{name: tb, sensors: [{{name: fore}}]}}]"
    log = "t,x,y,z,roll,pitch,yaw,fore\n" + "".join(f"{t},0,0,1,0,0,0,inf\n" for t in (0, 2, 5))
    assert [row["fore"] for row in fuse(scene, log)] == ["8.500", "6.500", "3.500"]


def test_an_interrupted_run_keeps_its_files_and_has_no_pass(start):
    scene = scene_of("name: v, model: bluerov2", more="checks: {no_collision: true}\n")
    running = start("run", scene, "--duration", 3600, "--trace", "t.csv", "--record", "r.mcap")
    eventually(lambda: Path("t.csv").read_text().count("\n") > 3)
    assert running.stop(signal.SIGINT) == 1 and "inconclusive" in running.said
    assert 0 < track("v")[-1]["t"] < 600
    assert "inconclusive" in run("report", "r.mcap", status=1).stderr


@pytest.mark.parametrize(
    "robot, complaint",
    [
        ("model: bluerov", "scene.yaml:3:13: "),
        (
            "model: remus100, commands: [{set: {ruder: 1}}]",
            "3:48: remus100 has no input 'ruder'; did you mean 'rudder'?",
        ),
        ("model: kinematic, motion: forces", "no mass"),
        ("model: kinematic, count: 0", "count"),
        ("model: otter, follow: nobody", "no robot 'nobody' to follow"),
        ("model: otter, commands: [{fault: {dead: lift}}]", "did you mean 'left'?"),
        ("model: otter, commands: [{at: -1}]", "at"),
        ("model: otter, patrol: [], ", "needs some points"),
        ("model: otter, motion: reported, speed: 1", "only where it is reported"),
        ("name: a, model: otter, count: 2}\n  - {name: a-2", "also one of the 2"),
        ("name: real, commands: [{set: {rpm: 1}}]", "a real robot's command"),
        ("name: real", "no virtual vehicle"),
    ],
)
def test_bad_scenes_are_refused_by_name(robot, complaint):
    assert complaint in simulate(scene_of(robot), 1, status=2).stderr
    assert not Path("t.csv").exists()


def test_an_output_cannot_replace_the_scene_or_fail_silently():
    scene = scene_of("model: kinematic")
    assert (
        "is what is being read"
        in run("run", scene, "--duration", 1, "--trace", scene, status=2).stderr
    )
    full = run("run", scene, "--duration", 100, "--fast", "--trace", "/dev/full", status=2)
    assert "cannot write all of /dev/full" in full.stderr
