"""A robot's recent poses, to tell where it was when a reading was measured."""

import math
from bisect import bisect_left
from collections import deque

from .pose import Pose, blend

CARRY = 0.5  # seconds that motion is carried past the newest pose
STRIDE = 0.5  # seconds over which velocity is measured


class Track:
    def __init__(self, span: float) -> None:
        self._span = max(span, STRIDE)
        self._poses: deque[tuple[float, Pose]] = deque()

    def keep(self, span: float) -> None:
        """Remembers at least this many seconds."""
        self._span = max(self._span, span)

    @property
    def known_until(self) -> float:
        return self._poses[-1][0] if self._poses else -math.inf

    def clear(self) -> None:
        self._poses.clear()

    def add(self, time: float, pose: Pose) -> None:
        while self._poses and self._poses[-1][0] >= time:
            self._poses.pop()
        self._poses.append((time, pose))
        while len(self._poses) > 2 and self._poses[1][0] < time - self._span:
            self._poses.popleft()

    def velocity(self) -> list[float]:
        """At the newest pose; zero if there is none."""
        if not self._poses:
            return [0.0, 0.0, 0.0]
        time, pose = self._poses[-1]
        before = self.at(time - STRIDE)
        return [(b - a) / STRIDE for a, b in zip(before.position, pose.position)]

    def at(self, time: float) -> Pose:
        poses = self._poses
        if len(poses) == 1 or time <= poses[0][0]:
            return poses[0][1]
        time = min(time, poses[-1][0] + CARRY)
        index = min(bisect_left(poses, time, key=lambda entry: entry[0]), len(poses) - 1)
        (before, start), (after, end) = poses[index - 1], poses[index]
        return end if time == after else blend(start, end, (time - before) / (after - before))
