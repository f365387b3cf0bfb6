"""`ghostpool sweep` on this machine's cores, and the settings that it gives to `run`."""

import json
import os
import re
import signal
import subprocess
import xml.etree.ElementTree as xml
from html import unescape
from pathlib import Path

import pytest
from harness import BUILD, children_of, eventually, is_alive, run, write
from sweeps import CROWD, EVIL, LONG, PASSING, column, quoted, results, stored

TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"
COUNTS = "robots.crowd.count="


def sweep(*words, scene=PASSING, **options):
    file = write("scene.yaml", scene) if scene else "scene.yaml"
    return run("sweep", file, "--duration", 20, *words, **options)


def page():
    return Path("sweep/results.html").read_text()


def pictures():
    return [xml.fromstring(svg) for svg in re.findall("<svg.*?</svg>", page(), re.DOTALL)]


def labels(picture):
    return [element.text for element in picture if element.tag.endswith("text")]


def crowded_run(sweeper):
    def find():
        for child in children_of(sweeper.pid):
            try:
                if b"count=5000" in Path(f"/proc/{child}/cmdline").read_bytes():
                    return child
            except OSError:
                pass

    return eventually(find)


def test_the_table_and_the_page_hold_what_geometry_says():
    words = "obstacles.rock.position.y=2..3:0.4", "robots.auv.speed=0.25,1,2"
    done = sweep(*words, "--seeds", 2, status=1)
    assert done.stdout == "4 pass, 14 fail\nsweep/results.csv\nsweep/results.html\n"
    cases = [(y, v, seed) for y in (2, 2.4, 2.8) for v in (0.25, 1, 2) for seed in (1, 2)]
    for row, (y, speed, seed) in zip(results(), cases, strict=True):
        assert [float(cell) for cell in list(row.values())[1:4]] == [y, speed, seed]
        assert float(row["least_clearance"]) == pytest.approx(y - 1.5, abs=0.01)
        missed = ["clearance"] * (y < 2.5) + ["reach"] * (speed < 1)
        assert (row["verdict"], row["missed"].split()) == ("fail" if missed else "pass", missed)
        arrival = pytest.approx(9 / speed, abs=0.1)
        assert row["time_to_goal"] == "" if speed < 1 else float(row["time_to_goal"]) == arrival

    pairs, verdicts = pictures()[:2]
    assert [text for text in labels(pairs) if "/" in text] == ["0/2"] * 5 + [
        "2/2",
        "0/2",
        "0/2",
        "2/2",
    ]
    bars = [e for e in verdicts if e.get("fill") in ("#0072b2", "#d55e00")]
    edges = [list(map(float, re.findall(r"[\d.]+", bar.get("d")))) for bar in bars]
    shares = [(edge[1] - edge[3]) / (edges[0][1] - edges[0][3]) for edge in edges]
    assert shares == pytest.approx([1, 1, 2 / 3, 1 / 3], abs=0.01)
    assert "4 of 18 passed" in page() and page().count("<code>") == 14


def test_seeds_reach_the_runs_and_their_order_changes_nothing():
    for jobs in 1, 4:
        words = "checks={no_collision: true}", "--seeds", "5,7..9", "--jobs", jobs
        run("sweep", "narrows", *words, "--duration", 15, "--out", jobs)
    for name in "results.csv", "results.html":
        assert Path("1", name).read_bytes() == Path("4", name).read_bytes()
    clearances = column("least_clearance", "1")
    assert column("seed", "1") == list("5789") and len(set(clearances)) == 4
    alone = run("run", "narrows", "--fast", "--json", "--duration", 15, "--seed", 8, status=1)
    assert json.loads(alone.stdout)["least_clearance"] == float(clearances[2])


def test_a_sweep_that_grows_keeps_its_runs_and_makes_a_damaged_one_again():
    sweep("robots.auv.speed=1", "--seeds", 3)
    before = stored()
    Path("sweep/runs", before.popitem()[0]).write_text('{"format": 1, "verd')
    said = sweep("robots.auv.speed=2,1", "--seeds", 4, scene="# A remark.\n" + PASSING).stderr
    assert "6 to run" in said and before.items() <= stored().items()
    assert column("verdict") == ["pass"] * 8


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_it_goes_on_after_it_is_ended(start, how):
    words = "sweep", write("scene.yaml", CROWD), *LONG, "--jobs", 1
    sweeper = start(*words, COUNTS + "1,5000,2")
    child = crowded_run(sweeper)
    assert "another sweep is using" in run(*words, status=2).stderr
    if how == signal.SIGINT:
        sweeper.wait_for("1 of 3 runs: 1 pass, 2 not run; about")
        assert sweeper.stop(how) == 3 and column("verdict") == ["pass", "not run", "not run"]
    sweeper.stop(how)
    eventually(lambda: not is_alive(child))
    before = stored()
    assert "1 done before" in run(*words, COUNTS + "1,2").stderr
    assert column("verdict") == ["pass"] * 2 and before.items() < stored().items()


