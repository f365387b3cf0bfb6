"""Recording a run, and fusing it again."""

import base64
import math
import os
import re
import resource
import signal
import time
from datetime import datetime
from pathlib import Path

import devices
import pytest
from harness import Cable, eventually, run, table, write
from recordings import (
    CHECKS,
    COURSE,
    attachments,
    chunks_of,
    fused_as_replies,
    lines_along_x,
    read_mcap,
    swim,
    values,
    verdict,
    with_keyboard,
)

TEXT = ("--link", "pty:robot", "--protocol", "text", "--deadline", 5)
PLATE = "mtllib plate.mtl\nv 0 -2 -2\nv 0 2 -2\nv 0 0 2\nf 1 2 3\n"


def test_other_peoples_code_reads_all_of_a_run(start):
    scene = write("scene.yaml", COURSE + "seed: 7\n")
    running, keyboard = with_keyboard(start, "bridge", scene, *TEXT, "--record", "runs/")
    cable, lines = Cable.to_pty("robot"), ["1,3,0,1,0,0,0,7,4.9", "2,3,0.5,1,0,0,0,2,"]
    replies = [cable.ask(lines[0])]
    keyboard.send("n")
    running.wait_for("mark 1")
    replies.append(cable.ask(lines[1]))
    assert running.stop() == 0
    (path,) = Path("runs").glob("course-*.mcap")
    mcap = read_mcap(path)

    about = mcap["metadata"][0]["values"]
    assert (about["format"], about["seed"], about["origin"]) == ("1", "7", "bridge")
    assert about["build"].startswith(run("--version").stdout.split()[1])
    assert abs(datetime.fromisoformat(about["utc"]).timestamp() - time.time()) < 60
    assert abs(int(mcap["messages"][0]["log_time"]) / 1e9 - time.time()) < 60
    assert attachments(mcap)["scene.yaml"].decode() == Path(scene).read_text()
    assert [sensor["name"] for sensor in values(mcap, "/robots")[0]["sensors"]] == ["fore", "side"]
    first, second = values(mcap, "/tb/samples")
    assert (first["time"], first["pose"]["x"], first["clearance"]) == (1, 3, pytest.approx(0.25))
    found = [(r["real"], r["ghost"], r["fused"]) for r in first["readings"]]
    assert found == [pytest.approx((7, 5, 5)), pytest.approx((4.9, 0.4, 0.4))]
    assert second["readings"][1]["real"] == "NaN" and second["contact"]
    for sent, text in (False, lines), (True, replies):
        parts = [m["data"] for m in values(mcap, "/links") if m["sent"] == sent]
        assert b"".join(map(base64.b64decode, parts)).decode().split() == text
    told = [event["text"] for event in values(mcap, "/events")]
    assert told.index("mark 1") < told.index("collision with ball at t = 2.000")


def test_a_rigs_alignment_and_a_sonars_pings_are_recorded(start):
    scene = write("scene.yaml", COURSE)
    rig = "format: 1\nlink: pty:robot\nprotocol: text\ndeadline: 5\n"
    rig = write("rig.yaml", rig + "start: {position: [2, 1], yaw: 90}")
    running = start("bridge", scene, "--rig", rig, "--record", "run.mcap")
    Cable.to_pty("robot").ask("1,0,0,1,0,0,0,7,4.9")
    running.stop()
    frame = values(read_mcap("run.mcap"), "/alignment")[0]["frame"]
    assert (frame["x"], frame["y"], frame["qz"]) == pytest.approx((2, 1, math.sqrt(0.5)))

    device = Cable.as_device("device")
    line = 'sensor: s, protocol: ping360, client: "pty:client", device: "serial:device:9600"'
    scene = write("scene.yaml", devices.scene(devices.wall(1), "name: s, type: ping360"))
    rig = write("rig.yaml", devices.rig(line))
    running = start("bridge", scene, "--rig", rig, "--record", "scan.mcap")
    client = Cable.to_pty("client")
    running.wait_for("opened it")
    device.send(devices.sweep(100, range(200)))
    devices.next_ping(client)
    running.stop()
    mcap = read_mcap("scan.mcap")
    assert bytes(range(200)) in [base64.b64decode(m["ping"]) for m in values(mcap, "/tb/samples")]
    assert {m["link"] for m in values(mcap, "/links")} == {"s device", "s client"}


