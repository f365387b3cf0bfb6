"""The page's server among wrong tokens, and browsers that stop reading."""

import os
import signal

from harness import BALL_SCENE, eventually, free_port
from universe import Server
from web import Site, token_of


def test_wrong_tokens_keep_out_neither_a_known_token_nor_another_address(start):
    server = Server(start, "--http", f"127.0.0.1:{free_port()}")
    site = Site(server.running)
    known, new = (token_of(server.invite(name, "blue")) for name in ("ada", "bob"))
    assert site.code("/status", known) == 200
    os.kill(server.running.pid, signal.SIGSTOP)  # so that every token has to wait
    try:
        wrong = [site.ask("/status", f"gp1_{number:032}") for number in range(128)]
        assert site.get("/healthz")  # by its answer, those have been taken in
        assert site.code("/status", "gp1_" + "A" * 32) == 429
        good = site.ask("/status", known), site.ask("/status", new, source="127.0.0.2")
        assert site.code("/status", "gp1_" + "B" * 32) == 429
    finally:
        os.kill(server.running.pid, signal.SIGCONT)
    # On a machine so busy that the server is given up on, it is 503.
    assert {each.getresponse().status for each in good} <= {200, 503}
    assert {each.getresponse().status for each in wrong} <= {401, 503}


def test_a_browser_that_takes_nothing_is_cut_off(bridge):
    ball = "- {shape: sphere, radius: 0.1, position: [%d, 50, 1]}\n"
    scene = "format: 1\nname: w\nobstacles:\n" + "".join(ball % i for i in range(2000))
    running, _ = bridge(scene + BALL_SCENE.splitlines()[-1], "--http", "127.0.0.1:0")
    site = Site(running)
    with site.stall("w"):
        stream = site.watch("w")
        stream.until("status", lambda status: status["worlds"][0]["browsers"] == 2)
        for _ in range(120):  # a minute
            stream.topics.pop("status")
            if stream.until("status")["web_drops"]["stalled browser cut off"]:
                break
        assert stream.topics["status"]["web_drops"]["stalled browser cut off"] == 1
        eventually(lambda: site.status()["worlds"][0]["browsers"] == 1)