def test_runs_that_are_refused_killed_or_cut_short_stop_no_other(start):
    words = COUNTS + "-1,5000,50001,1", *LONG, "--jobs", 1
    sweeper = start("sweep", write("scene.yaml", CROWD), *words)
    os.kill(first := crowded_run(sweeper), signal.SIGKILL)
    eventually(lambda: not Path(f"/proc/{first}").exists())
    second = crowded_run(sweeper)
    eventually(
        lambda: re.search(r"SigBlk:\s*0*[1-9a-f]", Path(f"/proc/{second}/status").read_text())
    )
    os.kill(second, signal.SIGTERM)
    assert sweeper.wait() == 3 and "run 2 (robots.crowd.count=5000 seed=0) gave no" in sweeper.said
    assert column("verdict") == ["error"] * 3 + ["pass"]
    notes = column("note")
    assert notes[0].startswith("scene.yaml:4:") and "count" in notes[0]
    assert "signal 9" in notes[1] and "stopped early" in notes[2]


def test_a_run_that_hangs_is_killed_and_tried_again_next_time():
    words = "sweep", write("scene.yaml", CROWD), *LONG, "--jobs", 1
    run(*words, COUNTS + "1")
    run(*words, COUNTS + "5000,1,5001", "--timeout", 0.2, status=3)
    assert column("verdict") == ["error", "pass", "error"] and "after 0.2 s" in column("note")[2]
    assert "1 to run" in run(*words, COUNTS + "5000,1", "--timeout", 0.1, status=3).stderr
    assert "after 0.1 s" in column("note")[0]


def test_results_of_other_inputs_are_not_mixed():
    scene = PASSING.replace("shape: sphere, radius: 1", "shape: mesh, file: a.obj")
    files = "obstacles.rock.file=a.obj,b.obj"
    write("a.obj", TETRAHEDRON), write("b.obj", TETRAHEDRON)
    sweep(files, scene=scene)
    before = stored()
    for changed, words, text in [
        ("the scene", (), scene.replace("speed: 1", "speed: 2")),
        ("--duration", ("--duration", 21), scene),
        ("--step", ("--step", 0.1), scene),
    ]:
        assert f"{changed} has changed" in sweep(files, *words, scene=text, status=2).stderr
    write("b.obj", TETRAHEDRON.replace("v 0 1 0", "v 0 -1.5 0"))
    assert "b.obj has changed" in sweep(files, scene=scene, status=2).stderr
    assert stored() == before
    sweep(files, "--overwrite", scene=scene)
    assert len(stored()) == 2 and not stored().keys() & before.keys()
    # A mesh's y points left, towards the track.
    assert [float(c) for c in column("least_clearance")] == pytest.approx([1.5, 2.5], abs=0.01)


def test_a_scene_that_is_edited_meanwhile_stops_the_sweep(start):
    sweeper = start("sweep", write("scene.yaml", CROWD), COUNTS + "1,5000,2", *LONG, "--jobs", 1)
    child = crowded_run(sweeper)
    write("scene.yaml", CROWD.replace("500,", "5000,"))
    os.kill(child, signal.SIGKILL)
    assert sweeper.wait() == 2 and "the scene was changed during the sweep" in sweeper.said
    assert column("verdict") == ["pass", "not run", "not run"]


def test_users_text_stays_text():
    scene = PASSING.replace("name: goal", f"name: {quoted(EVIL)}") + f"name: {quoted(EVIL)}\n"
    sweep(f"robots.0.name={quoted(EVIL)},plain", "checks.clearance=2", scene=scene, status=1)
    row = results()[0]
    assert row["robots.0.name"] == row["robot"] == "'" + EVIL and row[f"time_to_{EVIL}"]
    assert "<img" not in page() and any(t.startswith("=1+$(") for t in labels(pictures()[0]))
    command = unescape(re.search("<code>(.*?)</code>", page())[1])
    path = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
    again = subprocess.run(command, shell=True, capture_output=True, env=path, timeout=60)
    assert json.loads(again.stdout)["track"] == EVIL and not Path("hit").exists()


def test_a_recording_of_a_run_with_settings_holds_them():
    words = "obstacles.rock.position.y=2", "--fast", "--duration", 20, "--record", "run.mcap"
    run("run", write("scene.yaml", PASSING), *words, status=1)
    verdict = json.loads(run("report", "run.mcap", "--json", status=1).stdout)
    assert verdict["least_clearance"] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    "words, complaint",
    [
        (["robots.avu.speed=1,2"], "scene.yaml:5:3: 'robots' has no item 'avu'"),
        (["robots.auv.sped=1,2"], "did you mean 'speed'"),
        (["robots.auv.speed"], "is not PATH=VALUES"),
        (["robots.auv.speed=0.1..0.5"], "needs a step"),
        (["robots.auv.speed=1..1000", "--seeds", 1000], "1000000 runs; the limit"),
        (["checks={}"], "has no 'checks'"),
        (["--seeds", "1.5"], "give whole numbers"),
        (["--robot", "nobody"], "nobody"),
        (["--out", "."], "holds files and no sweep"),
        (["--sbatch", "--time=1"], "with --slurm"),
    ],
)
def test_mistakes_are_told_before_anything_runs(words, complaint):
    assert complaint in sweep(*words, status=2).stderr
    assert os.listdir() == ["scene.yaml"]


def test_without_slurm_it_says_so():
    said = sweep("--slurm", status=3, env={**os.environ, "PATH": os.getcwd()}).stderr
    assert "cannot run scontrol" in said
