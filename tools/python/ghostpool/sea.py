"""The sea, CTDs and magnetometers. Temperatures are °C, and magnetic fields tesla.

What is not known is NaN.
"""

import math
from dataclasses import dataclass
from time import monotonic
from typing import Iterable, Sequence

from . import ghostpool_pb2 as pb
from . import sea_pb2
from .enums import enum_name
from .fusion import Fusion, Source
from .navigation import Vector
from .session import Session

MOST_PLACES = 2048  # in one request
MOST_VALUES = 16000  # in a supplied field
ANOMALY_LIFE = 1.0  # seconds
NOWHERE = (math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Conditions:
    time: float  # on the world's clock
    ground: str  # "sea", "none" (the scene has no seabed), "land", "no_data" or "outside"
    seabed: float  # its depth; negative on land
    ice: float  # the depth of its underside; NaN in open water
    surface: float  # its z, so negative on a crest
    temperature: float
    salinity: float
    sound_speed: float
    density: float
    pressure: float  # gauge, in pascals
    current: Vector
    wind: Vector
    magnetic_field: Vector
    trouble: str  # why something is not known, or ""


@dataclass(frozen=True)
class Ctd:
    temperature: float = math.nan
    salinity: float = math.nan
    conductivity: float = math.nan  # S/m
    sound_speed: float = math.nan
    depth: float = math.nan
    source: Source = "virtual"
    number: int = 0  # counts a virtual sensor's samples from 1
    time: float = math.nan  # when that measured it, on the world's clock


@dataclass(frozen=True)
class Magnetometer:
    field: Vector = NOWHERE  # in the sensor's frame
    total: float = math.nan
    source: Source = "virtual"
    number: int = 0
    time: float = math.nan


def _vector(numbers: Sequence[float]) -> Vector:
    return numbers[0], numbers[1], numbers[2]


def _conditions(time: float, found: sea_pb2.Conditions) -> Conditions:
    return Conditions(
        time,
        enum_name(found, "ground"),
        found.seabed,
        found.ice,
        found.surface,
        found.temperature,
        found.salinity,
        found.sound_speed,
        found.density,
        found.pressure,
        _vector(found.current),
        _vector(found.wind),
        _vector(found.magnetic_field),
        found.trouble,
    )


def _reading(message: sea_pb2.SeaReading) -> Ctd | Magnetometer:
    v = message.values
    if message.type == sea_pb2.SeaReading.CTD:
        return Ctd(v[0], v[1], v[2], v[3], v[4], number=message.number, time=message.time)
    return Magnetometer(_vector(v), v[3], number=message.number, time=message.time)


def _flat(values: object) -> list[float]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return [number for part in values for number in _flat(part)]
    return [float(values)]  # type: ignore[arg-type]


class Sea:
    """A world's `sea`."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def probe(
        self, north: float, east: float, down: float, time: float | None = None
    ) -> Conditions:
        """The seabed and the water at a place: now, or at a time on the world's clock."""
        return self.probe_many([(north, east, down)], time)[0]

    def probe_many(
        self, places: Iterable[Sequence[float]], time: float | None = None
    ) -> list[Conditions]:
        """The same at any number of places, all at one instant."""
        numbers = [number for x, y, z in places for number in (x, y, z)]
        found: list[Conditions] = []
        for first in range(0, len(numbers), 3 * MOST_PLACES):
            probe = sea_pb2.Probe(places=numbers[first : first + 3 * MOST_PLACES], time=time)
            probed = self._session.ask(pb.Request(probe=probe)).probed
            time = probed.time
            found += [_conditions(probed.time, place) for place in probed.places]
        return found

    def supply(
        self,
        corner: Sequence[float] = (0, 0, 0),
        spacing: Sequence[float] = (1, 1, 1),
        counts: Sequence[int] = (1, 1, 1),
        **fields: object,
    ) -> None:
        """Puts fields from your own model in place of the scene's, and of the last ones.

        The grid runs north, east and down. The fields are `temperature`, `salinity`, `northward`,
        `eastward` and `downward`, each indexed [down][north][east] or flat in that order.
        """
        values = {name: _flat(field) for name, field in fields.items()}
        if not 0 < sum(map(len, values.values())) <= MOST_VALUES:
            raise ValueError(f"the fields need from 1 to {MOST_VALUES} values in all")
        supply = sea_pb2.Supply(corner=corner, spacing=spacing, counts=counts, **values)
        self._session.ask(pb.Request(supply=supply))

    def withdraw(self) -> None:
        """Gives the sea back to the scene."""
        self._session.ask(pb.Request(supply=sea_pb2.Supply()))

    def readings(self, robot: str) -> dict[str, Ctd | Magnetometer]:
        """The newest reading of each of a robot's CTDs and magnetometers, by the sensor's name."""
        reply = self._session.ask(pb.Request(taste=sea_pb2.Taste(robot=robot)))
        known = sea_pb2.SeaReading.Type.values()
        return {r.sensor: _reading(r) for r in reply.sea_readings.readings if r.type in known}


class Anomalies:
    """A robot's `sea`. It adds the anomaly at the last pose that the world answered, so it never
    waits; if that is over a second old, the reading is "stale"."""

    def __init__(self, mode: Fusion) -> None:
        self._mode = mode
        self._newest = sea_pb2.SeaReadings()
        self._heard = -math.inf

    @property
    def trouble(self) -> str:
        """Such as "is on land", while the robot is where the scene has no data."""
        return self._newest.trouble

    def _note(self, readings: sea_pb2.SeaReadings) -> None:
        self._newest, self._heard = readings, monotonic()

    def fuse_ctd(
        self, temperature: float = math.nan, salinity: float = math.nan, *, sensor: str = ""
    ) -> Ctd:
        values, source = self._fuse(sea_pb2.SeaReading.CTD, sensor, [temperature, salinity])
        return Ctd(values[0], values[1], source=source)

    def fuse_magnetometer(
        self, field: Sequence[float] = NOWHERE, total: float = math.nan, *, sensor: str = ""
    ) -> Magnetometer:
        x, y, z = field
        values, source = self._fuse(sea_pb2.SeaReading.MAGNETOMETER, sensor, [x, y, z, total])
        return Magnetometer(_vector(values), values[3], source)

    def _fuse(self, kind: int, sensor: str, real: list[float]) -> tuple[list[float], Source]:
        fresh = self._newest.readings if monotonic() < self._heard + ANOMALY_LIFE else ()
        ghost = next((r for r in fresh if r.type == kind and sensor in ("", r.sensor)), None)
        if not ghost or not all(map(math.isfinite, ghost.anomaly[: len(real)])):
            return [math.nan] * len(real) if self._mode == "virtual" else real, "stale"
        if self._mode == "virtual":
            return list(ghost.values[: len(real)]), "virtual"
        pairs = list(zip(real, ghost.anomaly))
        changed = any(math.isfinite(value) and added for value, added in pairs)
        return [value + added for value, added in pairs], "virtual" if changed else "real"
