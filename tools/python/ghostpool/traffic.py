"""The vehicles of a snapshot, unpacked only when they are asked for."""

import math
import struct
from dataclasses import dataclass
from typing import Iterator, Mapping, Sequence

from .enums import enum_name
from .fleet_pb2 import Traffic, VehicleGroup
from .pose import Pose

PACKED_POSE = struct.Struct("<3f4h")


@dataclass(frozen=True)
class SeenVehicle:
    name: str
    model: str
    pose: Pose
    shape: str
    size: tuple[float, ...]  # of its hull, along the body's axes
    in_contact: bool
    diverged: bool
    driven: bool  # by a controller
    away: bool = False  # a linked world moves it
    unseen: bool = False  # it is out of this world's sight, so its pose is old


def names_in(groups: Sequence[VehicleGroup]) -> Iterator[str]:
    for group in groups:
        stem = group.robot.name
        yield from (f"{stem}-{i + 1}" for i in range(group.count)) if group.count > 1 else (stem,)


class Roll:
    """Every vehicle's number and group, by its name."""

    def __init__(self, groups: Sequence[VehicleGroup] = ()) -> None:
        members = (group for group in groups for _ in range(group.count))
        self.places = dict(zip(names_in(groups), enumerate(members)))


class SeenVehicles(Mapping[str, SeenVehicle]):
    def __init__(self, roll: Roll, traffic: Traffic) -> None:
        self._poses, self._marks = traffic.poses, traffic.marks
        self._places = roll.places if len(self._marks) == len(roll.places) else {}

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __getitem__(self, name: str) -> SeenVehicle:
        index, group = self._places[name]
        x, y, z, *attitude = PACKED_POSE.unpack_from(self._poses, index * PACKED_POSE.size)
        length = math.hypot(*attitude) or 1
        pose = Pose(x, y, z, *(part / length for part in attitude))
        marks = (bool(self._marks[index] & bit) for bit in (1, 2, 4, 8, 16))
        shape = enum_name(group, "shape")
        return SeenVehicle(name, group.model, pose, shape, tuple(group.size), *marks)
