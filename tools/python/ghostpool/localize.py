"""The client's part in localizing: it keeps what a restarted world needs to go on."""

import math
from dataclasses import dataclass

from . import sense_pb2
from .pose import Pose, from_wire

# Each pair is a sigma of position and of heading, in metres and radians.
DRIFT = 0.02, math.radians(0.1)  # in a second
LOST = 0.5, math.radians(15)
SURE = 0.3, math.radians(8)


@dataclass(frozen=True)
class Localized:
    """Where the pool's walls put the robot."""

    pose: Pose
    position_sigma: float  # in its worst direction
    yaw_sigma: float
    lost: bool  # the pose is a guess
    sure: bool  # enough for open fusion to hide the walls
    rotation_unobservable: bool  # about the centre of a round pool


def read_localized(sensed: sense_pb2.Sensed) -> Localized | None:
    if not sensed.HasField("localized"):
        return None
    found = sensed.localized
    tight = found.wall_position_sigma <= SURE[0] and found.wall_heading_sigma <= SURE[1]
    return Localized(
        pose=from_wire(found.pose),
        position_sigma=found.correction.position_sigma,
        yaw_sigma=found.correction.heading_sigma,
        lost=found.lost,
        sure=tight and not found.lost,
        rotation_unobservable=found.rotation_unobservable,
    )


class Placing:
    """One unbroken run of reported poses, and its last correction."""

    def __init__(self, number: int = 1) -> None:
        self.number = number
        self._last: tuple[float, sense_pb2.Localized] | None = None

    def note(self, time: float, sensed: sense_pb2.Sensed) -> None:
        if sensed.localized.HasField("correction"):
            self._last = time, sensed.localized

    @property
    def found(self) -> sense_pb2.Localized | None:
        return self._last[1] if self._last else None

    def prior(self, time: float) -> sense_pb2.Prior:
        prior = sense_pb2.Prior(placing=self.number)
        if self._last:
            then, found = self._last
            least = LOST if found.lost else (0, 0)
            grown, age = prior.correction, time - then
            grown.CopyFrom(found.correction)
            grown.position_sigma = max(grown.position_sigma + DRIFT[0] * age, least[0])
            grown.heading_sigma = max(grown.heading_sigma + DRIFT[1] * age, least[1])
        return prior
