"""The 1995 trial."""

import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from harness import ROOT, run

SVG = "{http://www.w3.org/2000/svg}"


def drawn_track():
    """The track in metres, read back from the picture by the numbers on its axes."""
    picture = ElementTree.parse("ghostpool-demo.svg").getroot()
    labels = {}
    for text in picture.iter(SVG + "text"):
        labels.setdefault((text.text, text.get("text-anchor")), text)
    left, right = (float(labels[n, "middle"].get("x")) for n in ("-5", "5"))
    middle = float(labels["0", "end"].get("y")) - 4
    paths = [p.get("d") for p in picture.find(SVG + "svg").iter(SVG + "path")]
    points = np.array(
        re.findall(r"[ML]([\d.]+) ([\d.]+)", next(p for p in paths if "L" in p)), float
    )
    return (points - [(left + right) / 2, middle]) * 10 / (right - left)


def outlines():
    pattern = r"radii: \[(.*?), (.*?)\].*position: \[(.*?), (.*?),.*rpy: \[0, 0, (.*?)\]"
    found = np.array(re.findall(pattern, (ROOT / "scenes/demo.yaml").read_text()), float)
    assert len(found) == 4
    turn = np.linspace(0, 2 * np.pi, 720)
    rims = [
        x + 1j * y + (a * np.cos(turn) + 1j * b * np.sin(turn)) * np.exp(1j * np.radians(yaw))
        for a, b, x, y, yaw in found
    ]
    return np.concatenate(rims)


def clearance(track):
    return np.abs((track[:, 0] + 1j * track[:, 1])[:, None] - outlines()).min() - 0.4


@pytest.mark.parametrize("seed", range(1, 21))
def test_the_stand_in_crosses_the_pool_without_touching_anything(seed):
    verdict = run("demo", "--headless", "--fast", "--seed", seed).stdout
    track = drawn_track()
    assert verdict.startswith("PASS") and track[0, 0] < -4 and track[-1, 0] > 4
    assert np.abs(track[:, 1]).max() < 2.5 - 0.4
    assert 0 < clearance(track) == pytest.approx(float(verdict.split()[-2]), abs=0.015)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_with_fusion_off_it_hits_an_obstacle(seed):
    result = run("demo", "--headless", "--fast", "--no-fusion", "--seed", seed, status=1)
    assert "hit an obstacle" in result.stdout and clearance(drawn_track()) < 0


def test_a_seed_gives_the_same_bytes_and_another_does_not():
    for name, seed in [("a", 5), ("b", 5), ("c", 6)]:
        run("demo", "--headless", "--fast", "--seed", seed, "--svg", name)
    assert Path("a").read_bytes() == Path("b").read_bytes() != Path("c").read_bytes()


def test_an_interrupted_run_still_gives_its_picture(start):
    demo = start("demo", "--headless")
    demo.wait_for("opened it")
    assert demo.stop() == 1 and "far end" in demo.process.stdout.read()
    ElementTree.parse("ghostpool-demo.svg")
