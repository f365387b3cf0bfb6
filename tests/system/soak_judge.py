"""Measures processes and readings through a soak, and says what went wrong."""

import os
import re
from collections import namedtuple
from pathlib import Path

from harness import is_alive

Usage = namedtuple("Usage", "kilobytes descriptors threads")
# For what comes and goes with the visitors, and buffers that only a stall fills. In half an hour,
# that memory is about two bytes a reading.
ALLOWANCE = Usage(kilobytes=2048, descriptors=4, threads=2)
WARM_UP = 1 / 4  # of the samples


def usage_of(pid):
    """Memory is what is resident and no file's, since the kernel moves those pages as it likes."""
    fields = dict(re.findall(r"^(\w+):\s+(\d+)", Path(f"/proc/{pid}/status").read_text(), re.M))
    kilobytes = sum(int(fields[name]) for name in ("RssAnon", "RssShmem", "VmSwap"))
    return Usage(kilobytes, len(os.listdir(f"/proc/{pid}/fd")), int(fields["Threads"]))


class Gauge:
    """One long-lived process."""

    def __init__(self, name, pid):
        self.name, self.pid, self.samples = name, pid, []

    def sample(self):
        assert is_alive(self.pid), f"{self.name} has died"
        self.samples.append(usage_of(self.pid))

    def early_and_late(self):
        """The least in the first and in the last third of what follows the warm-up."""
        warm = self.samples[int(len(self.samples) * WARM_UP) :]
        third = max(1, len(warm) // 3)
        return [Usage(*map(min, zip(*part))) for part in (warm[:third], warm[-third:])]

    def growths(self):
        return [
            f"{self.name} grew from {early:g} to {late:g} {what}"
            for what, early, late, allowed in zip(Usage._fields, *self.early_and_late(), ALLOWANCE)
            if late > early + allowed
        ]


class Tally:
    """A robot's readings. It swims to and fro before a ball whose near side is at x = 2.5."""

    def __init__(self):
        self.sent = self.answered = self.fused = 0

    @staticmethod
    def place(number):
        return abs(number % 4000 - 2000) / 2000

    def next_line(self):
        self.sent += 1
        return f"{self.sent / 1000:.3f},{self.place(self.sent)},0,1,0,0,0,7\n"

    def take(self, reply):
        self.answered += 1
        time, distance, source = reply.split(",")
        number = round(float(time) * 1000)
        assert number >= self.answered, f"reading {number} was answered twice"
        assert number == self.answered, f"reading {self.answered} was lost"
        expected = {"v": 2.5 - self.place(number), "s": 7}.get(source, -1)
        assert abs(float(distance) - expected) < 0.001, f"reading {number} is wrong: {reply}"
        self.fused += source == "v"
