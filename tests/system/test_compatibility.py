"""What has been released must keep working. tests/compatibility/README.md tells what is kept."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import devices
import ghostpool
import interfaces
import pytest
from harness import BUILD, PATIENCE, PROGRAM, ROOT, Cable, eventually, free_port, run, table, write
from pytest import approx
from universe import Server
from web import Site, token_of

KEPT = ROOT / "tests/compatibility"
FORMATS = KEPT / "formats"
SCENE, RECORDING, ADA = (
    FORMATS / n for n in ("scene-1.yaml", "recording-1.mcap", "identity-1.key")
)
RELEASES = sorted(path.name for path in KEPT.glob("api-*"))
SENSORS = "fore", "starboard", "port", "aft", "down"


def frozen_list(name):
    path = KEPT / "lists" / f"{name}.txt"
    return set(path.read_text().splitlines() if path.exists() else [])


def holds(name, facts):
    if os.environ.get("GHOSTPOOL_FREEZE"):
        lines = sorted(frozen_list(name) | facts)
        write(KEPT / "lists" / f"{name}.txt", "".join(f"{fact}\n" for fact in lines))
    assert frozen_list(name) and sorted(frozen_list(name) - facts) == []


def serves(name, site, token):
    """The page's process hears of changes a little later, so this may have to wait."""

    def facts():
        paths = "/", "/healthz", "/status", "/metrics", "/events"
        found = {f"{path} {site.code(path)}" for path in paths}
        with site.open("/events", token) as events:
            found.add(f"/events {events.getheader('Content-Type')}")
        found |= interfaces.metrics(site.get("/metrics", token)[1])
        return found | interfaces.shape("/status ", site.status(token))

    limit = time.monotonic() + PATIENCE
    while not frozen_list(name) <= (found := facts()) and time.monotonic() < limit:
        time.sleep(0.5)
    holds(name, found)


@pytest.mark.parametrize("name", ["symbols", "messages", "command_line", "python"])
def test_nothing_that_was_released_is_gone_or_changed(name):
    holds(name, getattr(interfaces, name)())


def breaks(frozen, current):
    """A new field of a caller's struct must not lie in the padding that an old program sends."""
    fields = [fact.split(maxsplit=3)[1:] for fact in frozen if fact.startswith("struct ")]
    given = {name for name, place, field in fields if (place, field) == ("0", "size_t size")}
    counts = {name: sum(name == other for other, _, _ in fields) for name in {*given, "gpool_pose"}}
    added = [fact.split()[1:4] for fact in current - frozen if fact.startswith("struct ")]
    return sorted(frozen - current) + [
        f"{name} gains a {kind}"
        for name, place, kind in added
        if counts.get(name) == int(place)
        and (name == "gpool_pose" or kind not in ("double", "int64_t", "uint64_t"))
    ]


@pytest.mark.parametrize("release", RELEASES)
def test_the_headers_have_only_grown(release):
    frozen = interfaces.declarations(KEPT / release / "include")
    assert breaks(frozen, interfaces.declarations(ROOT / "include")) == []
    functions = {fact.split()[1] for fact in frozen if fact.startswith("function ")}
    assert functions <= {symbol.split("@")[0] for symbol in interfaces.symbols()}
    client = (KEPT / release / "client.c").read_text()
    assert len(functions) > 60 and [name for name in functions if f"{name}(" not in client] == []


@pytest.mark.parametrize(
    "old, new, harms",
    [
        ("} gpool_result;", "bool more; } gpool_result;", False),
        ("} gpool_join_options;", "double more; bool yet; } gpool_join_options;", False),
        ("} gpool_status;", "GPOOL_MORE } gpool_status;", False),
        ("} gpool_join_options;", "bool more; } gpool_join_options;", True),
        ("} gpool_pose;", "double more; } gpool_pose;", True),
        ("GPOOL_OK,", "GPOOL_OK, GPOOL_MORE,", True),
        ("bool contact;", "int contact;", True),
        ("SENSORS = 32", "SENSORS = 64", True),
        ("0.020, 1.0", "0.010, 1.0", True),
        (
            "gpool_pause(gpool_client *client, bool paused,",
            "gpool_pause(gpool_client *client,",
            True,
        ),
    ],
)
def test_a_change_of_a_header_is_told_from_an_addition(old, new, harms):
    frozen = KEPT / "api-0.1/include"
    header = Path(shutil.copytree(frozen, "include")) / "ghostpool.h"
    assert old in header.read_text()
    header.write_text(header.read_text().replace(old, new))
    found = breaks(interfaces.declarations(frozen), interfaces.declarations(header.parent))
    assert bool(found) == harms


@pytest.mark.parametrize("language", ["c", "python"])
@pytest.mark.parametrize("release", RELEASES)
def test_a_released_client_program_runs(server, release, language):
    server.world(server.admin, "create", "w", SCENE)
    in_c, in_python = [BUILD / "compatibility" / release], [
        sys.executable,
        KEPT / release / "client.py",
    ]
    command = *(in_c if language == "c" else in_python), server.admin, "w", SCENE
    paths = {"GHOSTPOOL_PROGRAM": str(PROGRAM), "PYTHONPATH": str(ROOT / "tools/python")}
    done = subprocess.run(
        command, capture_output=True, text=True, timeout=120, env=os.environ | paths
    )
    assert done.returncode == 0, done.stderr


