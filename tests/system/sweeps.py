"""What the tests of sweeps share, here and on Slurm."""

from pathlib import Path

from harness import table

# A ball of 0.5 m goes along x at a steady speed, past a rock of 1 m, to a zone that starts at 9 m.
PASSING = """format: 1
obstacles:
  - {name: rock, shape: sphere, radius: 1, position: [5, 3, 5]}
robots:
  - {name: auv, model: kinematic, radius: 0.5, position: [0, 0, 5], speed: 1,
     waypoints: [[12, 0, 5]]}
checks:
  clearance: 1
  reach: [{name: goal, position: [10, 0, 5], size: [2, 2, 2]}]
"""

# With a count of 5000 and this duration, a run takes minutes.
CROWD = """format: 1
robots:
  - {name: auv, model: kinematic, position: [0, 0, 5]}
  - {name: crowd, model: kinematic, position: [500, 0, 5], count: 1, spacing: 3}
checks: {no_collision: true}
"""
LONG = ("--duration", 400000, "--step", 10)

EVIL = "=1+$(touch hit)`touch hit`;'\"<img src=x>%j"


def quoted(text):
    """As a value of YAML."""
    return "'" + text.replace("'", "''") + "'"


def results(folder="sweep"):
    return table(Path(folder, "results.csv").read_text())


def column(name, folder="sweep"):
    return [row[name] for row in results(folder)]


def stored(folder="sweep"):
    """Each result's file, which is a new one if its run was made again."""
    return {path.name: path.stat().st_ino for path in Path(folder, "runs").glob("*.json")}
