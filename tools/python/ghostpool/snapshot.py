"""What a spectator sees."""

from dataclasses import dataclass, field, replace
from typing import Mapping

from . import ghostpool_pb2 as pb
from . import world_pb2
from .enums import enum_name
from .modem import Fate, read_fate
from .pose import Pose, from_wire
from .traffic import Roll, SeenVehicle, SeenVehicles


@dataclass(frozen=True)
class Obstacle:
    name: str
    shape: str
    pose: Pose
    size: tuple[float, ...]  # along its own x, y and z; zeros for a mesh
    file: str
    scale: float
    colour: int  # 0xRRGGBB
    reflectivity: float


@dataclass(frozen=True)
class Ghost:
    name: str
    pose: Pose
    radius: float
    driver: str


@dataclass(frozen=True)
class Event:
    number: int  # a gap shows a loss
    time: float
    kind: str
    subject: str
    detail: str


@dataclass(frozen=True)
class Snapshot:
    time: float
    revision: int
    paused: bool
    obstacles: Mapping[str, Obstacle]
    ghosts: Mapping[str, Ghost]
    events: tuple[Event, ...]
    # A fleet of thousands is left out of some snapshots.
    vehicles: Mapping[str, SeenVehicle] = field(default_factory=dict)
    fates: tuple[Fate, ...] = ()  # of packets on the command link, since the last snapshot


def read_obstacle(wire: world_pb2.Obstacle) -> Obstacle:
    form = enum_name(wire, "shape"), from_wire(wire.pose), tuple(wire.size)
    return Obstacle(wire.name, *form, wire.file, wire.scale, wire.colour, wire.reflectivity)


def read_snapshot(reply: pb.Reply, listed: Mapping[int, Obstacle], roll: Roll) -> Snapshot:
    """`listed` is the last list of obstacles, by id."""
    wire = reply.snapshot
    moved = {mover.id: from_wire(mover.pose) for mover in wire.movers}
    return Snapshot(
        wire.time,
        reply.revision,
        wire.paused,
        {o.name: replace(o, pose=moved[id]) if id in moved else o for id, o in listed.items()},
        {g.name: Ghost(g.name, from_wire(g.pose), g.radius, g.driver) for g in wire.ghosts},
        tuple(Event(e.number, e.time, e.kind, e.subject, e.detail) for e in wire.events),
        SeenVehicles(roll, wire.traffic),
        fates=tuple(map(read_fate, wire.fates)),
    )
