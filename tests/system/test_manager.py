"""Pictures made on another machine are the world's own, byte for byte, whatever becomes of it."""

import os
import re
import signal
import time
from pathlib import Path

import pytest
import shapes
from cluster import Repeating, start_node
from ghostpool import ghostpool_pb2 as pb
from harness import eventually, run
from universe import Raw, cause
from wire import Wire

SCENE = """
format: 1
pool: {size: [20, 10, 3]}
obstacles:
  - {name: ball, shape: sphere, radius: 0.5, position: [3, 0, 1], colour: [255, 0, 0]}
  - {name: gone, shape: sphere, radius: 0.5, position: [2, 0, 1]}
robots:
  - name: a
    radius: 0.3
    sensors:
      - {name: fore, max: 20}
      - {name: cam, type: camera, width: 320, height: 240, fov: 90}
      - {name: fan, type: imaging, preset: oculus-m750d, max: 8, noise: {speckle: 1}}
  - {name: b, radius: 0.4, sensors: [{name: fore, max: 20}]}
  - name: auv
    model: kinematic
    position: [3, -1.5, 1]
    sensors: [{name: cam, type: camera, width: 64, height: 48, fov: 90}]
"""
POSE, SIZE = dict(z=1), dict(width=320, height=240)
LAYOUT = dict(bearings=[i / 100 for i in range(-60, 61)], bins=300, end=8)
ASKED = dict(
    vision=dict(look=dict(SIZE, pose=POSE, wants_depth=True, wants_pool=True, wants_things=True)),
    sonar=dict(sonar_ping=dict(sensor="fan", number=7, pose=POSE, layout=LAYOUT)),
)


class Pool:
    """Two robots in a world that has been edited, and the picture that the world itself makes."""

    def __init__(self, server, kind):
        self.server, self.kind, self.ada = server, kind, server.invite("ada", "blue")
        server.create(self.ada, scene=SCENE)
        server.world(self.ada, "pause", "w")
        self.robot, self.other = Raw(self.ada), Raw(self.ada)
        self.robot.ask(world="w", join=dict(robot="a"))
        self.other.ask(world="w", join=dict(robot="b"))
        self.other.ask(world="w", sense=dict(pose=dict(x=3, y=1.5, z=1)))
        self.alive = Repeating(self.sense, 0.02)

    def sense(self):
        """Robot b faces away from the ball, so its beam is clear."""
        asked = dict(pose=dict(x=3, y=1.5, z=1), beams=[{}])
        assert self.other.ask(world="w", sense=asked).sensed.ghost == [float("inf")]

    def edit(self, *words):
        self.server.world(self.ada, words[0], "w", *words[1:])
        self.robot.ask(world="w", heartbeat={})

    def picture(self, **asked):
        reply = self.robot.ask(world="w", **(asked or ASKED[self.kind]))
        assert not cause(reply)
        reply.id = 0
        return reply

    def manager(self, *words):
        running = self.server.start("manager", self.kind, "--as", self.ada, "--world", "w", *words)
        self.robot.ask(world="w", heartbeat={})
        return running


def made_by(manager):
    assert manager.stop() == 0
    return int(re.search(r"made (\d+) pictures", manager.said)[1])


@pytest.mark.parametrize("kind", ASKED)
def test_a_manager_follows_edits_and_gives_the_same_bytes(server, kind):
    start_node(server, "n")  # so that large pictures cross a node too
    pool = Pool(server, kind)
    with pool.alive:
        shapes.write_stl("wall.stl", shapes.box((2, -0.4, -2), (2.2, -0.3, 2)))
        first = pool.picture()
        manager = pool.manager()
        assert f"blue/ada runs a {kind} manager" in run("status", "--as", pool.ada).stdout
        assert pool.picture() == first
        pool.edit("remove", "gone")
        pool.edit("add", "{name: wall, shape: mesh, file: wall.stl}")
        pool.edit("move", "ball", 4, -0.5, 1)
        pictures = []
        for _ in range(6):  # it may still be loading for the first few
            pictures.append(pool.picture())
            time.sleep(0.05)
        vehicles = [pool.picture(look=dict(SIZE, robot="auv", fusion=1, rescale=True))]
        assert made_by(manager) >= 2
        own = pool.picture()
        assert all(picture == own for picture in pictures) and own != first
        assert vehicles == [pool.picture(look=dict(SIZE, robot="auv", fusion=1, rescale=True))]
    if kind == "vision":
        assert {thing.name for thing in own.seen.things} == {"ball", "wall", "b", "auv"}


