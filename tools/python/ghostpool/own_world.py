"""A world with no server, in a process of your own."""

import os
import subprocess
from pathlib import Path

from .errors import Error
from .identity import FilePath, Identity
from .link import Link
from .session import Session
from .world import World

PACKAGE = Path(__file__).resolve().parent


class BadScene(Error):
    """The scene is wrong, or the program that would load it cannot be run."""


class OwnWorld(World):
    def __init__(self, session: Session, process: "subprocess.Popen[bytes]") -> None:
        super().__init__(session)
        self._process = process

    def close(self) -> None:
        try:
            super().close()
        finally:
            _end(self._process)


def open_scene(
    scene: FilePath,
    *,
    step: float = 0.02,
    seed: int | None = None,
    record: FilePath | None = None,
    program: FilePath | None = None,
    timeout: float = 60.0,
) -> World:
    """Starts a paused world that ends when it is closed, or with your program.

    `program` is by default $GHOSTPOOL_PROGRAM, this checkout's, or `ghostpool` on the PATH.
    """
    program = os.fspath(program) if program else os.environ.get("GHOSTPOOL_PROGRAM") or _usual()
    options = {"step": step, "seed": seed, "record": record and os.fspath(record)}
    words = [f"--{name}={value}" for name, value in options.items() if value is not None]
    try:
        process = subprocess.Popen(
            [program, "lend", *words, "--", scene],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
    except OSError as error:
        advice = "put it on the PATH, or set GHOSTPOOL_PROGRAM"
        raise BadScene(f"cannot run {program}: {error.strerror}; {advice}") from error
    try:
        assert process.stdout
        line = process.stdout.readline().decode(errors="replace").strip()
        if not line.startswith("ipc://"):
            raise BadScene(line or "the world ended without a word")
        return OwnWorld(Session(Link(Identity(line, "", "", "")), "own", timeout), process)
    except BaseException:
        _end(process)
        raise


def _usual() -> str:
    if PACKAGE.match("tools/python/ghostpool"):  # an installed copy must not run what lies near it
        if (built := PACKAGE.parents[2] / "build/ghostpool").exists():
            return str(built)
    return "ghostpool"


def _end(process: "subprocess.Popen[bytes]") -> None:
    # A forked child may hold the other end of its input open, so it is told as well.
    process.terminate()
    with process:
        pass