@pytest.mark.parametrize("robot", ["fusion: min", "fusion: open\n    localize: walls"])
def test_the_recorded_scene_gives_the_recorded_readings_exactly(bridge, robot):
    """With noise, lag, a moving obstacle, dropouts, a reboot, and fusion switched off and on."""
    noisy = "max: 20, beam: 10, latency: 0.13, noise: {sigma: 0.05, dropout: 0.1}"
    scene = COURSE.replace("max: 20", noisy).replace("radius: 0.25", f"radius: 0.25\n    {robot}")
    scene = scene.replace("[8.5, 0, 1.5]", "[8.5, 0, 1.5], waypoints: [[12, 0, 1.5]], speed: 9")
    running, cable = bridge(scene, "--record", "run.mcap", "--guard", 4.5)
    lines = lines_along_x(80) + lines_along_x(20)
    lines = [line.rsplit(",", 1)[0] + "," if i % 7 == 3 else line for i, line in enumerate(lines)]
    replies = []
    for i, line in enumerate(lines):
        if i in (40, 50):
            os.kill(running.pid, signal.SIGUSR1)
            running.wait_for("fusion is", (i - 30) // 10)
        replies.append(cable.ask(line))
        time.sleep(0.003)
    running.stop()
    assert sum("v" in reply for reply in replies) > 30
    assert fused_as_replies("scene.yaml", "run.mcap") == replies
    said = run("fuse", "run.mcap", "run.mcap").stderr
    assert "0 of 200 readings differ" in said  # which compares every bit
    if "localize" in robot:
        assert values(read_mcap("run.mcap"), "/tb/samples")[70]["correction"]["position_sigma"] > 0


def test_a_run_keeps_its_own_seed_and_step():
    scene = """
format: 1
obstacles: [{shape: sphere, radius: 1, position: [9, 0, 5], waypoints: [[3, 0, 5]], speed: 2}]
robots:
  - name: auv
    model: kinematic
    position: [0, 0, 5]
    sensors: [{name: fore, max: 20}]
"""
    options = "--duration", 1, "--fast", "--seed", 5, "--step", 0.005
    run("run", write("s.yaml", scene), *options, "--record", "run.mcap")
    for path, copy in ("run.mcap", "copy.mcap"), ("copy.mcap", "third.mcap"):
        said = run("fuse", path, path, "--record", copy).stderr
        assert re.search(r" 0 of 1\d readings differ", said), said
    run("report", "third.mcap", "--out", "page.html")
    assert "seed<td>5<" in Path("page.html").read_text()


def test_another_world_along_the_same_track_is_called_open_loop(bridge):
    swim(bridge, COURSE, lines_along_x(20))
    other = "format: 1\nobstacles: [{shape: box, size: [2, 9, 9], position: [5, 0, 1]}]"
    result = run("fuse", write("other.yaml", other), "run.mcap")
    rows = table(result.stdout)
    assert [float(row["fore"]) for row in rows] == pytest.approx([4 - i / 10 for i in range(20)])
    assert {(row["side"], row["side_source"]) for row in rows} == {("4.900", "real")}
    assert "open loop" in result.stderr and "20 of 40 readings differ" in result.stderr


def test_what_fuse_makes_can_be_recorded_and_is_labelled(bridge):
    swim(bridge, COURSE, lines_along_x(20))
    other = "format: 1\nobstacles: [{shape: box, size: [2, 9, 9], position: [5, 0, 1]}]"
    run("fuse", write("other.yaml", other), "run.mcap", "--record", "other.mcap")
    ranges = [m["readings"][0]["fused"] for m in values(read_mcap("other.mcap"), "/tb/samples")]
    assert ranges == pytest.approx([4 - i / 10 for i in range(20)])
    judged = verdict("report", "other.mcap", "--out", "page.html", status=0)
    assert (judged["track"], judged["doubt"]) == ("open loop", None)
    assert "Open loop" in Path("page.html").read_text()
    run("fuse", "other.yaml", "run.mcap", "--record", "run.mcap", "--overwrite", status=2)
    Path("cut.mcap").write_bytes(Path("run.mcap").read_bytes()[: chunks_of("run.mcap")[-1][1]])
    run("fuse", "other.yaml", "cut.mcap", "--record", "copy.mcap")
    assert "gap" in verdict("report", "copy.mcap", status=0)["doubt"]

    rows = "".join(f"{i},0,0,1,0,0,0,9,9\n" for i in range(60_000))  # more than the queue holds
    log = write("log.csv", "t,x,y,z,roll,pitch,yaw,fore,side\n" + rows)
    run("fuse", "scene.yaml", log, "--record", "log.mcap", "--json")
    judged = verdict("report", "log.mcap", status=0)
    assert (judged["readings"], judged["doubt"]) == (120_000, None)


def test_a_recording_holds_its_meshes_and_reaches_no_others(bridge):
    write("plate.obj", PLATE)
    write("plate.mtl", "newmtl steel\n")
    plate = "obstacles:\n  - {shape: mesh, file: plate.obj, position: [2, 0, 1]}"
    swim(bridge, COURSE.replace("obstacles:", plate), lines_along_x(1))
    kept = attachments(read_mcap("run.mcap"))
    assert (kept["files/plate.obj"].decode(), kept["files/plate.mtl"]) == (PLATE, b"newmtl steel\n")
    write("plate.obj", PLATE.replace("v 0", "v 1"))
    assert fused_as_replies("run.mcap", "run.mcap") == ["0.000,2.000,4.900,vr"]
    assert fused_as_replies("scene.yaml", "run.mcap") == ["0.000,3.000,4.900,vr"]
    data = Path("run.mcap").read_bytes()
    Path("run.mcap").write_bytes(data.replace(b"v 0 0 2", b"v 0 0 3"))
    assert "not among" in run("fuse", "run.mcap", "run.mcap", status=2).stderr
    assert verdict("report", "run.mcap", "--scene", "scene.yaml", status=0)["readings"] == 2


def test_a_rigs_own_mesh_pool_is_recorded(start):
    corners = [(x, y, z) for x in (-2, 2) for y in (-2, 2) for z in (0, -2)]
    faces = "1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "2 6 8 4"
    mesh = [f"v {x} {y} {z}" for x, y, z in corners] + [f"f {face}" for face in faces]
    write("tank.obj", "\n".join(mesh))
    rig = "format: 1\nlink: pty:robot\nprotocol: text\ndeadline: 5\npool: {file: tank.obj}"
    words = ("--rig", write("rig.yaml", rig), "--fusion", "virtual", "--record", "run.mcap")
    running = start("bridge", write("scene.yaml", COURSE), *words)
    reply = Cable.to_pty("robot").ask("0,0.5,0,1,0,0,0,,")
    running.stop()
    Path("tank.obj").unlink()
    assert fused_as_replies("run.mcap", "run.mcap") == [reply] == ["0.000,1.500,1.900,vv"]


def test_a_log_moves_the_worlds_clock():
    scene = COURSE.replace("[8.5, 0, 1.5]", "[8.5, 0, 1.5], waypoints: [[4.5, 0, 1.5]], speed: 1")
    log = "t,x,y,z,roll,pitch,yaw,fore,side\n100,0,0,1,0,0,0,10,5\n102.5,0,0,1,0,0,0,10,5\n"
    rows = table(run("fuse", write("s.yaml", scene), write("log.csv", log)).stdout)
    assert [row["fore"] for row in rows] == ["8.000", "5.500"]


def test_a_killed_cut_or_damaged_recording_gives_what_is_left(bridge):
    running, cable = bridge(COURSE + CHECKS, "--record", "run.mcap")
    asked = []
    for line in lines_along_x():
        asked.append((cable.ask(line), time.monotonic()))
        time.sleep(0.05)
    killed = time.monotonic()
    running.stop(signal.SIGKILL)
    replies = [reply for reply, _ in asked]
    kept = fused_as_replies("run.mcap", "run.mcap", status=1)
    assert kept == replies[: len(kept)]
    assert len(kept) >= sum(when < killed - 1.1 for _, when in asked)
    judged = verdict("report", "run.mcap", status=1)
    assert judged["verdict"] == "inconclusive" and "tail is missing" in judged["doubt"]

    run("export", "run.mcap", "--repair", "--out", "whole.mcap")
    assert len(values(read_mcap("whole.mcap"), "/tb/samples")) == len(kept)
    assert verdict("report", "whole.mcap", status=1)["verdict"] == "inconclusive"

    data, chunks = Path("run.mcap").read_bytes(), chunks_of("run.mcap")
    counts = []
    for _, end in chunks:
        found = []
        for size in end - 1, end + 3:
            Path("cut.mcap").write_bytes(data[:size])
            result = run("export", "cut.mcap", "--out", f"cut-{size}")
            assert "tail" in result.stderr
            rows = Path(f"cut-{size}/tb.csv")
            found.append(len(table(rows.read_text())) if rows.exists() else 0)
        assert found[0] == (counts or [0])[-1]
        counts.append(found[1])
    assert counts[-1] == len(kept) and len(chunks) >= 3
    for index in 0, 1:
        middle = sum(chunks[index]) // 2
        Path("hurt.mcap").write_bytes(data[:middle] + b"scratched" + data[middle + 9 :])
        spared = kept[: ([0] + counts)[index]] + kept[counts[index] :]
        assert fused_as_replies("hurt.mcap", "hurt.mcap", status=1) == spared


def test_a_full_disk_costs_the_recording_and_not_the_robot(start):
    def limit():  # enough to start the world, but not to record its scene
        room = len(COURSE + CHECKS) + 50
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))

    scene = write("scene.yaml", COURSE + CHECKS)
    running = start("bridge", scene, *TEXT, "--record", "run.mcap", "--json", preexec_fn=limit)
    cable, lines = Cable.to_pty("robot"), lines_along_x()
    assert all("s" not in cable.ask(line) for line in lines[:30])
    running.wait_for("the recording has dropped")
    resource.prlimit(running.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    eventually(lambda: cable.ask(lines[30]) and b"name: course" in Path("run.mcap").read_bytes())
    assert all("s" not in cable.ask(line) for line in lines[31:])
    assert running.stop() == 1 and '"inconclusive"' in running.process.stdout.read()
    assert values(read_mcap("run.mcap"), "/tb/samples")[-1]["time"] == 12
    assert "gap" in verdict("report", "run.mcap", status=1)["doubt"]


def test_a_stuck_disk_does_not_hold_the_robot(bridge):
    os.mkfifo("stuck.mcap")
    reader = os.open("stuck.mcap", os.O_RDONLY | os.O_NONBLOCK)
    running, cable = bridge(COURSE, "--record", "stuck.mcap", "--overwrite")
    for line in lines_along_x():
        for _ in range(50):  # in all, far more than the pipe and the queue hold
            cable.send(base64.b64encode(os.urandom(3000)) + b"\n")
        assert "s" not in cable.ask(line)
    running.wait_for("the disk is too slow")
    os.close(reader)
    assert running.stop() == 0 and "cut short" in running.said


def test_a_recording_is_never_overwritten_unasked(bridge):
    scene = write("scene.yaml", COURSE)
    write("run.mcap", "an afternoon")
    assert "--overwrite" in run("bridge", scene, *TEXT, "--record", "run.mcap", status=2).stderr
    assert Path("run.mcap").read_text() == "an afternoon"
    swim(bridge, COURSE, lines_along_x(1), "--overwrite")
    whole = Path("run.mcap").read_bytes()
    run("export", "run.mcap", "--ros2", "--out", "./run.mcap", "--overwrite", status=2)
    run("report", "run.mcap", "--out", "run.mcap", status=2)
    assert Path("run.mcap").read_bytes() == whole
    for _ in range(2):
        swim(bridge, COURSE, lines_along_x(1), path="runs/")
    assert len(list(Path("runs").iterdir())) == 2
    broken = write("broken.yaml", COURSE.replace("sphere, radius: 0.5", "mesh, file: no.stl"))
    run("bridge", broken, *TEXT, "--record", "never.mcap", status=2)
    assert not Path("never.mcap").exists()


def test_a_fast_demo_is_recorded_at_the_robots_pace():
    run("demo", "--headless", "--fast", "--seed", 3, "--record", "demo.mcap")
    rows = table(run("export", "demo.mcap", "--table").stdout)
    assert float(rows[-1]["time"]) == pytest.approx(float(rows[-1]["t"])) and len(rows) > 100
    assert re.search(r" 0 of \d{3} readings differ", run("fuse", "demo", "demo.mcap").stderr)