@pytest.mark.parametrize(
    "fault, kind", [("killed", "vision"), ("stopped", "sonar"), ("cut off", "vision")]
)
def test_the_world_takes_over_with_the_requests_in_flight(server, fault, kind):
    pool, wire = Pool(server, kind), Wire(server.address)
    with pool.alive:
        own = pool.picture()
        manager = pool.manager("--server", wire.address)
        if fault == "cut off":
            wire.cut()
        else:
            os.kill(manager.pid, signal.SIGSTOP)
        for _ in range(3):
            pool.robot.send(world="w", **ASKED[kind])
        pool.robot.send(world="w", sense=dict(pose=POSE, beams=[{}]))
        assert pool.robot.receive().sensed.ghost == pytest.approx([1.5])  # it overtakes them
        if fault == "killed":
            manager.stop(signal.SIGKILL)
        replies = [pool.robot.receive() for _ in range(3)]
        assert [pool.robot.id - reply.id for reply in replies] == [3, 2, 1]
        for reply in replies:
            reply.id = 0
            assert reply == own
        if fault == "killed":
            return
        wire.mend()
        os.kill(manager.pid, signal.SIGCONT)
        assert pool.robot.receive(0.3) is None  # its late answers go nowhere
        assert pool.picture() == own and made_by(manager) >= 1


def test_a_manager_that_is_there_but_useless_costs_only_time(server):
    pool = Pool(server, "sonar")
    own, useless = pool.picture(), Raw(pool.ada)
    offer = dict(kind="SONAR", version=server.status()["version"])
    briefing = useless.ask(world="w", manage=offer).task.briefing
    offer.update(run=briefing.run, revision=briefing.edits.revision)
    assert useless.ask(world="w", manage=offer).HasField("done")
    pool.robot.send(world="w", **ASKED["sonar"])
    empty = pb.Reply(sonar_echo={}).SerializeToString()
    answer = dict(task=useless.receive().task.work.number, answer=dict(size=len(empty), data=empty))
    useless.send(world="w", manage=dict(offer, **answer))
    assert pool.robot.receive().sonar_echo == own.sonar_echo
    with Repeating(lambda: useless.send(world="w", manage=offer), 0.05):
        assert pool.picture() == own and pool.picture() == own
    replies = iter(lambda: useless.receive(0.1), None)
    assert sum(reply.HasField("task") for reply in replies) == 1
    assert cause(useless.ask(world="w", manage=dict(version="0"))) == "VERSION"


def test_a_manager_outlives_its_world_and_is_its_owner_s(server):
    pool = Pool(server, "vision")
    bob = server.invite("bob", "red")
    server.world(pool.ada, "share", "w", "red")
    words = "manager", "vision", "--as", bob, "--world"
    assert "only the team 'blue'" in run(*words, "blue/w", status=3).stderr
    assert "no world 'absent'" in run(*words, "absent", status=3).stderr
    assert "vision or sonar" in run("manager", "smell", "--as", bob, status=2).stderr
    manager = pool.manager()
    cached = set(Path("cache/ghostpool").iterdir())
    server.world(pool.ada, "delete", "w")
    server.create(pool.ada, scene=SCENE.replace("name: gone", "name: new"))
    eventually(lambda: set(Path("cache/ghostpool").iterdir()) > cached)
    pool.robot.ask(world="w", join=dict(robot="a"))
    assert {thing.name for thing in pool.picture().seen.things} == {"new", "auv"}
    assert manager.stop() == 0
