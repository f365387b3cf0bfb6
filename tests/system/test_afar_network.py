"""A server and a bridge in network namespaces of their own, with a long, bad wire between."""

import contextlib
import ctypes
import os
import statistics
import subprocess
import time

import pytest
from far import AT_ORIGIN, BALL_AHEAD, comes_to_read
from harness import eventually
from universe import Server

pytestmark = pytest.mark.root

CLONE_NEWNET = 0x40000000
LIBC = ctypes.CDLL(None, use_errno=True)


@contextlib.contextmanager
def inside(namespace):
    """Moves this thread, and so the commands that it starts."""
    with open("/proc/thread-self/ns/net") as home, open(namespace) as away:
        assert LIBC.setns(away.fileno(), CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
        try:
            yield
        finally:
            assert LIBC.setns(home.fileno(), CLONE_NEWNET) == 0


def ip(words):
    return subprocess.run(["ip", *words.split()], capture_output=True).returncode == 0


@pytest.fixture
def ends():
    """The two namespaces. The wire takes 150 ms each way, give or take 20, and loses 1 in 100."""
    pipes = [os.pipe() for _ in range(4)]
    (from_far, far_out), (far_in, to_far), (from_near, near_out), (near_in, to_near) = pipes
    plug = ["unshare", "--net", "vde_plug", "tap://wire"]
    processes = [
        subprocess.Popen(plug, stdin=far_in, stdout=far_out),
        subprocess.Popen(plug, stdin=near_in, stdout=near_out),
        subprocess.Popen(
            ["wirefilter", "--delay", "150+20", "--loss", "1"],
            stdin=from_far,
            stdout=to_far,
            pass_fds=[from_near, to_near],
            env=dict(os.environ, ALTERNATE_STDIN=str(from_near), ALTERNATE_STDOUT=str(to_near)),
        ),
    ]
    try:
        namespaces = [f"/proc/{process.pid}/ns/net" for process in processes[:2]]
        for host, namespace in enumerate(namespaces, 1):
            eventually(lambda: os.readlink(namespace) != os.readlink("/proc/self/ns/net"))
            with inside(namespace):
                eventually(lambda: ip("link set wire up"))
                assert ip(f"address add 192.0.2.{host}/24 dev wire") and ip("link set lo up")
        yield namespaces
    finally:
        for process in processes:
            process.kill()
            process.wait()
        for descriptor in sum(pipes, ()):
            os.close(descriptor)


class FarServer(Server):
    def restart(self):
        self.address = "tcp://192.0.2.1:7650"
        super().restart()


def test_across_an_ocean_edits_come_within_a_second_and_no_reading_is_stale(ends, start):
    far, near = ends
    with inside(far):
        server = FarServer(start)
        server.create(server.admin)
    with inside(near):
        # Under the round trip, so only a replica can meet it; over a busy machine's hiccups.
        running, cable = server.bridge(server.admin, deadline=0.25)
    running.wait_for("a replica beside the robot")
    comes_to_read(cable, BALL_AHEAD)
    delays, replies = [], []
    for x in range(4, 13):
        with inside(far):
            server.world(server.admin, "move", "w", "ball", x, 0, 1)
        made = time.monotonic()
        eventually(lambda: replies.append(cable.ask(AT_ORIGIN)) or f",{x - 1}.500," in replies[-1])
        delays.append(time.monotonic() - made)
    print(running.said, delays)
    # TCP may lose one packet twice over, which nothing above it can hurry.
    assert statistics.median(delays) > 0.05 and sorted(delays)[-2] < 1
    assert all(reply.endswith(",v") for reply in replies)
