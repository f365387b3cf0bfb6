"""A connection to one world."""

import json
import math
from contextlib import suppress
from typing import Mapping, Sequence

from . import ghostpool_pb2 as pb
from .camera import Camera
from .errors import Error
from .fleet import Fleet
from .fusion import Fusion
from .identity import FilePath, read_identity
from .link import Link
from .modem import Modem
from .navigation import Measurement, read_navigation
from .navigation_pb2 import Navigate
from .pose import Pose, to_wire
from .robot import Robot
from .sea import Sea
from .session import Session
from .subscription import Subscription
from .world_pb2 import Edit

FAREWELL = 0.5  # seconds to wait for a `leave`; the world forgets a silent agent anyway


def connect(
    identity: FilePath, world: str, *, server: str | None = None, timeout: float = 10.0
) -> "World":
    """`world` is NAME or TEAM/NAME. `timeout` bounds each call that has no deadline of its own."""
    session = Session(Link(read_identity(identity, server)), world, timeout)
    try:
        session.ask(pb.Request(heartbeat=pb.Empty()), to_world=False)
    except BaseException:
        session.link.close()
        raise
    return World(session)


class World:
    """Made by connect(). It is for one thread at a time."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._robot: Robot | None = None
        self._fleet: Fleet | None = None
        self._modem: Modem | None = None
        self._subscription: Subscription | None = None
        self.sea = Sea(session)

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Gives up the robot, so that another agent may have it at once."""
        if self._session.link.closed:
            return
        self._session.tasks.clear()
        try:
            if (
                self._fleet is not None
                or self._subscription
                or (self._robot and self._robot.joined)
            ):
                with suppress(Error):
                    self._session.ask(pb.Request(leave=pb.Empty()), seconds=FAREWELL)
        finally:
            self._session.link.close()

    def join(
        self, robot: str = "", *, fusion: Fusion = "min", guard: float = 1.0, deadline: float = 0.02
    ) -> Robot:
        """Takes charge of a robot. Any fusion but "min" can hide a real wall from it.

        In "open", a real hit within `guard` metres always stays.
        """
        if self._robot:
            raise Error(f"this connection drives {self._robot.name}; connect again for another")
        self._robot = Robot(self._session, robot, fusion, guard, deadline)
        return self._robot

    @property
    def fleet(self) -> Fleet:
        """The virtual vehicles, by name."""
        if self._fleet is None:
            self._fleet = Fleet(self._session)
        return self._fleet

    def subscribe(self, period: float = 0.1) -> Subscription:
        """Asks for a snapshot every `period` seconds, in place of any earlier subscription."""
        if not 0.02 <= period < math.inf:
            raise ValueError("the period is a finite number of seconds, 0.02 or more")
        if self._subscription:
            self._subscription.close()
        self._subscription = Subscription(self._session, period)
        return self._subscription

    def camera(self, vehicle: str, name: str = "", *, deadline: float = 1.0) -> Camera:
        """Opens a virtual vehicle's camera; by default its first."""
        return Camera(self._session, name, None, deadline, vehicle)

    def navigation(self, robot: str) -> dict[str, Measurement]:
        """The newest reading of each of a robot's navigation sensors, by the sensor's name."""
        reply = self._session.ask(pb.Request(navigate=Navigate(robot=robot)))
        return read_navigation(reply.navigation)

    @property
    def modem(self) -> Modem:
        """The command link, for the robot that was joined and the vehicles that are driven."""
        self._modem = self._modem or Modem(self._session)
        return self._modem

    def fileno(self) -> int:
        """Readable when process() has work. It stays the same through outages."""
        return self._session.link.fileno()

    def timeout(self) -> float:
        """How long to wait on fileno() at most. Ask just before each wait."""
        if self._modem and self._modem.has_mail:
            return 0
        robot = self._robot
        ready = robot and (robot.has_result or any(sonar.has_result for sonar in robot.sonars))
        return 0 if ready else self._session.timeout()

    def process(self) -> None:
        """Takes in replies, settles late samples, sends heartbeats and rejoins. Never blocks."""
        self._session.process()

    def sleep(self, seconds: float) -> None:
        """Like time.sleep(), but the robot stays joined."""
        self._session.until(lambda: None, seconds)

    def add(self, obstacle: str | Mapping[str, object], *, force: bool = False) -> str:
        """Adds an obstacle, written as in a scene, and returns its name."""
        if not isinstance(obstacle, str):
            obstacle = json.dumps(dict(obstacle), ensure_ascii=False)  # JSON is YAML
        return self._edit(Edit(action=Edit.ADD, definition=obstacle, force=force))

    def move(self, name: str, to: Pose | Sequence[float], *, force: bool = False) -> None:
        """Moves it to a pose, or to (north, east, down) with the attitude that it has."""
        if isinstance(to, Pose):
            edit = Edit(pose=to_wire(to))
        else:
            x, y, z = to
            edit = Edit(pose=to_wire(Pose(x, y, z)), keep_attitude=True)
        edit.action, edit.name, edit.force = Edit.MOVE, name, force
        self._edit(edit)

    def remove(self, name: str) -> None:
        self._edit(Edit(action=Edit.REMOVE, name=name))

    def pause(self) -> None:
        """Stops the world's clock; robots go on getting readings."""
        self._edit(Edit(action=Edit.PAUSE))

    def resume(self) -> None:
        self._edit(Edit(action=Edit.RESUME))

    def reset(self, *, force: bool = False) -> None:
        """Undoes every edit, and sets the clock to zero."""
        self._edit(Edit(action=Edit.RESET, force=force))

    def _edit(self, edit: Edit) -> str:
        return self._session.ask(pb.Request(edit=edit)).edited.name
