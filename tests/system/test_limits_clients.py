"""The limits of the command line and of both client libraries."""

import math
import subprocess

import ghostpool
import pytest
from capped import capped, caps
from harness import BUILD, PATIENCE


def test_a_command_takes_64_operands():
    settings = ["seed=1"] * 64
    said = capped("run", "fleet", *settings, "--duration", 1).stderr
    assert "'seed=1' is one word too many" in said and "64" in said


def test_the_c_library_refuses_at_once_and_names_the_limit(server):
    server.create(server.admin)
    command = BUILD / "examples/limits_user", server.admin
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, preexec_fn=caps())
    assert done.returncode == 0, done.stderr
    said = dict(line.split(": ", 1) for line in done.stdout.splitlines())
    assert "no.key" in said.pop("unopened")
    assert "needs a later libghostpool" in said.pop("newer")
    assert said == {
        "waited": "0",
        "unsized": "start from GPOOL_JOIN_DEFAULTS",
        "older": "ok",
        "2048 places": "ok",
        "2049 places": "give up to 2048 places",
        "300 KiB": "a server takes requests of up to 256 KiB",
        "no pose": "give a pose",
        "64 samples": "64 results wait; collect them with gpool_next_result",
    }


def test_so_does_the_python_client(server):
    server.create(server.admin)
    with ghostpool.connect(server.admin, "w", timeout=PATIENCE) as world:
        with pytest.raises(ValueError, match="256 KiB"):
            world.add(" " * (300 << 10))
        robot, nowhere = world.join("a"), ghostpool.Pose(math.nan)
        for _ in range(1024):
            robot.submit(nowhere, {})
        with pytest.raises(ValueError, match="1024 results wait"):
            robot.submit(nowhere, {})
        assert robot.next_result().ticket == 1
