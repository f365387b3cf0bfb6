"""A joined robot: real readings go in, and fused ones come out."""

import math
from collections import Counter, defaultdict, deque
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Mapping

from . import ghostpool_pb2 as pb
from . import sense_pb2
from .camera import Camera
from .enums import enum_name
from .errors import Error
from .fusion import RULES, Evidence, HitMemory, Fusion, Reading, classify, fits, fuse, stale
from .localize import Localized, Placing, read_localized
from .placement import Placement
from .pose import Pose, from_wire, is_usable, to_wire
from .sea import Anomalies
from .seat import Seat
from .session import Session
from .sonar import Sonar
from .track import Track
from .walls import Guard, WallWarning

POSE_TIMEOUT = 1.0  # seconds
MOST_UNREAD = 1024  # results of submit()


@dataclass(frozen=True)
class Sensor:
    name: str
    index: int
    type: str
    mount: Pose
    min: float
    max: float
    latency: float


@dataclass(frozen=True)
class Result:
    """One sample, fused. `result["fore"]` is that sensor's reading."""

    ticket: int
    time: float
    readings: Mapping[str, Reading]
    stale: bool
    contacts: tuple[str, ...]  # what the hull has begun to touch since the last result
    clearance: float = math.nan  # these three are NaN when stale
    pool_clearance: float = math.nan
    least_clearance: float = math.nan
    wall_warning: bool = False  # a real wall is near, and the mode may be hiding it
    localized: Localized | None = None

    def __getitem__(self, sensor: str) -> Reading:
        return self.readings[sensor]

    @property
    def in_contact(self) -> bool:
        return bool(self.contacts) or self.clearance < 0


@dataclass
class _Sample:
    ticket: int
    time: float
    limit: float
    real: dict[str, float]
    recent_hits: dict[str, float]
    guards: dict[str, float]
    placing: Placing  # a reply may come after the next has begun
    result: Result | None = None


