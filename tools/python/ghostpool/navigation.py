"""Navigation sensors. Vectors are in the sensor's own frame, forward-right-down."""

from dataclasses import dataclass
from typing import Any

from .enums import enum_name
from .navigation_pb2 import Navigation, NavigationReading

Vector = tuple[float, float, float]

# Each type's fields, in the wire's order, with how many numbers each takes.
LAYOUTS = {
    "imu": {"force": 3, "spin": 3, "rpy": 3},
    "pressure": {"depth": 1, "pressure": 1},
    "compass": {"heading": 1, "field": 3},
    "gps": {"north": 1, "east": 1, "latitude": 1, "longitude": 1},
    "dvl": {"velocity": 3, "altitude": 1},
}


@dataclass(frozen=True)
class Measurement:
    """One sensor's newest reading. What it does not measure is None, as is all when not valid."""

    type: str
    number: int  # counts its samples from 1; 0 if it has given none
    time: float  # when it was measured, on the world's clock
    valid: bool  # False with no sample, no fix or no bottom lock
    force: Vector | None = None  # specific, so (0, 0, -9.81) at rest
    spin: Vector | None = None
    rpy: Vector | None = None
    depth: float | None = None
    pressure: float | None = None  # absolute, in pascals
    heading: float | None = None  # magnetic
    field: Vector | None = None  # tesla
    north: float | None = None
    east: float | None = None
    latitude: float | None = None  # radians; NaN if the scene has no origin
    longitude: float | None = None
    velocity: Vector | None = None
    altitude: float | None = None


def read_measurement(message: NavigationReading) -> Measurement:
    kind, values = enum_name(message, "type"), list(message.values)
    layout = LAYOUTS.get(kind, {})
    valid = 0 < sum(layout.values()) <= len(values)
    fields: dict[str, Any] = {}
    for name, size in layout.items() if valid else ():
        fields[name], values = values[0] if size == 1 else tuple(values[:size]), values[size:]
    return Measurement(kind, message.number, message.time, valid, **fields)


def read_navigation(message: Navigation) -> dict[str, Measurement]:
    return {reading.sensor: read_measurement(reading) for reading in message.readings}
