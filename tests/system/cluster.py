"""Starts nodes, and keeps watch on a world while it moves between them."""

import contextlib
import itertools
import threading
from pathlib import Path

from harness import children_of, eventually, is_alive, run
from universe import Raw, cause


class Repeating(threading.Thread):
    """Calls `step` again and again for as long as its `with` lasts, and passes on its failure."""

    def __init__(self, step, period):
        super().__init__(daemon=True)
        self.step, self.period, self.over, self.failure = step, period, threading.Event(), None

    def run(self):
        try:
            while not self.over.wait(self.period):
                self.step()
        except BaseException as failure:
            self.failure = failure

    def __enter__(self):
        self.start()

    def __exit__(self, *_):
        self.over.set()
        self.join()
        if self.failure:
            raise self.failure


class Census:
    """Asks the kernel, and not the server, how many processes the one world has."""

    def __init__(self, *parents):
        self.parents, self.seen = list(parents), []

    def take(self):
        for parent in self.parents:
            with contextlib.suppress(OSError):
                for child in children_of(parent.pid):
                    words = Path(f"/proc/{child}/cmdline").read_text().split("\0")
                    if words[1:2] == ["host"] and child not in self.seen:
                        self.seen.append(child)
        assert not any(map(is_alive, self.seen[:-1])), "the world runs twice"


def obstacles_of(identity):
    spectator = Raw(identity)
    spectator.send(world="w", subscribe={})
    while not (reply := spectator.receive()).HasField("snapshot"):
        pass
    return {obstacle.name for obstacle in reply.snapshot.obstacles}


class Editor:
    def __init__(self, identity):
        self.raw, self.numbers, self.acknowledged = Raw(identity), itertools.count(), []

    def add_one(self):
        name = f"buoy{next(self.numbers)}"
        definition = f"{{name: {name}, shape: sphere, radius: 0.1, position: [-9, 9, 1]}}"
        reply = self.raw.ask(world="w", edit=dict(action="ADD", definition=definition))
        assert cause(reply) in (None, "FAILED")
        self.acknowledged += [] if cause(reply) else [name]

    def wait_for_more(self):
        count = len(self.acknowledged)
        eventually(lambda: len(self.acknowledged) >= count + 3)


def start_node(server, name, *words, team=None, **how):
    if not Path(f"{name}.key").exists():
        invitation = "--role", "node", "--out", f"{name}.key", *(("--team", team) if team else ())
        run("invite", "--as", server.admin, *invitation)
    return server.start("node", "--as", f"{name}.key", "--state", name, *words, **how)
