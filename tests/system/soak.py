"""`make soak`: robots at a hundred times the usual 10 Hz, while all else comes and goes."""

import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial

from cluster import Repeating, start_node
from harness import PATIENCE, PROGRAM, Cable, Running, children_of, eventually, write
from soak_judge import Gauge, Tally, Usage
from soak_visitors import Visitors, watch
from universe import BALL_WORLD, Server
from web import Site, processes_under

SCENE = BALL_WORLD + "  - {name: c, radius: 0.5, sensors: [{name: fore, max: 20}]}\n"
RATE = 1000  # readings a second
TURN = 0.005  # seconds between the robots' writes
MOST_UNANSWERED = 100  # so that a busy machine slows a robot, and overflows nothing
LEAST_SHARE = 0.9  # of the rate that must be reached, and of readings that must be fused


class Robot:
    def __init__(self, start, name, rate, *world):
        self.name, self.rate, self.tally = name, rate, Tally()
        words = "--link", f"pty:{name}", "--protocol", "text", "--record", f"{name}.mcap"
        self.bridge = start("bridge", *world, "--robot", "a", "--deadline", 0.5, *words)
        self.cable = Cable.to_pty(name)
        self.started, self.heard = None, time.monotonic()

    def listen(self):
        now = time.monotonic()
        if self.cable.fill(0) or self.tally.answered == self.tally.sent:
            self.heard = now
        *replies, self.cable.buffer = self.cable.buffer.split(b"\n")
        for reply in replies:
            self.tally.take(reply.decode())
        assert now < self.heard + PATIENCE, f"{self.name}: a reading was never answered"

    def swim(self):
        self.started = self.started or time.monotonic()
        self.listen()
        due = int((time.monotonic() - self.started) * self.rate)
        count = min(due, self.tally.answered + MOST_UNANSWERED) - self.tally.sent
        self.cable.send("".join(self.tally.next_line() for _ in range(count)))

    def finish(self):
        eventually(lambda: self.listen() or self.tally.answered == self.tally.sent)
        assert not self.cable.fill(0.05), f"{self.name}: an answer too many"
        assert self.bridge.stop() == 0, self.bridge.said
        self.cable.close()
        command = [PROGRAM, "fuse", f"{self.name}.mcap", f"{self.name}.mcap"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as fuse:
            count = 0
            for count, row in enumerate(fuse.stdout):
                assert count == 0 or round(float(row.split(b",")[0]) * 1000) == count, row
        assert count == self.tally.sent, f"{self.name}: {count} of {self.tally.sent} are recorded"


class Soak:
    """In the current folder. A death, or a reading that is lost, doubled or wrong, is raised."""

    def __init__(self, start):
        server = Server(start, "--record", "--http", "127.0.0.1:0", "--lease", 10)
        blue, red = server.invite("blue", "blue"), server.invite("red", "red")
        server.invite("guest", "blue", "spectator")
        node = start_node(server, "node", team="red")
        server.create(blue, "steady", SCENE)
        server.create(red, "shaken", SCENE)
        self.steady = [
            Robot(start, "remote", RATE, "--as", blue, "--world", "steady"),
            Robot(start, "poolside", RATE, write("scene.yaml", SCENE)),
        ]
        shaken = Robot(start, "shaken", RATE / 10, "--as", red, "--world", "shaken")
        self.robots = [*self.steady, shaken]
        site = Site(server.running)
        self.stream = watch(site, "blue/steady", blue)
        self.stream.until("frame")
        self.visitors, self.visits, self.due = Visitors(server, site), Counter(), {}
        processes = {
            "the server": server.running.pid,
            "its world": server.state_of("blue", "steady")["process"],
            "its page": processes_under(server.running.pid, "web")[0],
            "the page's feed": processes_under(server.running.pid, "web-feed")[0],
            "the node": node.pid,
            **{f"the {robot.name} bridge": robot.bridge.pid for robot in self.robots},
            "the poolside world": children_of(self.steady[1].bridge.pid)[0],
        }
        self.gauges = [Gauge(*each) for each in processes.items()]

    def swim(self):
        for robot in self.robots:
            robot.swim()

    def keep_watching(self):
        if not self.stream.next():
            self.stream = watch(self.visitors.site, "blue/steady", "blue.key")

    def receive(self, visit):
        if time.monotonic() >= self.due.get(visit, 0):
            self.due[visit] = time.monotonic() + self.visitors.periods[visit]
            visit(self.visits[visit.__name__])
            self.visits[visit.__name__] += 1

    def run(self, seconds):
        """For that long, and until every kind of visitor has been."""
        tasks = [Repeating(self.swim, TURN), Repeating(self.keep_watching, 0)]
        tasks += [Repeating(partial(self.receive, visit), 0.1) for visit in self.visitors.periods]
        end = time.monotonic() + seconds
        with contextlib.ExitStack() as stack:
            for task in tasks:
                stack.enter_context(task)
            while all(task.is_alive() for task in tasks) and (
                time.monotonic() < end or len(self.visits) < len(self.visitors.periods)
            ):
                for gauge in self.gauges:
                    gauge.sample()
                time.sleep(min(1, seconds / 20))
        for robot in self.robots:
            robot.finish()

    def faults(self, seconds):
        found = [growth for gauge in self.gauges for growth in gauge.growths()]
        for robot in self.steady:
            if robot.tally.fused < LEAST_SHARE * RATE * seconds:
                rate = robot.tally.fused / seconds
                found.append(f"{robot.name} got {rate:.0f} fused readings a second, not {RATE}")
        return found

    def print_report(self):
        print(f"{'early, late':22}", *(f"{what:>16}" for what in Usage._fields))
        for gauge in self.gauges:
            pairs = zip(*gauge.early_and_late())
            print(f"{gauge.name:22}", *(f"{f'{early:g}, {late:g}':>16}" for early, late in pairs))
        for robot in self.robots:
            print(f"{robot.name}: {robot.tally.sent} readings, {robot.tally.fused} of them fused")
        print("visits:", ", ".join(f"{count} {name}" for name, count in self.visits.items()))


def main(minutes):
    folder = tempfile.mkdtemp(prefix="ghostpool-soak-")
    print(f"soaking for {minutes:g} minutes in {folder}, which a failure leaves", flush=True)
    os.chdir(folder)
    os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"

    def end(running):
        running.stop()
        write(f"{running.process.args[1]}-{running.pid}.log", running.said)

    with contextlib.ExitStack() as stack:

        def start(*words):
            running = Running(*words)
            stack.callback(end, running)
            running.wait_for("\nready")
            return running

        soak = Soak(start)
        try:
            soak.run(60 * minutes)
        finally:
            soak.print_report()
    if faults := soak.faults(60 * minutes):
        sys.exit("\n".join(f"FAILED: {fault}" for fault in faults))
    shutil.rmtree(folder)
    print("passed")


if __name__ == "__main__":
    main(float(sys.argv[1]))
