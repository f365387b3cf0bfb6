"""Those who come and go during a soak. Every other time, each goes without a word, or is killed."""

import contextlib
import os
import signal
from pathlib import Path

from harness import Cable, Running, eventually
from universe import BALL_WORLD, Raw, cause
from web import Stream, events_path, token_of

FAR_AWAY = dict(pose=dict(y=40, z=1), beams=[{}])


def granted(reply):
    assert not cause(reply), reply.refusal.text
    return reply


@contextlib.contextmanager
def visit(identity, world, politely):
    raw = Raw(identity)
    with raw.socket:
        yield raw
        if politely:
            raw.ask(world=world, leave={})


def fetch(site, path, token):
    """The page has a low priority, and on a busy machine may think the server lost."""
    return eventually(lambda: (response := site.open(path, token)).status != 503 and response)


def watch(site, world, identity):
    return Stream(fetch(site, events_path(world), token_of(identity)))


class Visitors:
    """The team blue has the world `steady`, on the server. Red has `shaken`, on its own node."""

    def __init__(self, server, site):
        self.server, self.site = server, site
        # Seconds between the visits of each kind. A visit is told how many there have been.
        self.periods = {
            self.agent: 0.2,
            self.spectator: 0.5,
            self.edit: 0.5,
            self.browser: 1,
            self.bridge: 4,
            self.world: 4,
            self.crash: 20,
        }

    def agent(self, count):
        with visit("blue.key", "steady", count % 2) as agent:
            granted(agent.ask(world="steady", join=dict(robot="b", token=count + 1)))
            for _ in range(3):
                granted(agent.ask(world="steady", sense=FAR_AWAY))

    def spectator(self, count):
        with visit("guest.key", "steady", count % 2) as spectator:
            granted(spectator.ask(world="steady", subscribe=dict(period=0.02, detail=count % 3)))
            while not spectator.receive().HasField("snapshot"):
                pass

    def edit(self, count):
        name = f"buoy{count // 3}"
        buoy = f"{{name: {name}, shape: sphere, radius: 0.5, position: [-9, -9, 1]}}"
        edit = [
            dict(action="ADD", definition=buoy),
            dict(action="MOVE", name=name, pose=dict(x=-20, qw=1)),
            dict(action="REMOVE", name=name),
        ][count % 3]
        with visit("blue.key", "steady", False) as editor:
            granted(editor.ask(world="steady", edit=edit))

    def browser(self, count):
        assert b"ghostpool_worlds" in fetch(self.site, "/metrics", token_of("guest.key")).read()
        assert fetch(self.site, "/status", f"gp1_{count:032}").status == 401
        stream = watch(self.site, "blue/steady", "guest.key")
        with stream.response:
            while count % 2 and stream.next() not in ("frame", None):
                pass

    def bridge(self, count):
        words = "--robot", "c", "--link", "pty:passing", "--protocol", "text", "--deadline", 5
        running = Running("bridge", "--as", "blue.key", "--world", "steady", *words)
        try:
            running.wait_for("\nready")
            with contextlib.closing(Cable.to_pty("passing")) as cable:
                assert cable.ask("1,0,-40,1,0,0,0,7").startswith("1.000,7.000,")
        finally:
            running.stop(signal.SIGTERM if count % 2 else signal.SIGKILL)
            Path("passing").unlink(missing_ok=True)

    def kill(self, team, name):
        """Kills a world's process, and waits for the next."""
        old = eventually(lambda: self.server.state_of(team, name)["process"])
        os.kill(old, signal.SIGKILL)
        eventually(lambda: self.server.state_of(team, name)["process"] != old)

    def world(self, count):
        team, name = ("blue", "red")[count // 2 % 2], f"passing{count}"
        with visit(f"{team}.key", name, False) as owner:
            granted(owner.create(name, {"scene.yaml": f"{BALL_WORLD}# {count}".encode()}))
            if count % 2 == 0:
                self.kill(team, name)
            granted(owner.ask(world=name, join=dict(robot="a", token=1)))
            granted(owner.ask(world=name, sense=FAR_AWAY))
            with watch(self.site, f"{team}/{name}", f"{team}.key").response:
                granted(owner.ask(world=name, delete_world={}))

    def crash(self, _):
        self.kill("red", "shaken")
        self.server.world("red.key", "resume", "shaken")  # in case it has been set aside
