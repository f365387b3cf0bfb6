"""A client for Ghostpool's server. docs/python.md is its manual."""

from .camera import Camera, Frame, Thing
from .env import Env
from .errors import BadIdentity, Cause, Error, Refused, Timeout, UnknownKey
from .fleet import Fleet
from .fusion import Mode, Reading, Source
from .localize import Localized
from .modem import Fate, Fix, Message, Modem
from .navigation import Measurement
from .own_world import BadScene, open_scene
from .pose import Pose
from .robot import Result, Robot, Sensor
from .sea import Conditions, Ctd, Magnetometer
from .snapshot import Event, Ghost, Obstacle, Snapshot
from .sonar import Sonar, SonarResult
from .subscription import Subscription
from .traffic import SeenVehicle
from .vehicle import Vehicle, VehicleState
from .world import World, connect

__all__ = [
    "BadIdentity",
    "Camera",
    "BadScene",
    "Cause",
    "Env",
    "Conditions",
    "Ctd",
    "Error",
    "Event",
    "Fate",
    "Fix",
    "Frame",
    "Fleet",
    "Ghost",
    "Localized",
    "Magnetometer",
    "Measurement",
    "Message",
    "Mode",
    "Modem",
    "Obstacle",
    "Pose",
    "Reading",
    "Refused",
    "Result",
    "Robot",
    "SeenVehicle",
    "Sensor",
    "Snapshot",
    "Sonar",
    "SonarResult",
    "Source",
    "Subscription",
    "Thing",
    "Timeout",
    "UnknownKey",
    "Vehicle",
    "VehicleState",
    "World",
    "connect",
    "open_scene",
]
