"""The soak works, and its judge can fail."""

import subprocess
import sys

import pytest
from soak import Soak
from soak_judge import Gauge, Tally

# For each line that it reads, it keeps what that line makes.
HOARDER = """
import os, sys, threading
kept = []
for line in sys.stdin:
    kept.append(eval(line))
    print(flush=True)
"""
MEMORY = "b'x' * 400_000"


def growths(steps):
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with subprocess.Popen([sys.executable, "-S", "-c", HOARDER], **pipes) as hoarder:
        gauge = Gauge("it", hoarder.pid)
        for step in steps:
            print(step, file=hoarder.stdin, flush=True)
            hoarder.stdout.readline()
            gauge.sample()
    with pytest.raises(AssertionError, match="it has died"):
        gauge.sample()
    return [growth.split()[-1] for growth in gauge.growths()]


@pytest.mark.parametrize(
    "leak, what",
    [
        (MEMORY, "kilobytes"),
        ("os.dup(0)", "descriptors"),
        ("threading.Thread(target=threading.Event().wait, daemon=True).start()", "threads"),
    ],
)
def test_a_leak_is_found(leak, what):
    assert growths([leak] * 24) == [what]


def test_warming_up_is_no_leak():
    assert growths([f"{MEMORY} * 10, os.dup(0)"] * 6 + ["0"] * 18) == []


@pytest.mark.parametrize(
    "reply, fault",
    [
        ("0.001,7.000,s", "answered twice"),
        ("0.003,7.000,s", "2 was lost"),
        ("0.002,1.600,v", "wrong"),
        ("0.002,7.000,r", "wrong"),
    ],
)
def test_a_bad_answer_is_found(reply, fault):
    tally = Tally()
    tally.take("0.001,1.500,v")
    with pytest.raises(AssertionError, match=fault):
        tally.take(reply)


def test_a_short_soak_loses_no_reading_and_no_process(start):
    soak = Soak(start)
    soak.run(2)  # too short to judge growth by
    assert all(robot.tally.fused for robot in soak.steady)
    assert all(gauge.samples for gauge in soak.gauges)
    assert any("fused readings a second" in fault for fault in soak.faults(seconds=600))
