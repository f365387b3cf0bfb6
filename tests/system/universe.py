"""A real server, and a bare ZeroMQ client that can do what ours never would."""

import contextlib
import hashlib
import json
import re
from pathlib import Path

import zmq
from ghostpool import ghostpool_pb2 as pb
from harness import PATIENCE, Cable, free_port, run, write

ROBOTS = """
robots:
  - {name: a, radius: 0.5, sensors: [{name: fore, max: 20}]}
  - {name: b, radius: 0.5, sensors: [{name: fore, max: 20}]}
"""
EMPTY_SCENE = "format: 1" + ROBOTS
BALL = "{name: ball, shape: sphere, radius: 0.5, position: [3, 0, 1]}"
BALL_WORLD = f"format: 1\nobstacles: [{BALL}]" + ROBOTS


class Server:
    def __init__(self, start, *options, **how):
        self.start, self.options, self.how = start, options, how
        self.address = f"tcp://127.0.0.1:{free_port()}"
        self.admin = "state/admin.key"
        self.restart()

    def restart(self):
        words = ("serve", "--state", "state", "--listen", self.address, *self.options)
        self.running = self.start(*words, **self.how)

    def invite(self, name, team, role="member"):
        run("invite", "--as", self.admin, "--team", team, "--role", role, "--out", f"{name}.key")
        return f"{name}.key"

    def world(self, identity, *words, status=0):
        return run("world", *words, "--as", identity, status=status)

    def create(self, identity, name="w", scene=BALL_WORLD):
        self.world(identity, "create", name, write("upload.yaml", scene))

    def status(self, identity=None):
        return json.loads(run("status", "--json", "--as", identity or self.admin).stdout)

    def state_of(self, team, name="w"):
        return next(w for w in self.status()["worlds"] if (w["team"], w["name"]) == (team, name))

    def bridge(self, identity, world="w", robot="a", *words, deadline=2):
        pty = f"{Path(identity).stem}-{robot}-{free_port()}"
        words += ("--link", f"pty:{pty}", "--protocol", "text", "--deadline", deadline)
        running = self.start("bridge", "--as", identity, "--world", world, "--robot", robot, *words)
        return running, Cable.to_pty(pty)

    def audit(self):
        lines = Path("state/audit.log").read_text().splitlines()
        return [(e["who"], e["action"], e["target"]) for e in map(json.loads, lines)]


def keys_of(identity):
    return dict(re.findall(r'^(\w+): "(.*)"$', Path(identity).read_text(), re.MULTILINE))


class Raw:
    def __init__(self, identity, context=None, **options):
        keys = keys_of(identity)
        self.socket = (context or zmq.Context.instance()).socket(zmq.DEALER)
        self.socket.linger = 0
        self.socket.sndtimeo = 1000
        self.socket.curve_serverkey = keys["server_key"].encode()
        self.socket.curve_publickey = keys["public_key"].encode()
        self.socket.curve_secretkey = keys["secret_key"].encode()
        for name, value in options.items():
            setattr(self.socket, name, value)
        self.socket.connect(keys["server"])
        self.id = 0

    def pack(self, **fields):
        self.id += 1
        return pb.Request(**{"version": 1, "id": self.id, **fields}).SerializeToString()

    def send(self, **fields):
        with contextlib.suppress(zmq.Again):  # a refused socket takes no more
            self.socket.send(self.pack(**fields))

    def receive(self, patience=PATIENCE):
        if self.socket.poll(patience * 1000):
            return pb.Reply.FromString(self.socket.recv())

    def ask(self, **fields):
        self.send(**fields)
        while (reply := self.receive()).id != self.id:
            pass
        return reply

    def put(self, name, data):
        digest = hashlib.sha256(data).hexdigest()
        for offset in range(0, len(data), 100_000):
            part = dict(hash=digest, size=len(data), offset=offset)
            assert self.ask(put_asset=dict(part, data=data[offset:][:100_000])).HasField("asset")
        return dict(name=name, hash=digest, size=len(data))

    def create(self, name, files):
        """Uploads just these files, whatever the scene refers to."""
        listed = [self.put(file, data) for file, data in files.items()]
        return self.ask(world=name, create=dict(files=listed))


def cause(reply):
    return pb.Refusal.Cause.Name(reply.refusal.cause) if reply.HasField("refusal") else None
