"""Makes recordings with a real bridge, and reads them with other people's code."""

import base64
import fcntl
import json
import pty
import struct
import subprocess
import termios
from pathlib import Path

from harness import PATIENCE, ROOT, Cable, run, table

# The robot swims along x, 1 m to the side of a ball's centre, and looks ahead and to starboard.
COURSE = """
format: 1
name: course
pool: {size: [20, 10, 3]}
obstacles:
  - {name: ball, shape: sphere, radius: 0.5, position: [3, 1, 1]}
  - {name: wall, shape: box, size: [1, 8, 3], position: [8.5, 0, 1.5]}
robots:
  - name: tb
    radius: 0.25
    sensors:
      - {name: fore, max: 20}
      - {name: side, position: [0, 0.1, 0], rpy: [0, 0, 90], max: 20}
"""
CHECKS = """
checks:
  no_collision: true
  clearance: 0.2
  reach:
    - {name: gate, position: [2, 0, 1], size: [0.02, 1, 1]}
    - {name: goal, position: [5, 0, 1], radius: 0.5}
  within: 10
"""


def lines_along_x(count=61, y=0):
    """At 0.5 m/s from the origin. The real ranges are the pool's."""
    return [f"{i / 5},{i / 10},{y},1,0,0,0,{10 - i / 10:.1f},{4.9 - y}" for i in range(count)]


def swim(bridge, scene, lines, *words, path="run.mcap", status=0):
    """Records the lines, and gives the replies that the robot got."""
    running, cable = bridge(scene, "--record", path, *words)
    replies = [cable.ask(line) for line in lines]
    assert running.stop() == status, running.said
    cable.close()
    return replies


def read_mcap(path):
    command = ["node", ROOT / "tests/readers/read_mcap.js", path]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def values(mcap, topic):
    return [message["value"] for message in mcap["messages"] if message["topic"] == topic]


def attachments(mcap):
    return {each["name"]: base64.b64decode(each["data"]) for each in mcap["attachments"]}


def chunks_of(path):
    """The start and the end of each whole chunk, found as the MCAP specification says."""
    data, at, found = Path(path).read_bytes(), 8, []
    while at + 9 <= len(data):
        opcode, length = struct.unpack_from("<BQ", data, at)
        if opcode == 6 and at + 9 + length <= len(data):
            found.append((at, at + 9 + length))
        at += 9 + length
    return found


def fused_as_replies(*words, status=0):
    """What `fuse` prints, in the form of a bridge's replies."""
    replies = []
    for row in table(run("fuse", *words, status=status).stdout):
        names = [name for name in row if f"{name}_source" in row]
        letters = "".join(row[f"{name}_source"][0] for name in names)
        replies.append(",".join([row["t"], *(row[name] for name in names), letters]))
    return replies


def verdict(*words, status):
    return json.loads(run(*words, "--json", status=status).stdout)


def with_keyboard(start, *words):
    """Starts a command on a terminal, and gives it and that terminal's far end."""
    screen, inner = pty.openpty()
    running = start(
        *words,
        stdin=inner,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
    )
    keyboard = Cable(screen)
    keyboard.slave = inner
    return running, keyboard
