"""The man page as man shows it, and completion in real shells."""

import os
import pty
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from commands import commands
from harness import BUILD, Cable, run, write

SHARE = BUILD / "share"


def test_the_page_has_every_command_with_its_options():
    environment = {**os.environ, "MANWIDTH": "80", "LC_ALL": "C.UTF-8"}
    command = ["man", "--warnings=w", "-l", SHARE / "ghostpool.1"]
    shown = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=60)
    assert (shown.returncode, shown.stderr) == (0, "")
    assert run("--version").stdout.split()[1] in shown.stdout.splitlines()[-1]
    section = shown.stdout.split("\nCOMMANDS\n")[1].split("\nLINKS\n")[0]
    entries = re.split(r"^ {7}ghostpool ", section, flags=re.MULTILINE)[1:]
    assert len(entries) == len(commands()) > 40
    for entry, (name, options) in zip(entries, commands().items()):
        assert entry.startswith(name)
        assert dict(re.findall(r"^ {11}(--[\w-]+) ?(\S*)$", entry, re.MULTILINE)) == options


QUOTED = shlex.quote(str(SHARE))
SHELLS = {
    "bash": (["bash", "--norc", "--noprofile"], f"source {QUOTED}/ghostpool.bash"),
    "zsh": (["zsh", "-f"], f"fpath=({QUOTED} $fpath); bindkey -e; autoload compinit; compinit -uD"),
}
# What is typed before Tab, and what the last word then is.
COMPLETIONS = {
    "bri": "bridge",
    "wor": "world",
    "world cr": "create",
    "help recordings g": "get",
    "--v": "--version",
    "bridge --pose": "--pose-timeout",
    "bridge --fusion o": "open",
    "bridge --fusion=v": "--fusion=virtual",
    "bridge --link udpin:127.0.0.1:9 --quiet tan": "tank one.yaml",
    "bridge --link serial:./tty": "serial:./ttyFAKE",
    "bridge --rig=tan": "--rig=tank one.yaml",
    "check under": "under-ice",
    "world create w wind": "wind-farm",
    "serve --state t": "tub/",
    "bridge --guard tan": "tan",
    "view --farew": "--farew",
    "len": "len",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_choices_and_files(shell):
    Path("tub").mkdir()
    write("tank one.yaml", ""), write("ttyFAKE", "")
    words, setup = SHELLS[shell]
    path = f"{BUILD}:{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "TERM": "dumb", "HOME": ".", "PS1": "prompt:"}
    process, terminal = pty.fork()
    if process == 0:
        os.execvpe(words[0], words, environment)
    cable = Cable(terminal)
    try:
        cable.until(b"prompt:")
        cable.send(setup + '; last() { printf "<%s>%s\\n" "${@: -1}" done; }; echo set"up"\n')
        cable.until(b"setup")
        found = {}
        for typed in COMPLETIONS:
            cable.until(b"prompt:")
            cable.send(f"ghostpool {typed}\t\x01last \n")
            found[typed] = cable.until(b">done").decode().rsplit("<", 1)[1].rstrip("/")
        assert found == {typed: word.rstrip("/") for typed, word in COMPLETIONS.items()}
    finally:
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
        cable.close()


@pytest.mark.parametrize(
    "line",
    [
        "bridge demo --protocol",
        "bridge demo --fusion",
        "demo --localize",
        "sonar demo --out=a.png --show",
    ],
)
def test_the_choices_in_the_help_are_those_that_a_command_takes(line):
    *words, option = line.split()
    taken = run(*words, option, "?" * 9, status=2).stderr.split("use one of: ")[1]
    assert set(commands()[words[0]][option].split("|")) == set(taken.strip().split(", "))
