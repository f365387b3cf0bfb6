"""A network that can be cut, and a count of a world's processes, for nodes and managers."""

import contextlib
import itertools
import socket
import threading
from pathlib import Path

from harness import children_of, eventually, is_alive, run
from universe import Raw, cause


class Wire:
    """A TCP relay. While it is cut, nothing passes and nothing closes, as when a router fails."""

    def __init__(self, server):
        self.far = "127.0.0.1", int(server.rsplit(":", 1)[1])
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"tcp://127.0.0.1:{self.listener.getsockname()[1]}"
        self.up, self.down = threading.Event(), threading.Event()
        self.mend()
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self, only_up=False):
        """`up` is towards the server."""
        self.up.clear()
        if not only_up:
            self.down.clear()

    def mend(self):
        self.up.set()
        self.down.set()

    def _accept(self):
        while True:
            near = self.listener.accept()[0]
            with contextlib.suppress(OSError):
                far = socket.create_connection(self.far)
                for ends in (near, far, self.up), (far, near, self.down):
                    ends[1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    @staticmethod
    def _carry(source, sink, passable):
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                passable.wait()
                sink.sendall(data)
        passable.wait()
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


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
