"""A client for Ghostpool's server. docs/python.md is its manual.

Only the names in __all__ are public. The modules inside the package may change.
"""

from .camera import Camera, FrameResult, SeenThing
from .env import Env
from .errors import BadIdentity, Cause, Error, Refused, Timeout, UnknownKey
from .fleet import Fleet
from .fusion import Fusion, Reading, Source
from .localize import Localized
from .modem import Fate, Fix, Message, Modem
from .navigation import Measurement
from .own_world import BadScene, open_scene
from .pose import Pose
from .robot import Result, Robot, Sensor
from .sea import Anomalies, Conditions, Ctd, Magnetometer, Sea
from .snapshot import Event, Ghost, Obstacle, Snapshot
from .sonar import Sonar, SonarResult
from .sonar_layout import SonarLayout
from .subscription import Subscription
from .traffic import SeenVehicle
from .vehicle import Vehicle, VehicleState
from .world import World, connect

__version__ = "0.1.0"

__all__ = [
    "Anomalies",
    "BadIdentity",
    "BadScene",
    "Camera",
    "Cause",
    "Conditions",
    "Ctd",
    "Env",
    "Error",
    "Event",
    "Fate",
    "Fix",
    "Fleet",
    "FrameResult",
    "Fusion",
    "Ghost",
    "Localized",
    "Magnetometer",
    "Measurement",
    "Message",
    "Modem",
    "Obstacle",
    "Pose",
    "Reading",
    "Refused",
    "Result",
    "Robot",
    "Sea",
    "SeenThing",
    "SeenVehicle",
    "Sensor",
    "Snapshot",
    "Sonar",
    "SonarLayout",
    "SonarResult",
    "Source",
    "Subscription",
    "Timeout",
    "UnknownKey",
    "Vehicle",
    "VehicleState",
    "World",
    "connect",
    "open_scene",
]
