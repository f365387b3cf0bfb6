"""What a subscriber who asks for detail is told, read with nothing but protobuf."""

import math

import pytest
from ghostpool import record_pb2, watch_pb2
from harness import eventually
from universe import Raw, cause

SCENE = """
format: 1
name: tank
pool: {size: [10, 5, 2]}
obstacles: [{name: ball, shape: sphere, radius: 0.5, position: [3, 0, 1]}]
robots: [{name: a, radius: 0.5, sensors: [{name: fore, max: 20}]}]
checks: {no_collision: true, reach: [{name: end, position: [4, 2, 1], radius: 0.3}]}
"""


class Watcher:
    def __init__(self, identity, detail=watch_pb2.DETAIL_ROBOTS):
        self.raw, self.detail = Raw(identity), detail
        self.revision = 0
        self.snapshots = []

    def look(self):
        asked = dict(period=0.02, detail=self.detail, revision=self.revision)
        self.raw.send(world="w", subscribe=asked)
        while not (reply := self.raw.receive()).HasField("snapshot"):
            pass
        self.revision = reply.revision
        self.snapshots.append(reply.snapshot)
        return reply.snapshot

    def until(self, wanted, poke=lambda: None):
        def found():
            poke()
            return next((each for each in self.look().activities if wanted(each)), None)

        return eventually(found)


def samples(activity):
    return [record_pb2.Sample.FromString(packed) for packed in activity.samples]


@pytest.fixture
def ann(server):
    identity = server.invite("ann", "red")
    server.create(identity, scene=SCENE)
    return identity


def test_a_bridge_tells_its_audience_what_the_robot_got(server, ann):
    _, robot = server.bridge(ann)
    watcher = Watcher(server.invite("eve", "red", "spectator"))

    def swim():
        assert robot.ask("1,0,0,1,0,0,0,5.0") == "1.000,2.500,v"

    # Only the poolside knows how long a reading waited.
    told = watcher.until(lambda each: any(s.waited > 0 for s in samples(each)), swim)
    reading = samples(told)[-1].readings[0]
    assert (reading.real, reading.source) == (5, reading.VIRTUAL)
    assert reading.ghost == reading.fused == pytest.approx(2.5)
    first = watcher.snapshots[0]
    assert (first.setting.name, first.setting.pool.length) == ("tank", 10)
    assert first.setting.text == ""
    assert [s.name for s in first.activities[0].description.sensors] == ["fore"]
    assert not watcher.snapshots[-1].activities[0].HasField("description")

    robot.ask("2,2.4,0,1,0,0,0,2.6")
    news = watcher.until(lambda each: each.standing.collisions == 1)
    marks = {check.name: check.mark for check in news.standing.checks}
    assert marks == {"no_collision": news.standing.FAILED, "reach": news.standing.OPEN}
    assert [link.up for link in news.health.links] == [True]


def test_a_driver_that_reports_nothing_is_shown_from_its_requests(ann):
    driver, watcher = Raw(ann), Watcher(ann)
    assert cause(driver.ask(world="w", poolside={})) == "NOT_JOINED"
    driver.ask(world="w", join={})
    assert not driver.ask(world="w", heartbeat={}).HasField("refusal")
    sense = dict(pose=dict(x=1, z=1), beams=[dict(real=math.inf)])
    told = watcher.until(samples, lambda: driver.ask(world="w", sense=sense))
    assert samples(told)[0].readings[0].fused == pytest.approx(1.5)
    assert driver.ask(world="w", poolside={}).audience.present


def test_detail_is_only_for_those_who_ask(server, ann):
    driver = Raw(ann)
    driver.ask(world="w", join={})
    plain = Watcher(ann, watch_pb2.DETAIL_POSES).look()
    assert len(plain.obstacles) == 1 and not plain.activities and not plain.HasField("setting")
    assert not driver.ask(world="w", poolside={}).audience.present
    server.world(ann, "remove", "w", "ball")
    by_edits = Watcher(ann, watch_pb2.DETAIL_EDITS).look()
    assert [(e.action, e.name) for e in by_edits.edits.edits] == [(3, "ball")]
