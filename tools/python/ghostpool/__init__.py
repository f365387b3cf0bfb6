"""A client for Ghostpool's server. docs/python.md is its manual."""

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
    "Cause",
    "Error",
    "Event",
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
    "Timeout",
    "UnknownKey",
    "World",
    "connect",
]
