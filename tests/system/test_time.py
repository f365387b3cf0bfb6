"""A ghost's reading is cast from where the robot was when the real one was measured."""

import json
import struct
import time
from pathlib import Path

import pytest
from devices import FLOOR, Udp, mavlink, scene, wall
from harness import Cable, fuse, run, table, write
from pools import attitude, position

LAGGING = scene(wall(10), "name: s, latency: 0.8")
ROWS = [f"{t / 2},{t / 4},0,1,0,0,0,inf" for t in range(9)]  # 0.5 m/s until t = 4


def test_latency_in_a_log():
    assert fuse(LAGGING, "\n".join(["t,x,y,z,roll,pitch,yaw,s", *ROWS]))[-1]["s"] == "8.400"


@pytest.mark.parametrize("more", ["", "start: {position: [0, 0]}"])
def test_latency_live(rigged, more):
    rigged(LAGGING, f'format: 1\nlink: "pty:robot"\nprotocol: text\ndeadline: 5\n{more}')
    robot = Cable.to_pty("robot")
    assert [robot.ask(row) for row in ROWS][-1] == "4.000,8.400,v"


@pytest.mark.parametrize("boot", [0, 2**32 - 30000], ids=["plain", "wrapping"])
def test_stamps_undo_the_links_delays(boot):
    """Each sender has its own drifting clock, and most of what they send is held up."""
    records, truths = [], []
    for step in range(600):
        now = step / 10
        stamp, own = (boot + round(now * 1001)) % 2**32, 777 + round(now * 999.5)
        pose_delay = 0.15 * (step % 7 > 0)
        records += [
            (now + pose_delay, attitude(stamp)),
            (now + pose_delay, position(stamp, now / 2, 0, 1)),
        ]
        if step % 5 == 0:
            payload = struct.pack("<IHHHBBBB", own, 20, 5000, 5001, 0, 0, 0, 0)
            records.append((now + 0.4 * (step % 15 > 0), mavlink(132, payload)))
            truths.append(40 - now / 2)
    records.sort(key=lambda record: record[0])
    Path("a.tlog").write_bytes(b"".join(struct.pack(">Q", round(t * 1e6)) + f for t, f in records))
    rows = table(run("fuse", write("scene.yaml", scene(wall(40), "name: s")), "a.tlog").stdout)
    got = [float(row["s"]) for row in rows if row["s"] != "-"]
    assert got[-80:] == pytest.approx(truths[-80:], abs=0.01)


def test_a_dvl_is_cast_from_its_time_of_validity(tap):
    mocap = Udp(True)
    pose = f"{{protocol: text, link: {mocap.link}}}"
    _, device, client = tap("dvl", FLOOR, "name: s, type: dvl, beam: 0", pose=pose)
    for depth in [1] * 3 + [1.4] * 5:
        mocap.send(f"0,0,0,{depth},0,0,0")
        time.sleep(0.03)
    altitudes = []
    for took in 1e6, 0:  # microseconds
        times = dict(time_of_validity=17e14 - took, time_of_transmission=17e14)
        device.send(json.dumps(dict(altitude=9.0, **times)) + "\n")
        altitudes.append(json.loads(client.line())["altitude"])
    assert altitudes == pytest.approx([2, 1.6], abs=0.01)
