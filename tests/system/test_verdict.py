"""A scene's checks, in the three commands that judge, and the report's page in a browser."""

import base64
import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import PATIENCE, run, write
from recordings import CHECKS, COURSE, lines_along_x, swim, verdict

HEADER = "t,x,y,z,roll,pitch,yaw,fore,side\n"


def judge(checks, lines, status, scene=COURSE):
    log = write("log.csv", HEADER + "\n".join(lines))
    return verdict("fuse", write("s.yaml", scene + checks), log, status=status)


def missed(judged):
    return [check["check"] for check in judged["checks"] if not check["passed"]]


def test_bridge_fuse_and_report_agree_with_the_geometry(bridge):
    running, cable = bridge(COURSE + CHECKS, "--record", "run.mcap", "--json")
    for line in lines_along_x():
        cable.ask(line)
    assert running.stop() == 0
    live = json.loads(running.process.stdout.read())
    assert (live["format"], live["verdict"]) == (1, "pass")
    assert live["least_clearance"] == pytest.approx(1 - 0.5 - 0.25)
    assert [zone["reached"] for zone in live["zones"]] == pytest.approx([1.99 / 0.5, 4.5 / 0.5])
    assert verdict("report", "run.mcap", status=0) == live
    assert verdict("fuse", "scene.yaml", "run.mcap", status=0) == live | {"track": "open loop"}
    stricter = write("stricter.yaml", "format: 1\nchecks: {within: 11}")
    assert missed(verdict("report", "run.mcap", "--checks", stricter, status=1)) == ["within"]


def test_a_bridge_that_fails_says_so_in_its_status(bridge):
    swim(bridge, COURSE + CHECKS, lines_along_x(y=0.4), status=1)
    judged = verdict("report", "run.mcap", status=1)
    assert (judged["verdict"], judged["collisions"]) == ("fail", 1)
    assert missed(judged)[:2] == ["no_collision", "clearance"]


@pytest.mark.parametrize(
    "change, to, check",
    [
        ("clearance: 0.2", "clearance: 0.26", ["clearance"]),
        ("within: 10", "within: 8.9", ["within"]),
        ("[5, 0, 1], radius", "[1, 0, 1], radius", ["reach", "within"]),  # out of order
        ("[5, 0, 1], radius", "[5, 0.4, 1.4], radius", ["reach", "within"]),  # inside its box only
        ("[2, 0, 1], size", "[2, 0, 1.6], size", ["reach", "within"]),
    ],
)
def test_each_check_can_fail(change, to, check):
    judged = judge(CHECKS.replace(change, to), lines_along_x(), 1)
    assert (judged["verdict"], missed(judged)) == ("fail", check)


def test_a_zone_between_two_poses_counts_and_is_in_the_scenes_frame():
    scene = COURSE.split("obstacles")[0] + "frame: enu\nrobots" + COURSE.split("robots")[1]
    checks = "checks: {reach: [{position: [2, 0, -1], size: [0.2, 3, 1]}]}"
    judged = judge(checks, ["0,0,1,-1,0,0,0,9,9", "0.8,4,1,-1,0,0,0,9,9"], 0, scene)
    assert judged["zones"] == [{"name": "zone-1", "reached": pytest.approx(0.8 * 1.9 / 4)}]


def test_over_one_percent_unfused_is_never_a_pass(bridge):
    def with_stale(count):
        return ["0,,,,,,,9,9"] * count + lines_along_x(1) * (200 - count)

    assert judge("checks: {no_collision: true}", with_stale(2), 0)["verdict"] == "pass"
    assert judge("checks: {no_collision: true}", with_stale(3), 1)["verdict"] == "inconclusive"
    assert judge("checks: {stale: 0.5}", with_stale(3), 1)["verdict"] == "inconclusive"
    assert judge("checks: {stale: 0.005}", with_stale(2), 1)["verdict"] == "fail"
    assert judge("checks: {no_collision: true}", [], 1)["verdict"] == "inconclusive"
    running, cable = bridge(COURSE + CHECKS)
    os.kill(running.pid, signal.SIGUSR1)
    running.wait_for("fusion is OFF")
    for line in lines_along_x():
        cable.ask(line)
    assert running.stop() == 1 and "inconclusive; 100.0 % of the readings" in running.said


def test_a_part_of_a_run_can_be_judged(bridge):
    """It waits 10 s for a pose, swims the course in 12 s, and is then lifted out through a wall."""
    waiting = [f"{i - 10},,,,,,,10,4.9" for i in range(10)]
    swim(bridge, COURSE + CHECKS, waiting + lines_along_x() + ["13,8.5,0,1,0,0,0,1,4.9"], status=1)
    assert verdict("report", "run.mcap", status=1)["verdict"] == "inconclusive"
    assert verdict("report", "run.mcap", "--from", 10, status=1)["collisions"] == 1
    judged = verdict("report", "run.mcap", "--from", 10, "--to", 22.5, "--out", "p.html", status=0)
    assert (judged["verdict"], judged["readings"], judged["duration"]) == ("pass", 122, 12)
    assert "from 10 to 22.5 s" in Path("p.html").read_text()
    assert "never had a pose" in verdict("report", "run.mcap", "--from", 99, status=1)["doubt"]


