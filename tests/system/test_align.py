"""`ghostpool align`."""

import cmath
import math
import os
import re
from pathlib import Path

import pytest
from harness import Cable, fuse, run, write
from pools import BOX, ROUND, box_range, ring_scene

SCENE = ring_scene(latency=0).replace("beam: 10", "beam: 0")
START = "start: {position: [-0.7, 0.2], yaw: 20}"
FRAME = 3 - 2j, 70  # where the robot's own frame truly lies


def rows(reach=box_range, count=8):
    for step in range(40):
        at, yaw = -1 + 0.5j + 0.04 * step, 30 + 2 * step * (count > 2)
        own = (at - FRAME[0]) / cmath.rect(1, math.radians(FRAME[1]))
        ranges = [f"{reach(at.real, at.imag, yaw + 45 * i):.3f}" for i in range(count)]
        yield f"{step / 4},{own.real},{own.imag},1,0,0,{yaw - FRAME[1]}," + ",".join(ranges)


def log(**options):
    names = ",".join(f"r{i}" for i in range(options.get("count", 8)))
    return "\n".join([f"t,x,y,z,roll,pitch,yaw,{names}", *rows(**options)])


def align(rig, scene=SCENE, status=0, **options):
    Path("rig.yaml").write_bytes(rig.encode(errors="surrogateescape"))
    files = write("scene.yaml", scene), write("log.csv", log(**options))
    return run("align", *files, "--rig", "rig.yaml", status=status).stdout


def written():
    text = Path("rig.yaml").read_bytes().decode("latin-1").split("alignment")[1]
    return [float(number) for number in re.findall(r"-?\d+\.\d+", text)[:3]]


TRUE = pytest.approx([3, -2, 70], abs=0.05)


@pytest.mark.parametrize("frame", ["ned", "enu"])
def test_it_finds_the_frame_and_fuse_then_uses_it(frame):
    scene = SCENE + f"frame: {frame}"
    rig = f"\ufeff# Bassin né\r\nformat: 1\r\npose: fixed  # note\r\n{START}"
    said = align(rig, scene)
    assert written() == TRUE and "ruled out only by the rough start" in said
    assert re.fullmatch(
        re.escape(rig) + r"\r\nalignment: .*\r\n", Path("rig.yaml").read_bytes().decode()
    )
    first = fuse(scene, log(), "--rig", "rig.yaml")[0]
    assert [float(first[key]) for key in ("x", "y", "yaw")] == pytest.approx(
        [-1, 0.5, 30], abs=0.05
    )


@pytest.mark.parametrize(
    "rig",
    [
        f"format: 1\nalignment: # é\n  yaw: 9.5 # old\n  position:\n  - 8.5\n  - 7.5\n"
        f"pose: fixed\n{START}",
        f"{{robot: tb, alignment: {{position: [7.5, 8.5], yaw: 9.5}}, format: 1, "
        f"pose: fixed, {START}}}",
    ],
)
def test_only_the_numbers_change_and_a_link_stays_a_link(rig):
    os.symlink(write("real.yaml", ""), "rig.yaml")
    os.chmod("real.yaml", 0o640)
    align(rig)
    text = Path("real.yaml").read_text()
    assert sorted(written()) == pytest.approx([-2, 3, 70], abs=0.05)
    assert re.fullmatch(re.sub(r"[789]\\\.5", r"[-\\d.]+", re.escape(rig)), text)
    assert os.stat("real.yaml").st_mode & 0o777 == 0o640


def test_a_rig_in_windows_1252_keeps_its_bytes():
    align(f"format: 1  # at 20 \udcb0C\npose: fixed\n{START}")
    assert written() == TRUE
    assert Path("rig.yaml").read_bytes().startswith(b"format: 1  # at 20 \xb0C\n")


def test_numbers_that_the_start_shares_are_left_alone():
    rig = f"format: 1\npose: fixed\n{START.replace('{', '&mark {')}\nalignment: *mark\n"
    assert "alignment" in align(rig, status=2)
    assert Path("rig.yaml").read_text() == rig


def test_a_round_pool_leaves_the_rotation_open():
    def reach(x, y, degrees):
        along = x * math.cos(math.radians(degrees)) + y * math.sin(math.radians(degrees))
        return math.sqrt(along**2 + 16 - x * x - y * y) - along

    said = align(f"format: 1\npose: fixed\n{START}", SCENE.replace(BOX, ROUND), reach=reach)
    assert re.search(r"open: rotation about \[-?0.00, -?0.00\]", said)


def test_one_wall_leaves_a_slide_open():
    scene = ring_scene(latency=0, count=2).replace("beam: 10", "beam: 0")

    def reach(x, y, degrees):
        return (2.5 - y) / math.sin(math.radians(degrees))

    assert "open: the position along" in align(
        f"format: 1\npose: fixed\n{START}", scene, reach=reach, count=2
    )


def test_a_start_that_settles_nothing_leaves_the_rig_alone():
    rig = "format: 1\npose: fixed\nstart: {position: [0, 0], yaw: 120}"
    assert "fits as well" in align(rig, status=1)
    assert Path("rig.yaml").read_text() == rig


def test_live(start):
    rig = write("rig.yaml", f'format: 1\nlink: "pty:robot"\nprotocol: text\n{START}\n')
    running = start("align", write("scene.yaml", SCENE), "--rig", rig, "--duration", 9.75)
    robot = Cable.to_pty("robot")
    for row in list(rows())[:-1]:
        robot.ask(row)
    robot.send(list(rows())[-1] + "\n")
    assert running.wait() == 0 and written() == TRUE
