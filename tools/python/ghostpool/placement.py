"""Where the robot was, for a sensor whose data does not come in samples."""

import math
from dataclasses import dataclass, replace

from . import sense_pb2
from .fusion import Fusion
from .localize import SURE
from .pose import Pose


@dataclass(frozen=True)
class Placement:
    pose: Pose | None  # None if the world can have no part in the reading
    mode: Fusion
    guard: float  # before it is widened
    has_pool: bool
    speed: float = 0.0
    position_sigma: float = 0.0
    heading_sigma: float = 0.0

    def corrected(self, found: sense_pb2.Localized | None) -> "Placement":
        """For a robot that is localized. The walls stay while its pose is uncertain."""
        if found is None or found.lost or not self.pose:
            return replace(self, pose=None)
        sigmas = found.wall_position_sigma, found.wall_heading_sigma
        sure = sigmas[0] <= SURE[0] and sigmas[1] <= SURE[1]
        return replace(
            self,
            pose=_apply(found.correction, self.pose),
            mode="min" if self.mode == "open" and not sure else self.mode,
            position_sigma=sigmas[0],
            heading_sigma=sigmas[1],
        )


def _apply(by: sense_pb2.Correction, pose: Pose) -> Pose:
    cos, sin = math.cos(by.yaw), math.sin(by.yaw)
    w, z = math.cos(by.yaw / 2), math.sin(by.yaw / 2)
    return Pose(
        by.x + cos * pose.x - sin * pose.y,
        by.y + sin * pose.x + cos * pose.y,
        pose.z,
        w * pose.qw - z * pose.qz,
        w * pose.qx - z * pose.qy,
        w * pose.qy + z * pose.qx,
        w * pose.qz + z * pose.qw,
    )