class Robot:
    """Made by World.join()."""

    def __init__(
        self, session: Session, name: str, mode: Fusion, guard: float, deadline: float
    ) -> None:
        if mode not in RULES:
            raise ValueError(f"fusion is one of {', '.join(RULES)}, not {mode!r}")
        if not 0 <= guard < math.inf:
            raise ValueError("the guard is a finite number of metres, 0 or more")
        if not 0 <= deadline < math.inf:
            raise ValueError("the deadline is a finite number of seconds, 0 or more")
        self._session, self._mode, self._deadline = session, mode, deadline
        self._seat = Seat(session, name, deadline)
        robot = self._seat.description
        self.name = robot.name
        self.radius = robot.radius
        self.start = from_wire(robot.start)
        self.sensors = {s.name: _sensor(index, s) for index, s in enumerate(robot.sensors)}
        self.localizes = robot.localize == sense_pb2.LOCALIZE_WALLS
        self._has_pool = robot.pool.shape != sense_pb2.Pool.NONE
        self._track = Track(max((s.latency for s in robot.sensors), default=0))
        self._hits: defaultdict[str, HitMemory] = defaultdict(HitMemory)
        self._guards = {s.name: Guard(guard, s.latency) for s in robot.sensors}
        self._warning = WallWarning()
        self._placing = Placing()
        self._counts: Counter[str] = Counter()
        self._time = -math.inf
        self._sent_pose_time = -math.inf
        self._pose_missed = False  # since the last that was sent
        self._tickets = 0
        self._waiting: deque[_Sample] = deque()
        self._unread: deque[_Sample] = deque()
        self._contacts: list[str] = []
        self._guard = guard
        self._pose_arrived = -math.inf
        self.sonars: list[Sonar] = []  # those that have been opened
        self.sea = Anomalies(mode)
        session.tasks += [self._seat, self]

    @property
    def joined(self) -> bool:
        return self._seat.joined

    @property
    def problem(self) -> Error | None:
        """Why the world is not answering, if it is not."""
        return self._seat.problem

    def fuse(
        self,
        pose: Pose,
        real: Mapping[str, float],
        *,
        time: float | None = None,
        pose_time: float | None = None,
        jumped: bool = False,
    ) -> Result:
        """Moves the ghost and fuses the sensors named in `real`, within the deadline.

        `time` and `pose_time` are on the robot's clock; `jumped` says that it did not swim here.
        """
        sample = self._start(pose, real, time, pose_time, jumped)
        result = self._session.until(lambda: sample.result, math.inf)
        assert result  # _tend() gives one at the deadline
        return result

    def submit(
        self,
        pose: Pose,
        real: Mapping[str, float],
        *,
        time: float | None = None,
        pose_time: float | None = None,
        jumped: bool = False,
    ) -> int:
        """Like fuse(), but returns at once with the ticket that its result will carry."""
        if len(self._unread) >= MOST_UNREAD:
            raise ValueError(f"{MOST_UNREAD} results wait; collect them with next_result()")
        self._unread.append(self._start(pose, real, time, pose_time, jumped))
        return self._tickets

    def next_result(self) -> Result | None:
        """The result of the oldest submit(), if World.process() has settled it."""
        return self._unread.popleft().result if self.has_result else None

    @property
    def has_result(self) -> bool:
        return bool(self._unread and self._unread[0].result)

    def sonar(self, name: str = "", *, deadline: float = 0.1) -> Sonar:
        """Opens a multibeam, imaging, side-scan or profiling sonar; by default the first."""
        self.sonars.append(sonar := Sonar(self._session, name, self._place, deadline))
        self._track.keep(sonar.latency + POSE_TIMEOUT)
        return sonar

    def camera(self, name: str = "", *, deadline: float = 0.1) -> Camera:
        """Opens a camera; by default the first."""
        camera = Camera(self._session, name, self._place, deadline)
        self._track.keep(camera.latency + POSE_TIMEOUT)
        return camera

    def _place(self, time: float) -> Placement:
        """Where the ghost was at a time on the robot's clock, by the poses given so far."""
        age = max(abs(time - self._track.known_until), monotonic() - self._pose_arrived)
        pose = self._track.at(time) if self.joined and age < POSE_TIMEOUT else None
        speed = 0.0 if self._mode == "min" else math.hypot(*self._track.velocity())
        placed = Placement(pose, self._mode, self._guard, self._has_pool, speed)
        return placed.corrected(self._placing.found) if self.localizes else placed

    def _due(self) -> float:
        return self._waiting[0].limit if self._waiting else math.inf

    def _tend(self, now: float) -> None:
        while self._waiting:
            sample = self._waiting[0]
            if not sample.result:
                if self.joined and now < sample.limit:
                    return
                self._settle(sample, None)
            self._waiting.popleft()

    def _connection_lost(self) -> None:
        pass  # the seat is lost with it, so _tend() settles what was waiting

    def _start(
        self,
        pose: Pose,
        real: Mapping[str, float],
        time: float | None,
        pose_time: float | None,
        jumped: bool,
    ) -> _Sample:
        now = monotonic()
        time = now if time is None else time
        pose_time = time if pose_time is None else pose_time
        ranges = {name: self._classify(name, number) for name, number in real.items()}
        self._session.process()
        self._note_time(time, jumped)
        fresh = is_usable(pose) and abs(time - pose_time) <= POSE_TIMEOUT
        if fresh:
            self._note_pose(pose_time, pose)
        else:
            self._pose_missed = True
        for name, value in ranges.items():
            self._hits[name].note(value, time)
        recent = {name: self._hits[name].recent(time) for name in ranges}
        velocity = self._track.velocity()
        speed = math.hypot(*velocity)
        guards = {name: self._guards[name].advance(ranges[name], time, speed) for name in ranges}
        self._tickets += 1
        limit = now + self._deadline
        sample = _Sample(self._tickets, time, limit, ranges, recent, guards, self._placing)
        if fresh and self.joined and self._send(sample, pose, velocity):
            self._sent_pose_time, self._pose_missed = pose_time, False
        else:
            sample.limit = now
        self._counts.update(ranges.keys())
        self._waiting.append(sample)
        return sample

    def _note_time(self, time: float, jumped: bool) -> None:
        rebooted = time < self._time
        self._time = time
        if rebooted:
            for guard in self._guards.values():
                guard.forget()
        if rebooted or jumped:
            self._placing = Placing(self._placing.number + 1)
            self._break_track()

    def _note_pose(self, time: float, pose: Pose) -> None:
        if self._pose_missed and time - self._sent_pose_time > POSE_TIMEOUT:
            self._break_track()  # its path is unknown, but its frame and correction still hold
        self._track.add(time, pose)
        self._pose_arrived = monotonic()

    def _break_track(self) -> None:
        self._track.clear()
        self._seat.jumped, self._pose_missed = True, False

    def _classify(self, name: str, number: float) -> float:
        sensor = self.sensors.get(name)
        if not sensor:
            raise ValueError(f"{self.name} has no sensor {name!r}, only {list(self.sensors)}")
        if sensor.type != "range":
            raise ValueError(f"{name} is a {sensor.type}; this client fuses only range sensors")
        return classify(number, sensor.min, sensor.max)

    def _send(self, sample: _Sample, pose: Pose, velocity: list[float]) -> bool:
        sense = sense_pb2.Sense(
            time=sample.time,
            pose=to_wire(pose),
            jumped=self._seat.jumped,
            fusion=f"FUSION_{self._mode.upper()}",
            velocity=velocity,
            prior=sample.placing.prior(sample.time) if self.localizes else None,
        )
        for name, real in sample.real.items():
            sensor = self.sensors[name]
            then = self._track.at(sample.time - sensor.latency)
            moved = None if then == pose else to_wire(then)
            beam = sense_pb2.Beam(sensor=sensor.index, number=self._counts[name], pose=moved)
            # These three are for a server that records.
            beam.real, beam.guard = real, sample.guards[name]
            if math.isnan(real):
                beam.recent_hit = sample.recent_hits[name]
            if self.localizes:
                beam.age = sensor.latency
                if math.isfinite(real):
                    beam.heard.append(real)
            sense.beams.append(beam)
        sent = self._seat.send(
            pb.Request(sense=sense), partial(self._receive, sample, sense.jumped)
        )
        self._seat.jumped &= not sent
        return sent

    def _receive(self, sample: _Sample, jumped: bool, reply: pb.Reply) -> None:
        sensed = reply.sensed
        self._contacts += sensed.contacts  # told only once, so kept even from a late reply
        good = reply.HasField("sensed") and fits(sensed.ghost, sensed.pool, len(sample.real))
        self._seat.jumped |= jumped and not good  # the world has yet to hear of the jump
        if good:  # even a late reply tells where the robot and the walls are
            sample.placing.note(sample.time, sensed)
            self._warning.note(sample.time, sensed)
            self.sea._note(sensed.sea)
        if not sample.result:
            self._settle(sample, sensed if good else None)

    def _settle(self, sample: _Sample, sensed: sense_pb2.Sensed | None) -> None:
        contacts, self._contacts = tuple(self._contacts), []
        localized = None if sensed is None else read_localized(sensed)
        lost = localized.lost if localized else self.localizes
        result = partial(
            Result,
            sample.ticket,
            sample.time,
            contacts=contacts,
            wall_warning=self._mode != "min" and self._warning.holds(self._time),
            localized=localized,
        )
        if sensed is None or lost:
            readings = {name: stale(self._mode, real) for name, real in sample.real.items()}
            sample.result = result(readings, stale=True)
            return
        sample.result = result(
            self._fuse(sample, sensed, sure=not localized or localized.sure),
            stale=False,
            clearance=sensed.clearance,
            pool_clearance=sensed.pool_clearance,
            least_clearance=sensed.least_clearance,
        )

    def _fuse(self, sample: _Sample, sensed: sense_pb2.Sensed, sure: bool) -> dict[str, Reading]:
        explains = sure and len(sensed.wall) == 2 * len(sample.real)
        readings = {}
        for i, (name, real) in enumerate(sample.real.items()):
            beam = Evidence(
                real,
                sensed.ghost[i],
                pool=sensed.pool[i] if self._has_pool else math.inf,
                recent_hit=sample.recent_hits[name],
                guard=sample.guards[name],
                wall=(sensed.wall[2 * i], sensed.wall[2 * i + 1]) if explains else None,
            )
            readings[name] = fuse(self._mode, beam)
        return readings


def _sensor(index: int, sensor: sense_pb2.Sensor) -> Sensor:
    kind = enum_name(sensor, "type")
    mount = from_wire(sensor.mount)
    return Sensor(sensor.name, index, kind, mount, sensor.min, sensor.max, sensor.latency)
