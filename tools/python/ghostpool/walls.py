"""What protects a robot whose fusion mode hides the real walls."""

import math

from . import sense_pb2

FIRST_GAP = 1.0  # seconds, for a sensor with no valid reading yet
URGENT = 1 / 3  # the wall is three seconds away
CLOSE = 0.1  # metres
WARNING_HOLD = 1.0  # seconds


class Guard:
    """The range within which a sensor's real hit always stays."""

    def __init__(self, least: float, latency: float) -> None:
        self._least, self._latency = least, latency
        self._valid_at = math.inf

    def advance(self, real: float, time: float, speed: float) -> float:
        """Takes the next reading, and gives the guard for it."""
        gap = time - self._valid_at if time >= self._valid_at else FIRST_GAP
        if not math.isnan(real):
            self._valid_at = time
        widening = speed * (self._latency + gap)
        return self._least + (widening if widening > 0 else 0)

    def forget(self) -> None:
        self._valid_at = math.inf


class WallWarning:
    def __init__(self) -> None:
        self._raised = -math.inf

    def note(self, time: float, sensed: sense_pb2.Sensed) -> None:
        if sensed.wall_urgency > URGENT or sensed.pool_clearance < CLOSE:
            self._raised = time

    def holds(self, time: float) -> bool:
        self._raised = min(self._raised, time)  # after a reboot it counts as just raised
        return time - self._raised < WARNING_HOLD
