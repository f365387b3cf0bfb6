"""The command link under `ghostpool run`, and in its recording."""

import html
import json
from pathlib import Path

import pytest
from harness import run, table, write
from recordings import read_mcap, values

PAIR = """
format: 1
water: {sound_speed: 1500}
robots:
  - name: a
    model: kinematic
    position: [0, 0, 20]
    sensors: [&modem {name: modem, type: modem, medium: acoustic, bitrate: 1000, range: 3000}]
    commands: [%s]
  - {name: "<b>", model: kinematic, position: [1500, 0, 20], sensors: [*modem]}
  - {name: far, model: kinematic, position: [0, 4000, 20], sensors: [*modem]}
"""


def events_of(scene, *words):
    return list(
        map(json.loads, run("run", scene, "--fast", "--events", "-", *words).stdout.splitlines())
    )


@pytest.mark.parametrize("step", [0.005, 0.3])
def test_32_bytes_cross_1500_m_in_1256_ms(step):
    scene = write("pair.yaml", PAIR % '{at: 5, send: {to: "<b>", bytes: 32}}')
    [event] = events_of(scene, "--duration", 7, "--step", step)
    assert (event["event"], event["robot"], event["from"]) == ("received", "<b>", "a")
    assert (event["t"], event["bytes"]) == (6.256, 32)


def test_a_full_queue_is_refused_aloud():
    scene = write("pair.yaml", PAIR % "{at: 0, every: 0.01, send: {bytes: 1000}}")
    result = run("run", scene, "--fast", "--duration", 1, "--events", "-")
    assert "the modem of 'a' refused a packet" in result.stderr
    refused = list(map(json.loads, result.stdout.splitlines()))
    assert {(e["event"], e["cause"]) for e in refused} == {("refused", "queue_full")}
    assert len(refused) == 101 - 64 - 1  # one is on the air


def test_messages_are_recorded_exported_and_reported():
    sends = """{at: 1, send: {to: "<b>", text: "<script>"}}, {at: 2, send: {to: far, hex: 00ff}},
      {at: 3, send: {to: "<b>", fix: usbl}}"""
    events = events_of(write("pair.yaml", PAIR % sends), "--duration", 9, "--record", "run.mcap")
    assert [(e["event"], e.get("cause")) for e in events] == [
        ("received", None),
        ("lost", "range"),
        ("fix", None),
    ]
    fates = values(read_mcap("run.mcap"), "/messages")
    assert [fate["cause"] for fate in fates if fate.get("cause")] == ["range"]
    run("export", "run.mcap", "--out", "tables")
    rows = table(Path("tables/messages.csv").read_text())
    assert [(row["robot"], row["bytes"]) for row in rows if row["event"] == "lost"] == [
        ("far", "0x00ff")
    ]
    assert [float(row["range"]) for row in rows if row["event"] == "fix"] == [1500]
    run("report", "run.mcap", "--robot", "a", "--out", "page.html")
    page = Path("page.html").read_text()
    assert "Packets: 4 sent, 3 received, 1 lost, 1 fix. Lost: 1 range" in page
    assert "<script>" in html.unescape(page) and "<script>" not in page and "→&nbsp;<b>" not in page


def test_the_same_seed_loses_the_same_packets_whatever_the_step_and_threads():
    noisy = PAIR.replace("range: 3000", "source_level: 112")
    scene = write("pair.yaml", noisy % '{at: 0, every: 1, send: {to: "<b>", bytes: 32}}')
    first = events_of(scene, "--duration", 60)
    assert {event["event"] for event in first} == {"received", "lost"}
    assert first == events_of(scene, "--duration", 60, "--step", 0.5, "--threads", 2)
    assert first != events_of(scene, "--duration", 60, "--seed", 7)


def test_a_surface_craft_passes_waypoints_to_an_auv():
    events = events_of("waypoints", "--duration", 400)  # its checks pass
    ashore = [e["text"] for e in events if e["robot"] == "shore"]
    assert ashore[:3] == ["auv: ok goto", "auv: ok then", "auv: ok then"]
    assert [float(n) for n in ashore[-1].split()[2:5]] == pytest.approx([0, 200, 8], abs=25)


def test_one_auv_finds_the_spring_and_calls_the_other():
    [call, *_] = events_of("spring", "--duration", 700)
    assert (call["from"], call["text"].split()[0]) == ("blue", "survey")
    assert [float(n) for n in call["text"].split()[1:3]] == pytest.approx([150, 130], abs=30)
    deaf = (Path(__file__).parents[2] / "scenes/spring.yaml").read_text()
    deaf = write("deaf.yaml", deaf.replace("micromodem-fsk", "micromodem-fsk, range: 10"))
    run("run", deaf, "--fast", "--duration", 700, status=1)


def test_a_broadcast_reaches_a_vehicle_that_has_just_been_put_in_range():
    scene = PAIR % "{at: 1, send: {bytes: 1}}, {at: 1.5, send: {bytes: 1}}"
    jumper = "[0, 40000, 20], commands: [{at: 1.2, pose: {position: [0, 300, 20]}}]"
    events = events_of(write("s.yaml", scene.replace("[0, 4000, 20]", jumper)), "--duration", 3)
    assert [e["t"] for e in events if e["robot"] == "far"] == [1.5 + 0.008 + 300 / 1500]


def test_a_sender_that_lists_no_modem_gets_one_like_its_addressee_s():
    scene = PAIR % ""
    scene += "  - {name: bare, model: kinematic, position: [0, 750, 20], commands: [%s]}"
    scene = write("s.yaml", scene % "{at: 1, send: {to: a, bytes: 32}}")
    assert "modem on bare: address 4, acoustic, 1000 bit/s, to 3000 m" in run("check", scene).stdout
    assert [(e["t"], e["robot"]) for e in events_of(scene, "--duration", 3)] == [(1.756, "a")]


def test_a_scene_with_a_little_of_everything_is_checked_and_run():
    write("hulk.obj", "v 0 0 0\nv 900 0 0\nv 0 900 0\nf 1 2 3\n")
    scene = write(
        "s.yaml",
        """
format: 1
origin: {lat: 43, lon: 6}
water: {temperature: 18, salinity: 0}
seabed: {depth: 30}
pool: {size: [10, 5, 1.5]}
obstacles: [{name: hulk, shape: mesh, file: hulk.obj, scale: 0.001, position: [0, 2, 1.5]}]
robots:
  - name: real
    position: [-4, 0, 0.75]
    sensors:
      - {name: ahead, type: range, beam: 0, min: 0.1, max: 20, latency: 0}
      - {name: round, type: ping360}
      - {name: eye, type: camera, width: 640, height: 480, fov: 80}
      - {name: voice, type: modem, medium: acoustic, bitrate: 1000, range: 3000}
  - name: torpedo
    model: remus100
    position: [0, 0, 20]
    count: 1
    commands:
      - {at: 0, set: {rudder: 0, stern: 0, rpm: 1200}}
      - {at: 5, send: {to: real, bytes: 32}}
""",
    )
    assert "it has one like its addressee's" in run("check", scene).stdout
    [event] = events_of(scene, "--duration", 6)
    assert (event["event"], event["robot"], event["cause"]) == ("lost", "real", "absent")
