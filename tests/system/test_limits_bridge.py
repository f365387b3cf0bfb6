"""What the bridge does at its limits and past them. docs/limits.md lists them."""

import json
import socket

import pytest
from capped import capped, caps
from devices import DOWN, FLOOR, next_ping, rig, scene, sweep
from harness import BALL_SCENE, PATIENCE, Cable, free_port, write

ASKED, FUSED = "1,0,0,1,0,0,0,7", "1.000,2.500,v"


@pytest.mark.parametrize(
    "link, limit",
    [
        ("pty:" + "x" * 512, "under 512 bytes"),
        ("udpin:" + "x" * 256 + ":9000", "under 256 bytes"),
        ("serial:port:12000001", "from 50 to 12000000"),
    ],
    ids=["path", "host", "baud"],
)
def test_a_link_past_a_limit_is_refused(link, limit):
    assert limit in capped("bridge", write("scene.yaml", BALL_SCENE), "--link", link).stderr


def test_eight_clients_are_served_and_lines_of_1024_bytes(start):
    port = free_port()
    words = "--link", f"tcpin:127.0.0.1:{port}", "--protocol", "text", "--deadline", 5
    running = start("bridge", write("scene.yaml", BALL_SCENE), *words, preexec_fn=caps())
    *served, ninth = [
        Cable(socket.create_connection(("127.0.0.1", port), PATIENCE)) for _ in range(9)
    ]
    running.wait_for("it takes 8 at a time")
    assert not ninth.fill()
    assert [client.ask(ASKED) for client in served] == [FUSED] * 8
    longest = (ASKED + ".").ljust(1024, "0")
    served[0].send("2" + longest + "\n" + "3" * 2_000_000 + "\n")
    assert served[0].ask(longest) == FUSED
    assert running.stop() == 0 and "dropped: 2 " in running.said


def test_a_frame_past_its_limit_passes_unfused(rigged):
    sensors = {"dvl": "type: dvl, name: dvl", "ping360": "type: ping360, name: ping360"}
    sensors["nmea"] = DOWN.replace("name: s", "name: nmea")
    devices = {name: Cable.as_device(name) for name in sensors}
    # So slow a rate gives a long frame the time to come whole on a busy machine.
    tap = 'sensor: {0}, protocol: {0}, device: "serial:{0}:1200", client: "pty:{0}-client"'
    things = FLOOR + "\nobstacles: [{shape: sphere, radius: 0.5, position: [1.5, 0, 1]}]"
    running = rigged(
        scene(things, *sensors.values()), rig(*map(tap.format, sensors)), preexec_fn=caps()
    )
    clients = {name: Cable.to_pty(f"{name}-client") for name in sensors}
    running.wait_for("opened it", 3)

    def through(name, line):
        devices[name].send(line + "\n")
        return clients[name].line()

    for size, altitude in [(4096, 2), (4097, 5)]:
        report = '{"altitude":5,"note":"'.ljust(size - 2, "x") + '"}'
        assert json.loads(through("dvl", report))["altitude"] == pytest.approx(altitude, abs=0.1)
    for size, depth in [(512, "2.00"), (513, "5.00")]:
        assert through("nmea", "$SDDPT,5.00,0,".ljust(size, "0")).split(",")[1] == depth
    for samples, changed in [(1200, True), (1213, False)]:
        devices["ping360"].send(sweep(200, [8] * samples))
        assert (max(next_ping(clients["ping360"])[1][14:]) > 8) == changed
