"""One virtual vehicle. Metres, seconds and radians, north-east-down."""

import math
from dataclasses import dataclass
from typing import Callable, Iterable, Literal, Mapping, Sequence

from .fleet_pb2 import VehicleGroup, VehicleOrder, VehicleReport
from .navigation import Measurement, read_navigation
from .pose import Pose, from_wire, to_wire

Point = Sequence[float]


@dataclass(frozen=True)
class VehicleState:
    time: float  # on the world's clock
    pose: Pose
    velocity: tuple[float, ...]  # over the ground, in the body's frame: u, v, w, p, q and r
    # Each beam sensor's newest: inf is clear and nan invalid. Of several bearings, the nearest.
    ranges: Mapping[str, float]
    scans: Mapping[str, tuple[float, ...]]  # all of its bearings, evenly round from +x
    range_times: Mapping[str, float]  # when each was measured; nan until it has been
    navigation: Mapping[str, Measurement]
    contacts: tuple[str, ...]  # what it touches now
    collisions: int  # since it started
    diverged: bool
    charge: float  # joules left, if it has a battery
    waypoint: int  # how many points of its route it has passed


def read_state(report: VehicleReport, group: VehicleGroup, time: float) -> VehicleState:
    readings = {s.name: reading for s, reading in zip(group.robot.sensors, report.readings)}
    scans = {name: tuple(reading.ranges) for name, reading in readings.items()}
    return VehicleState(
        time,
        from_wire(report.pose),
        tuple(report.velocity),
        {
            name: min((r for r in scan if not math.isnan(r)), default=math.nan)
            for name, scan in scans.items()
        },
        scans,
        {name: reading.time for name, reading in readings.items()},
        read_navigation(report.navigation),
        tuple(report.contacts),
        report.collisions,
        report.diverged,
        report.charge,
        report.waypoint,
    )


class Vehicle:
    """Given by a Fleet, whose next exchange sends its orders and renews its `state`.

    An order stands until another replaces it, and takes the vehicle from the scene's commands.
    """

    def __init__(
        self,
        name: str,
        group: VehicleGroup,
        state: VehicleState,
        gather: Callable[[VehicleOrder], None],
    ) -> None:
        self.name, self.state = name, state
        self.model = group.model
        self.inputs, self.actuators = tuple(group.inputs), tuple(group.actuators)
        self.sensors = {sensor.name: sensor.max for sensor in group.robot.sensors}
        self._gather = gather

    def set(self, inputs: Mapping[str, float] | None = None, **more: float) -> None:
        """Sets actuators, forces such as surge, or the autopilots: depth, heading and speed."""
        values = {**(inputs or {}), **more}
        self._order(VehicleOrder(set=list(values), values=list(values.values())))

    def shares(self, shares: Iterable[float]) -> None:
        """Commands each of `actuators` in turn, from -1 through 0 (at rest) to 1."""
        self._order(VehicleOrder(shares=list(shares)))

    def waypoints(self, points: Iterable[Point]) -> None:
        """Passes them in order, and stays at the last."""
        self._order(VehicleOrder(course=VehicleOrder.WAYPOINTS, points=_flatten(points)))

    def patrol(self, points: Iterable[Point]) -> None:
        self._order(VehicleOrder(course=VehicleOrder.PATROL, points=_flatten(points)))

    def station(self, point: Point) -> None:
        self._order(VehicleOrder(course=VehicleOrder.STATION, points=_flatten([point])))

    def follow(self, leader: str, distance: float = 0) -> None:
        """The leader may be real or virtual. A distance of 0 is a few lengths."""
        self._order(VehicleOrder(course=VehicleOrder.FOLLOW, leader=leader, distance=distance))

    def avoid(self, distance: float) -> None:
        """Has the autopilots steer round things by this much; 0 turns that off."""
        self._order(VehicleOrder(avoid=distance or -1))

    def stop(self) -> None:
        self._order(VehicleOrder(course=VehicleOrder.STOP))

    def motion(self, motion: Literal["forces", "kinematic", "reported"]) -> None:
        self._order(VehicleOrder(motion=f"MOTION_{motion.upper()}"))

    def place(self, pose: Pose) -> None:
        """Puts it there, at rest; in reported motion, moving as its poses do."""
        self._order(VehicleOrder(pose=to_wire(pose)))

    def fault(self, fault: Literal["dead", "stuck", "silent", "mend"], part: str) -> None:
        """An actuator is dead, a sensor stuck or silent; either is mended."""
        self._order(VehicleOrder(fault=fault.upper(), part=part))

    def release(self) -> None:
        """Stops it, and gives it back to the scene's later commands."""
        self._order(VehicleOrder(release=True))

    def _order(self, order: VehicleOrder) -> None:
        order.vehicle = self.name
        self._gather(order)


def _flatten(points: Iterable[Point]) -> list[float]:
    return [number for x, y, z in points for number in (x, y, z)]