def test_no_checks_no_verdict_and_bad_checks_are_placed():
    assert judge("", lines_along_x(y=1), 0)["verdict"] is None
    for checks, advice in [
        ("{no_colision: true}", "did you mean 'no_collision'"),
        ("{stale: 5}", "stale"),
        ("{reach: [{position: [0, 0, 0]}]}", "either 'radius' or 'size'"),
    ]:
        said = run("check", write("s.yaml", f"format: 1\nchecks: {checks}"), status=2).stderr
        assert said.startswith("s.yaml:2:") and advice in said


def truth(y=0, times=range(-10, 130), clock=0):
    rows = "".join(f"{i / 10 + clock},{i / 20},{y},1\n" for i in times)
    return write("truth.csv", "t,x,y,z\n" + rows)


def test_the_truth_is_judged_in_place_of_the_ghost(bridge):
    swim(bridge, COURSE + CHECKS, lines_along_x())

    def judged(path, status, *words):
        return verdict("report", "run.mcap", "--truth", path, *words, status=status)

    close = judged(truth(0.1), 1)
    assert (close["track"], missed(close)) == ("truth", ["clearance"])
    assert close["least_clearance"] == pytest.approx(0.15)
    assert judged(truth(-0.1, clock=500), 0, "--truth-offset", -500)["verdict"] == "pass"
    assert judged(truth(times=range(0, 121, 10)), 0)["verdict"] == "pass"  # just what it takes
    for times in range(100), range(20, 130), [*range(50), *range(70, 130)]:
        assert judged(truth(times=times), 1)["verdict"] == "inconclusive"
    said = run("report", "run.mcap", "--truth", truth(times=[0, 2, 1]), status=2).stderr
    assert said.startswith("truth.csv:4:1: the time goes back")


# Runs beside the page, and leaves what the browser made of it in its own body.
INSPECTOR = """<iframe src="report.html" width=1000 height=800></iframe><script>
onload = () => {
  const page = frames[0].document, all = (what) => [...page.querySelectorAll(what)];
  const box = (part) => part.getBBox();
  document.body.textContent = btoa(JSON.stringify({
    title: page.title, verdict: page.querySelector("#verdict b").innerText,
    headings: all("h2").map((h) => h.innerText), labels: all("text").map((t) => t.textContent),
    events: page.querySelector("#events").innerText, facts: page.querySelector("#facts").innerText,
    active: all("script, img, iframe, a, link, [src], [href], [onload], [onerror]").length,
    fetched: frames[0].performance.getEntriesByType("resource").length,
    pictures: all("body > svg").map((svg) => svg.getBoundingClientRect().height),
    track: box(page.querySelector(".track")).width, ball: box(page.querySelector("circle")).width,
  }));
};</script>"""


def in_browser():
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync allow-file-access-from-files dump-dom"
    flags += " no-sandbox" * (os.geteuid() == 0) + " host-resolver-rules=MAP_*_~NOTFOUND"
    words = ["--" + flag.replace("_", " ") for flag in flags.split()]
    page = Path(write("inspector.html", INSPECTOR)).resolve().as_uri()
    command = [shutil.which("chromium") or "chromium", *words, "--user-data-dir=profile", page]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=3 * PATIENCE).stdout
    return json.loads(base64.b64decode(re.search("<body>(.*)</body>", shown, re.DOTALL)[1]))


def test_the_page_in_chromium(bridge):
    evil = "</text></svg></title><img src=x onerror=alert(1)><script>alert('&amp;')</script>"
    scene = COURSE + CHECKS
    for name in "course", "ball", "tb", "side", "goal":
        scene = scene.replace(f"name: {name}", f'name: "{name}{evil}"')
    swim(bridge, scene, lines_along_x(y=0.4), status=1)
    run("report", "run.mcap", "--out", "report.html", "--truth", truth(0.3), status=1)
    page = in_browser()
    assert (page["title"], page["verdict"]) == (f"tb{evil} in course{evil}", "FAIL")
    assert (page["active"], page["fetched"]) == (0, 0)
    assert {f"ball{evil}", f"side{evil}", f"goal{evil}", "fore"} <= set(page["labels"])
    assert f"collision with ball{evil}" in page["events"] and "0.100 m RMS" in page["facts"]
    wanted = ["Track", "Depth", "Real and synthetic ranges", "Clearance", "Latency"]
    assert page["headings"][:5] == wanted and min(page["pictures"]) > 100
    assert page["track"] / page["ball"] == pytest.approx(6 / 1, rel=0.02)
