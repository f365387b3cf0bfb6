"""What all commands have in common: help, versions, and how options are read."""

import json
import re

import ghostpool
import pytest
from harness import ROOT, run, write


def test_the_program_and_both_clients_have_one_version():
    header = (ROOT / "include/ghostpool.h").read_text()
    version, number = re.findall(r'#define GPOOL_VERSION(?:_NUMBER)? "?([\d.]+)', header)
    major, minor, patch = map(int, version.split("."))
    assert run("--version").stdout == f"ghostpool {version}\n"
    assert ghostpool.__version__ == version and int(number) == 10000 * major + 100 * minor + patch


def test_help_is_a_result_only_when_it_is_asked_for():
    assert run(status=2).stderr == run("--help").stdout == run("help").stdout
    listed = run("world", status=2).stderr
    assert listed == run("world", "--help").stdout == run("help", "world").stdout
    assert "world create" in listed and "bridge" not in listed
    assert run("help", "world", "add").stdout == run("world", "add", "w", "-h").stdout


@pytest.mark.parametrize(
    "line, advice",
    [
        ("brigde", "did you mean 'bridge'?"),
        ("world lst", "did you mean 'world list'?"),
        ("check demo --jsno", "did you mean 'json'?"),
        ("check demo -json", "write --json"),
        ("check demo --json=yes", "takes no value"),
        ("check", "usage: ghostpool check SCENE"),
        ("check demo more", "'more' is one word too many"),
        ("run fleet --duration 1 --record --json", "--record needs a value"),
        ("run fleet --duration 1h", "as in 0.05 or 50ms"),
        ("scenes dmeo", "did you mean 'demo'?"),
    ],
)
def test_bad_usage_says_what_would_be_right(line, advice):
    result = run(*line.split(), status=2)
    assert advice in result.stderr and not result.stdout


def test_seconds_may_have_a_unit():
    for time in "1.5", "1.5s", "1500ms":
        assert json.loads(run("probe", "demo", 0, 0, 1, "--time", time).stdout)["time"] == 1.5


@pytest.mark.parametrize("folder, name", [("scenes", "demo"), ("vehicles", "otter")])
def test_what_is_built_in_can_be_listed_and_printed(folder, name):
    files = sorted(path.stem for path in (ROOT / folder).glob("*.yaml"))
    assert sorted(run(folder).stdout.split()) == files
    assert run(folder, name).stdout == (ROOT / folder / f"{name}.yaml").read_text()


def test_a_run_takes_many_settings():
    robots = ", ".join(
        f"{{name: v{i}, model: kinematic, position: [0, {9 * i}, 1]}}" for i in range(20)
    )
    scene = write("scene.yaml", f"format: 1\nrobots: [{robots}]")
    settings = [f"robots.v{i}.position.x={i}" for i in range(20)]
    rows = run("run", scene, *settings, "--duration=20ms", "--fast", "--trace=-").stdout.split()
    assert [float(row.split(",")[2]) for row in rows[1:21]] == list(range(20))
