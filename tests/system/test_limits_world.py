"""What one request may cost a world. Each limit is met under a cap on memory and time."""

import pytest
from capped import capped, caps
from harness import write
from universe import Raw, Server, cause

RINGS = ", ".join(["{type: ring, rate: 0.001}"] * 30)
SCENE = f"""format: 1
robots:
  - name: a
    sensors: [{{}}, {{name: fls, type: imaging, rays: 1}}, {{type: modem}}, {{type: camera}}]
  - {{name: v, model: kinematic, position: [0, 9, 5], sensors: [{RINGS}]}}
"""
POSE = dict(z=5)


@pytest.fixture
def ask(start):
    server = Server(start, "--world-memory", 400, preexec_fn=caps(512, 5))
    server.create(server.admin, scene=SCENE)
    raw = Raw(server.admin)
    assert raw.ask(world="w", join=dict(robot="a")).HasField("joined")
    yield lambda **body: raw.ask(world="w", **body)
    assert server.state_of("admin")["state"] == "running" and server.running.stop() == 0
    assert "out of memory" not in server.running.said


def sense(beams):
    return dict(sense=dict(pose=POSE, beams=[{}] * beams))


def look(width, height):
    return dict(look=dict(pose=POSE, width=width, height=height))


def ping(beams, bins):
    layout = dict(bearings=[0] * beams, bins=bins, end=10)
    return dict(sonar_ping=dict(sensor="fls", pose=POSE, layout=layout))


def probe(places):
    return dict(probe=dict(places=[1] * 3 * places))


def supply(values):
    grid = dict(corner=[0] * 3, spacing=[1] * 3, counts=[values, 1, 1])
    return dict(supply=dict(grid, salinity=[30] * values))


def route(points):
    order = dict(course="WAYPOINTS", points=[9] * 3 * points)
    return dict(drive=dict(orders=[order]))


def observe(times):
    return dict(drive=dict(observe=["v"] * times))


def test_each_request_is_granted_at_its_limit_and_refused_past_it(ask):
    for granted, refused, limit in [
        (sense(72), sense(73), "72 beams"),
        (look(4096, 3072), look(4096, 3073), "12 million pixels"),
        (ping(1024, 8), ping(1025, 8), "1024"),
        (ping(2, 8192), ping(2, 8193), "8192"),
        (ping(512, 8192), ping(513, 8192), "1 to 8176"),
        (probe(2048), probe(2049), "2048 places"),
        (supply(16000), supply(16001), "16000"),
        (route(1000), route(1001), "1000 points"),
        (observe(100), observe(20000), "the most is 48"),
        (dict(post=dict(data=bytes(1024))), dict(post=dict(data=bytes(1025))), "1024"),
        (dict(drive=dict(steps=2)), dict(drive=dict(steps=1_000_001)), "a million"),
    ]:
        assert ask(**granted).refusal.text == ""
        assert limit in ask(**refused).refusal.text


def test_controllers_and_a_modem_s_queue(ask):
    for token in range(1, 257):
        assert not cause(ask(drive=dict(token=token, hold=True)))
    assert "256 controllers" in ask(drive=dict(token=257)).refusal.text
    for _ in range(64):  # the clock is held, so none leaves
        assert not cause(ask(post=dict(data=b"x")))
    assert "full with 64 packets" in ask(post=dict(data=b"x")).refusal.text


@pytest.mark.parametrize(
    "more, limit",
    [
        (f"sensors: [{RINGS}]", "readings between them (the most is 134217728)"),
        ("sensors: [{type: imu, rate: 50, latency: 5}]", "readings between them"),
        (f"patrol: {[[1, 2, 3]] * 42}", "waypoints between them (the most is 4194304)"),
        (
            f"sensors: [{{type: modem}}], commands: [{'{at: 1, send: {bytes: 1}}, ' * 42}]",
            "sends between them (the most is 4194304)",
        ),
    ],
    ids=["beams", "latency", "waypoints", "sends"],
)
def test_a_fleet_that_would_fill_the_memory_is_refused(more, limit):
    fleet = f"format: 1\nrobots: [{{model: kinematic, count: 100000, {more}}}]"
    assert limit in capped("run", write("fleet.yaml", fleet), "--duration", 1).stderr
