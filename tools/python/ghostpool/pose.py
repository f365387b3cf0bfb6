"""Where a body is."""

import math
from typing import NamedTuple

from . import sense_pb2

FARTHEST = 1e6  # metres from the origin


class Pose(NamedTuple):
    """Metres north, east and down, and the attitude of a forward-right-down body."""

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    qw: float = 1.0
    qx: float = 0.0
    qy: float = 0.0
    qz: float = 0.0

    @classmethod
    def from_rpy(
        cls, x: float, y: float, z: float, roll: float = 0, pitch: float = 0, yaw: float = 0
    ) -> "Pose":
        """The angles are in radians, applied as Rz(yaw) Ry(pitch) Rx(roll)."""
        if not math.isfinite(roll + pitch + yaw):
            return cls(x, y, z, math.nan)  # gives stale readings, where cos() would raise
        cr, cp, cy = (math.cos(angle / 2) for angle in (roll, pitch, yaw))
        sr, sp, sy = (math.sin(angle / 2) for angle in (roll, pitch, yaw))
        qw, qx = cr * cp * cy + sr * sp * sy, sr * cp * cy - cr * sp * sy
        qy, qz = cr * sp * cy + sr * cp * sy, cr * cp * sy - sr * sp * cy
        return cls(x, y, z, qw, qx, qy, qz)

    @property
    def position(self) -> tuple[float, float, float]:
        return self.x, self.y, self.z

    @property
    def rpy(self) -> tuple[float, float, float]:
        """Roll, pitch and yaw, as from_rpy() takes them."""
        w, x, y, z = _attitude(self)
        # Half angles, which stay exact where the nose points straight up or down.
        plus, minus = math.atan2(z + x, w - y), math.atan2(z - x, w + y)
        pitch = 2 * math.atan2(math.hypot(w + y, z - x), math.hypot(w - y, z + x)) - math.pi / 2
        return math.remainder(plus - minus, math.tau), pitch, math.remainder(plus + minus, math.tau)


def is_usable(pose: Pose) -> bool:
    return all(map(math.isfinite, pose)) and math.hypot(*pose.position) <= FARTHEST


def to_wire(pose: Pose) -> sense_pb2.Pose:
    return sense_pb2.Pose(**pose._asdict())


def from_wire(pose: sense_pb2.Pose) -> Pose:
    attitude = pose.qw, pose.qx, pose.qy, pose.qz
    return Pose(pose.x, pose.y, pose.z, *(attitude if any(attitude) else ()))


def blend(start: Pose, end: Pose, share: float) -> Pose:
    """Moves and turns at a steady rate; a share over 1 carries on past the end."""
    first, second = _attitude(start), _attitude(end)
    cosine = sum(a * b for a, b in zip(first, second))
    angle = math.acos(min(abs(cosine), 1))
    keep, take = 1 - share, share
    if angle > 1e-6:
        keep, take = (math.sin(part * angle) / math.sin(angle) for part in (keep, take))
    if cosine < 0:
        take = -take  # the short way round
    position = (a + (b - a) * share for a, b in zip(start.position, end.position))
    return Pose(*position, *(keep * a + take * b for a, b in zip(first, second)))


def _attitude(pose: Pose) -> list[float]:
    norm = math.hypot(*pose[3:])
    return [part / norm for part in pose[3:]] if norm else [1, 0, 0, 0]
