"""The systemd units, and backups."""

import re
import shutil
import stat
import subprocess
from pathlib import Path

import pytest
import shapes
from cluster import Editor, Repeating, obstacles_of
from harness import PROGRAM, ROOT, eventually, free_port, run, write
from universe import BALL_WORLD, Raw, Server

UNITS = sorted((ROOT / "tools/systemd").glob("*.service"))


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="no systemd-analyze")
def test_systemd_has_nothing_to_say_of_the_units():
    names = [unit.name.replace("@", "@tb") for unit in UNITS]
    for unit, name in zip(UNITS, names):
        write(name, unit.read_text().replace("/usr/local/bin/ghostpool", f'"{PROGRAM}"'))
    command = ["systemd-analyze", "verify", "--man=no", *(f"./{name}" for name in names)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert len(names) == 3 and result.returncode == 0 and "ghostpool" not in result.stderr


def test_the_units_commands_work(start):
    def start_unit(name, *options):
        text = (ROOT / f"tools/systemd/ghostpool-{name}.service").read_text()
        line = re.search(r"^ExecStart=\S+ (.*) \$OPTIONS$", text, re.MULTILINE)[1]
        return start(*line.replace("%S", ".").replace("/etc/ghostpool", ".").split(), *options)

    admin = "--as", "ghostpool/admin.key"
    server = start_unit("server", "--listen", f"tcp://127.0.0.1:{free_port()}")
    run("invite", *admin, "--role", "node", "--out", "node.key")
    node = start_unit("node")
    run("world", "create", "tank", "demo", *admin)
    node.wait_for("running admin/tank")
    bridge = start_unit("bridge@", *admin, "--world", "tank", "--link", "pty:robot")
    assert bridge.stop() in (0, 1) and node.stop() == 0 and server.stop() == 0


def test_a_backup_of_a_busy_server_restores_all_that_was_acknowledged(start):
    server = Server(start, "--record")
    ada = server.invite("ada", "blue")
    server.create(ada)
    shapes.write_stl("wall.stl", shapes.box((2, -1, -2), (2.2, 1, 2)))
    server.world(ada, "add", "w", "{name: wall, shape: mesh, file: wall.stl}")
    cable = server.bridge(ada)[1]
    assert cable.ask("1,0,0,1,0,0,0,7") == "1.000,2.000,v"
    eventually(lambda: ".mcap" in run("recordings", "list", "--as", ada).stdout)
    editor, other = Editor(ada), Raw(ada)

    def come_and_go():
        scene = f"{BALL_WORLD}name: n{other.id}".encode()
        assert other.create("brief", {"s.yaml": scene}).HasField("done")
        assert other.ask(world="brief", delete_world={}).HasField("done")

    with Repeating(editor.add_one, 0.002), Repeating(come_and_go, 0.002):
        editor.wait_for_more()
        acknowledged = set(editor.acknowledged)
        run("backup", "state", "copy/")
    assert "already exists" in run("backup", "state", "copy", status=2).stderr
    assert stat.S_IMODE(Path("copy").stat().st_mode) == 0o700
    (upload,) = [p for p in Path("state/assets").glob("*/*") if p.stat().st_size == 684]
    upload.write_bytes(b"rot")
    assert "is damaged" in run("backup", "state", "second", status=2).stderr
    assert "nowhere/universe.db" in run("backup", "nowhere", "second", status=2).stderr
    assert not list(Path().glob("second*"))

    server.running.stop()
    shutil.rmtree("state")
    Path("copy").rename("state")
    server.restart()
    assert obstacles_of(ada) >= acknowledged | {"ball", "wall"}
    eventually(lambda: cable.ask("2,0,0,1,0,0,0,7") == "2.000,2.000,v")
    assert ".mcap" in run("recordings", "list", "--as", ada).stdout
    assert ("blue/ada", "create", "blue/w") in server.audit() and server.status()["you"]
