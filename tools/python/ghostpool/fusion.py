"""The rules of docs/fusion.md. A range is a hit if finite, clear if +inf and invalid if NaN."""

import math
from dataclasses import dataclass
from typing import Callable, Literal, Sequence

Fusion = Literal["min", "open", "virtual"]
Source = Literal["real", "virtual", "stale"]

TIE = 1e-6  # metres
HIT_MEMORY = 2.0  # seconds
CLOCK_JITTER = 0.05  # a clock that steps back by more seconds than this has been reset


@dataclass(frozen=True)
class Reading:
    range: float
    source: Source

    @property
    def hit(self) -> bool:
        return math.isfinite(self.range)

    @property
    def clear(self) -> bool:
        return self.range == math.inf

    @property
    def invalid(self) -> bool:
        return math.isnan(self.range)


@dataclass(frozen=True)
class Evidence:
    """All that is known of one beam."""

    real: float
    ghost: float
    pool: float = math.inf  # also where there is no pool
    recent_hit: float = math.inf
    guard: float = math.inf
    wall: tuple[float, float] | None = None  # the pool explains a real hit between these


class HitMemory:
    """A sensor's last real hit, for when it goes blind."""

    def __init__(self) -> None:
        self._range = math.inf
        self._now = self._time = self._stamp = -math.inf  # only the stamp ignores reboots

    def _follow_clock(self, time: float) -> None:
        if not math.isfinite(time):
            return
        if time < self._now - CLOCK_JITTER:  # after a reboot the hit is as old as it was
            self._time += time - self._now
        self._now = time

    def note(self, real: float, time: float) -> None:
        self._follow_clock(time)
        if math.isfinite(real):
            self._range, self._time, self._stamp = real, self._now, self._now

    def recent(self, time: float) -> float:
        self._follow_clock(time)
        # One damaged time looks like a reboot and then a long wait, and must not age a hit.
        old = min(self._now - self._time, abs(self._now - self._stamp)) >= HIT_MEMORY
        return math.inf if old else self._range


def classify(number: float, minimum: float, maximum: float) -> float:
    """Turns a real sensor's number into a range."""
    if number == -math.inf:
        return minimum
    if not number > 0:
        return math.nan
    return math.inf if number >= maximum else float(number)


def fits(ghost: Sequence[float], pool: Sequence[float], beams: int) -> bool:
    """Whether a world's answer has ranges that make sense, for so many beams."""
    return len(ghost) == len(pool) == beams and all(
        not own < 0 and wall >= 0 for own, wall in zip(ghost, pool)
    )


def _min(beam: Evidence) -> Reading:
    # A blind sensor must never become a confident "far".
    limit = min(beam.pool, beam.recent_hit) if math.isnan(beam.real) else beam.real
    if beam.ghost < limit - TIE:
        return Reading(beam.ghost, "virtual")
    return Reading(beam.real, "real")


def _open(beam: Evidence) -> Reading:
    if beam.wall and beam.guard < beam.real < math.inf:
        near, far = beam.wall
        if near <= beam.real <= far:
            return Reading(beam.ghost, "virtual")
    return _min(beam)


def _virtual(beam: Evidence) -> Reading:
    return Reading(beam.ghost, "virtual")


# Each name is also the wire's: "min" is FUSION_MIN.
RULES: dict[Fusion, Callable[[Evidence], Reading]] = {
    "min": _min,
    "open": _open,
    "virtual": _virtual,
}


def fuse(mode: Fusion, beam: Evidence) -> Reading:
    return RULES[mode](beam)


def stale(mode: Fusion, real: float) -> Reading:
    # On the bench a real "clear" says nothing of the water that the robot believes it is in.
    return Reading(math.nan if mode == "virtual" and real == math.inf else real, "stale")
