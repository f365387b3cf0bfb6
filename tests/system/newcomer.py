"""Follows a page of the manual as its reader would, but with stand-ins for all that is outside."""

import os
import re
import shlex
import subprocess
import time
from pathlib import Path

import manual
from desktop import without_display
from harness import BUILD, ROOT, eventually, free_port, needs, write

HOST = r"\d+\.\d+\.\d+\.\d+|pool\.example\.org"
# What differs from run to run: a rate or a time, and whatever the page leaves out.
VARIES = r"[\d.]+(?= (?:Hz|ms|B/s|s old))|…"


def require_loopback(text):
    assert set(re.findall(HOST, text)) <= {"127.0.0.1"}, text


class Newcomer:
    """Saves each named YAML block, runs each command, and looks for each `text` block after one."""

    def __init__(self, start):
        self.start, self.ports, self.running = start, {}, []
        self.heard, self.last = "", None
        self.variables = ""
        Path("share").symlink_to(ROOT)

    def port(self, host, number):
        """Each port of each computer has its own on loopback."""
        here = not host.startswith("192.168.")
        key = "here" if here else host, int(number)
        while key not in self.ports:
            port = free_port()
            if port not in self.ports.values():
                self.ports[key] = port
        return self.ports[key]

    def bring_home(self, text):
        text = re.sub(rf"({HOST}):(\d+)", lambda m: f"127.0.0.1:{self.port(*m.groups())}", text)
        require_loopback(text)
        return text.replace("/dev/ttyUSB0", "./ttyUSB0").replace("/usr/share/ghostpool", "share")

    def save_files_of(self, page):
        for block in manual.blocks_of(page, "yaml"):
            if name := manual.file_named_by(block):
                write(name, self.bring_home(block))

    def follow(self, page, hands=None):
        """`hands` does what the prose asks for, by a phrase of it."""
        hands = {"Press `q`": self.press_q, **(hands or {})}
        unmet = set(hands) - {"Press `q`"}
        self.save_files_of(page)
        for kind, text in manual.parts_of(page):
            if kind == "sh":
                for command in manual.commands_in(text):
                    self.type(self.bring_home(command))
            elif kind == "text" and self.last:
                self.look_for(self.bring_home(text))
            elif kind == "prose":
                for phrase in re.findall("|".join(hands), " ".join(text.split())):
                    hands[phrase]()
                    unmet.discard(phrase)
        assert not unmet

    def type(self, command):
        self.last = command
        if command.startswith("tools/bootstrap"):  # it installs packages, and CI itself runs it
            return
        if command.startswith("ghostpool view"):
            needs("VIEWER")
            command += " --screenshot window.png"
        if command.startswith("ghostpool bridge"):
            command += " --deadline 5 --pose-timeout 30"  # so that a busy machine changes nothing
        for rig in re.findall(r"--rig (\S+)", command):
            require_loopback(Path(rig).read_text())
        if re.match(r"\w+=\S+$", command):
            self.variables += command + "\n"
        elif re.match("ghostpool (bridge|serve)", command) and "--check" not in command:
            self.running.append(self.start(*shlex.split(command)[1:]))
        else:
            path = f"{BUILD}:{os.environ['PATH']}"
            result = subprocess.run(
                ["sh", "-ec", self.variables + command],
                env=without_display(PATH=path),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=120,
            )
            print(f"$ {command}\n{result.stdout}")
            assert result.returncode == 0, result.stdout
            self.heard += result.stdout
        if command.startswith("cp "):
            copy = Path(command.split()[-1])
            write(copy, self.bring_home(copy.read_text()))

    def press_q(self):
        assert self.running[-1].stop() == 0, self.running[-1].said

    def look_for(self, text):
        lines = [".*".join(map(re.escape, re.split(VARIES, line))) for line in text.splitlines()]

        def is_shown():
            shown = self.heard + "".join(running.said for running in self.running)
            if all(re.search(line, shown) for line in lines):
                return True
            if "socat" in self.last:  # it waits only half a second for an answer
                time.sleep(0.2)
                self.type(self.last)

        print("expected:", text)
        eventually(is_shown)
        self.heard = ""
