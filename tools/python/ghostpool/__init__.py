"""A client for Ghostpool's server. docs/python.md is its manual."""

from .camera import Camera, Frame, Thing
from .errors import BadIdentity, Cause, Error, Refused, Timeout, UnknownKey
from .fusion import Mode, Reading, Source
from .localize import Localized
from .navigation import Measurement
from .pose import Pose
from .robot import Result, Robot, Sensor
from .snapshot import Event, Ghost, Obstacle, Snapshot
from .sonar import Sonar, SonarResult
from .subscription import Subscription
from .world import World, connect

__all__ = [
    "BadIdentity",
    "Camera",
    "Cause",
    "Error",
    "Event",
    "Frame",
    "Ghost",
    "Localized",
    "Measurement",
    "Mode",
    "Obstacle",
    "Pose",
    "Reading",
    "Refused",
    "Result",
    "Robot",
    "Sensor",
    "Snapshot",
    "Sonar",
    "SonarResult",
    "Source",
    "Subscription",
    "Thing",
    "Timeout",
    "UnknownKey",
    "World",
    "connect",
]
