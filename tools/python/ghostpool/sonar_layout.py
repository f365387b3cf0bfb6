"""Where a sonar ping's beams and samples lie."""

import math
from dataclasses import dataclass
from typing import Sequence

from . import sonar_pb2

MOST_BEAMS, MOST_BINS, MOST_SAMPLES = 1024, 8192, 1 << 22


@dataclass(frozen=True)
class SonarLayout:
    bearings: tuple[float, ...]  # radians about the sensor's z, clockwise from its +x
    bins: int  # 0 for a sonar that gives ranges
    start: float  # the ranges that the bins span
    end: float

    @property
    def beams(self) -> int:
        return len(self.bearings)

    def _spread(self, beams: int) -> Sequence[float]:
        """Bearings for another number of beams over the same fan."""
        if beams == self.beams:
            return self.bearings
        fov = (self.bearings[-1] - self.bearings[0]) * self.beams / (self.beams - 1)
        return [fov * (2 * i + 1 - beams) / (2 * beams) for i in range(beams)]

    def _beams_at(self, bearings: Sequence[float]) -> Sequence[int]:
        """For each bearing, the nearest of these beams, which are evenly spread."""
        if bearings == self.bearings:
            return range(self.beams)
        step = (self.bearings[-1] - self.bearings[0]) / max(self.beams - 1, 1) or 1
        places = ((math.remainder(b, math.tau) - self.bearings[0]) / step for b in bearings)
        return [min(max(round(place), 0), self.beams - 1) for place in places]

    def _check(self, sidescan: bool, pictures: bool) -> None:
        most = 2 if sidescan else MOST_BEAMS
        if not 1 <= self.beams <= most:
            raise ValueError(f"the ping has {self.beams} beams; give 1 to {most}")
        most = min(MOST_BINS, MOST_SAMPLES // self.beams)
        if pictures and not 1 <= self.bins <= most:
            raise ValueError(
                f"the ping has {self.bins} bins; with {self.beams} beams, give 1 to {most}"
            )
        if not 0 <= self.start <= self.end - 1e-3 < 1e6:
            raise ValueError(
                f"the ping reaches from {self.start} to {self.end} m; "
                "give a start of 0 or more, and a greater end"
            )
        for beam, bearing in enumerate(self.bearings):
            if not abs(bearing) <= math.tau:
                raise ValueError(
                    f"beam {beam} has the bearing {bearing}; give radians, within a turn of zero"
                )

    def _to_wire(self) -> sonar_pb2.SonarLayout:
        return sonar_pb2.SonarLayout(
            bearings=self.bearings, bins=self.bins, start=self.start, end=self.end
        )