def test_a_scene_of_format_1():
    head = ",".join(["t,x,y,z,roll,pitch,yaw", *SENSORS])
    log = write("log.csv", f"{head}\n0,0,0,1,0,0,0,9,9,9,9,9\n1,1,0,1,0,0,0,9,9,9,9,9\n")
    first, second = table(run("fuse", SCENE, log).stdout)
    assert [float(first[name]) for name in SENSORS] == approx([2.5, 1.9, 2, 3.5, 2.2], abs=2e-3)
    assert (second["fore"], second["fore_source"]) == ("1.500", "virtual")
    checked = json.loads(run("check", SCENE, "--json").stdout)
    assert [each["name"] for each in checked["obstacles"]] == "ball gate plate pillar diver".split()
    assert checked["obstacles"][2]["area"] == approx(4 * 3 / 2)
    probed = json.loads(run("probe", SCENE, 9, 9, 3).stdout)
    assert [probed[key] for key in ("seabed", "temperature", "sound_speed")] == approx(
        [3.2, 9, 1480]
    )
    holds("scene_json", interfaces.shape("check", checked) | interfaces.shape("probe", probed))


def test_a_vehicle_of_format_1():
    words = "--duration", 11, "--fast", "--trace", "-", "--events", "events.jsonl"
    rows = table(run("run", SCENE, *words).stdout)
    north = {float(row["t"]): float(row["x"]) for row in rows if row["robot"] == "rov"}
    assert north[11] - north[10] == approx(10 / 20, abs=1e-3)
    assert north[11] == approx(-8 + 0.5 * (11 - 15 / 20 - 0.1), abs=0.02)  # less both lags
    events = [json.loads(line) for line in Path("events.jsonl").read_text().splitlines()]
    assert ("received", "drone-1", 32) in [(e["event"], e["robot"], e.get("bytes")) for e in events]


def test_a_rig_of_format_1(start):
    sounder = Cable.as_device("sounder")
    bridge = start("bridge", SCENE, "--rig", FORMATS / "rig-1.yaml", "--http", "127.0.0.1:0")
    robot, ping1d = Cable.to_pty("robot"), Cable.to_pty("ping1d")
    assert robot.ask("0,0,0,1,0,0,0,9,1,-,-,-") == "0.000,1.500,1.000,-,-,-,vr---"
    bridge.wait_for("opened it")
    sounder.send(devices.simple(4000, confidence=60))
    assert ping1d.take(15) == devices.simple(round(2200 * 1500 / 1480))
    site = Site(bridge)
    eventually(lambda: site.code("/healthz") == 200)
    serves("bridge_web", site, site.token)


def test_a_recording_of_format_1():
    again = run("fuse", RECORDING, RECORDING)
    assert "0 of 16 readings differ" in again.stderr
    fused = [[float(row[name]) for name in ("x", *SENSORS[:4])] for row in table(again.stdout)]
    # The ball is moved to x = 5 before the last.
    wanted = [[0, 2.5, 1, 2, 3.5], [0.5, 2, 1, 2, 4], [1, 1.5, 1, 2, 4.5], [1, 3.5, 1, 2, 4.5]]
    assert fused == [approx(row, abs=2e-3) for row in wanted]
    verdict = json.loads(run("report", RECORDING, "--json", "--out", "report.html").stdout)
    assert (verdict["verdict"], verdict["least_clearance"]) == ("pass", approx(1.1))
    run("export", RECORDING, "--out", "tables")
    tables = {path.name: path.read_text() for path in Path("tables").iterdir()}
    assert [float(row["fused"]) for row in table(tables["tb.fore.csv"])] == [2.5, 2, 1.5, 3.5]
    assert "ball" in tables["edits.csv"] and "robot" in tables["links.csv"]
    columns = {f"{name} {column}" for name, text in tables.items() for column in table(text)[0]}
    holds("recording_outputs", interfaces.shape("verdict", verdict) | columns)


@pytest.mark.parametrize("schema", [1, 2, 3])
def test_a_state_folder_and_an_identity(start, schema):
    shutil.copytree(FORMATS / f"state-{schema}", "state")
    before = Path("state/audit.log").read_text()
    server = Server(start, "--http", f"127.0.0.1:{free_port()}")
    where = "--server", server.address
    status = json.loads(run("status", "--json", "--as", server.admin, *where).stdout)
    people = {(p["team"], p["name"], p["role"]) for p in status["people"]}
    assert people == {("admin",) * 3, ("blue", "ada", "member"), ("red", "kim", "spectator")}
    assert next(team for team in status["teams"] if team["name"] == "blue")["quota"]["worlds"] == 7
    worlds = {world["name"]: world for world in status["worlds"]}
    tank = worlds["tank"]
    assert (tank["paused"], tank["locked_by"]) == (True, "blue/ada")
    assert tank["shares"] == [{"team": "red", "role": "spectator"}]
    listed = run("world", "list", "--as", ADA, *where).stdout
    assert ("linked to north, north of the line 100 m" in listed) == (schema >= 3)

    with ghostpool.connect(ADA, "tank", server=server.address, timeout=PATIENCE) as world:
        robot = world.join(deadline=PATIENCE)
        result = robot.fuse(ghostpool.Pose(0, 0, 1), {"fore": 9, "port": 9})
        assert (result["fore"].range, result["port"].range) == approx((4.5, 2), abs=1e-4)
        site = Site(server.running)
        assert site.code("/status", token_of(ADA)) == (200 if schema >= 2 else 401)
        if schema == 3:
            token = run("token", "--bare", "--as", server.admin, *where).stdout.strip()
            serves("server_web", site, token)
            holds("status_json", interfaces.shape("status", status))
        world.reset()
        assert robot.fuse(ghostpool.Pose(0, 0, 1), {"fore": 9})["fore"].range == approx(1.4)
    assert Path("state/audit.log").read_text().startswith(before)
