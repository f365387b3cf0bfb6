"""Runs the real program, and talks to it as a robot would."""

import csv
import io
import os
import select
import signal
import socket
import subprocess
import threading
import time
import tty
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GHOSTPOOL_BUILD", ROOT / "build"))
PROGRAM = BUILD / "ghostpool"
PATIENCE = 20  # seconds; only a failing test waits this long

BALL_SCENE = """
format: 1
obstacles: [{name: ball, shape: sphere, radius: 0.5, position: [3, 0, 1]}]
robots: [{name: tb, radius: 0.4, sensors: [{name: fore, type: range, max: 20}]}]
"""


def shared(name):
    """A file of the reference data, which is kept beside the checkout."""
    path = Path(os.environ.get("GHOSTPOOL_DATA", ROOT.parent / "shared" / "data")) / name
    if not path.exists():
        (pytest.fail if os.environ.get("GHOSTPOOL_NEED_DATA") else pytest.skip)(f"no {path}")
    return path


def needs(part):
    """Skips only if VIEWER or VIDEO was left out on purpose."""
    if os.environ.get(part) == "no":
        pytest.skip(f"built with {part}=no")


def write(path, text):
    Path(path).write_text(text, encoding="utf-8")
    return str(path)


def run(*words, status=0, **options):
    command = [PROGRAM, *map(str, words)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert result.returncode == status, result.stderr
    return result


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def fuse(scene, log, *words):
    return table(run("fuse", write("scene.yaml", scene), write("log.csv", log), *words).stdout)


def eventually(condition, patience=PATIENCE):
    limit = time.monotonic() + patience
    while not (value := condition()):
        assert time.monotonic() < limit, "it never happened"
        time.sleep(0.01)
    return value


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(socket.AF_INET, kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def children_of(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except OSError:
        return False


def times_woken(pid):
    """How often the main thread has slept or been made to; with its ticks, a sign of spinning."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    ticks = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return sum(int(line.split()[1]) for line in lines if "ctxt_sw" in line), sum(map(int, ticks))


class Running:
    """A command that keeps running. Its standard error is gathered in `said`."""

    def __init__(self, *words, **options):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **options}
        command = [PROGRAM, *map(str, words)]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)
        self.pid = self.process.pid
        self.said = ""
        self.reader = threading.Thread(target=self._gather, daemon=True)
        self.reader.start()

    def _gather(self):
        for line in self.process.stderr:
            self.said += line

    def wait_for(self, text, count=1):
        eventually(lambda: ("\n" + self.said).count(text) >= count or not self.reader.is_alive())
        assert ("\n" + self.said).count(text) >= count, self.said

    def stop(self, how=signal.SIGTERM):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(how)
        return self.wait()

    def wait(self):
        status = self.process.wait(PATIENCE)
        self.reader.join(PATIENCE)
        return status


class Cable:
    """One end of a stream: a pty or a socket."""

    def __init__(self, source):
        self.source = source
        self.descriptor = source if isinstance(source, int) else source.fileno()
        self.buffer = b""

    @classmethod
    def to_pty(cls, path):
        descriptor = os.open(path, os.O_RDWR | os.O_NOCTTY)
        tty.setraw(descriptor)
        return cls(descriptor)

    @classmethod
    def as_device(cls, path):
        """Makes a pty that shows at `path`, as a serial port would."""
        master, slave = os.openpty()
        tty.setraw(slave)
        Path(path).unlink(missing_ok=True)
        os.symlink(os.ttyname(slave), path)
        cable = cls(master)
        cable.slave = slave
        return cable

    def close(self):
        os.close(self.source) if isinstance(self.source, int) else self.source.close()
        if hasattr(self, "slave"):
            os.close(self.slave)

    def send(self, data):
        data = data.encode() if isinstance(data, str) else data
        while data:
            data = data[os.write(self.descriptor, data) :]

    def fill(self, patience=PATIENCE):
        if not select.select([self.descriptor], [], [], patience)[0]:
            return False
        got = os.read(self.descriptor, 65536)
        self.buffer += got
        return bool(got)

    def until(self, end):
        while end not in self.buffer:
            assert self.fill(), f"no answer; so far {self.buffer!r}"
        found, self.buffer = self.buffer.split(end, 1)
        return found

    def take(self, size):
        while len(self.buffer) < size:
            assert self.fill(), f"{len(self.buffer)} bytes of {size}"
        found, self.buffer = self.buffer[:size], self.buffer[size:]
        return found

    def line(self):
        return self.until(b"\n").decode()

    def ask(self, line):
        self.send(line + "\n")
        return self.line()
