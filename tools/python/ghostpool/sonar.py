"""A multibeam, imaging, side-scan or profiling sonar: real pings go in, and fused ones come out."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from time import monotonic
from typing import Any, Callable, Sequence

from . import ghostpool_pb2 as pb
from . import sonar_pb2
from .enums import enum_name
from .fusion import Evidence, HitMemory, Fusion, Reading, classify, fits, fuse, stale
from .placement import Placement
from .pose import from_wire, to_wire
from .session import Session
from .sonar_layout import SonarLayout
from .walls import Guard


@dataclass(frozen=True)
class SonarResult:
    """One ping, fused. If it is stale, the data is the real data."""

    time: float
    layout: SonarLayout
    stale: bool
    picture: Any = None  # a NumPy array like the real one, with a row for each beam
    readings: tuple[Reading, ...] = ()  # or one of these for each beam
    ghost: Any = None  # the ghost's levels alone: an array, or bytes with one for each range


@dataclass
class _Ping:
    time: float
    layout: SonarLayout
    mode: Fusion
    limit: float
    has_real: bool
    samples: Any = None
    ranges: list[float] = field(default_factory=list)
    recent_hits: list[float] = field(default_factory=list)
    guards: list[float] = field(default_factory=list)
    result: SonarResult | None = None


class Sonar:
    """Made by Robot.sonar()."""

    def __init__(
        self, session: Session, name: str, place: Callable[[float], Placement], deadline: float
    ) -> None:
        if not 0 <= deadline < math.inf:
            raise ValueError("the deadline is a finite number of seconds, 0 or more")
        listed = session.ask(pb.Request(list_sonars=pb.Empty())).sonars
        sonar = next((s for s in listed.sonars if name in ("", s.name)), None)
        if sonar is None:
            names = [s.name for s in listed.sonars]
            raise ValueError(f"the robot has no imaging sonar {name!r}, only {names}")
        self.name, self.type, self.mount = (
            sonar.name,
            enum_name(sonar, "kind"),
            from_wire(sonar.mount),
        )
        self.min, self.latency, self.rate = sonar.min, sonar.latency, sonar.rate
        usual = sonar.layout
        self.layout = SonarLayout(tuple(usual.bearings), usual.bins, usual.start, usual.end)
        self.pings = self.stale_pings = 0
        self._session, self._place, self._deadline = session, place, deadline
        self._wants_real = listed.wants_real
        self._hits: defaultdict[int, HitMemory] = defaultdict(HitMemory)
        self._guards: dict[int, Guard] = {}
        self._ping: _Ping | None = None
        self._busy_until = -math.inf  # pings never queue up behind one that is late
        session.tasks.append(self)

    def fuse(self, real: Any = None, **how: Any) -> SonarResult:
        """Like submit(), but waits for the result, no longer than the deadline."""
        self._ping = None
        self.submit(real, **how)
        result = self._session.until(self.next_result, math.inf)
        assert result  # _tend() gives one at the deadline
        return result

    def submit(
        self,
        real: Any = None,
        *,
        time: float | None = None,
        bearings: Sequence[float] | None = None,
        start: float = 0.0,
        end: float | None = None,
    ) -> None:
        """Takes a picture with a row for each beam, or a range for each; None for no real sonar.

        The ping is placed by the poses given to the robot. What is left out is as in the scene.
        """
        now = monotonic()
        time = now if time is None else time
        if self._ping:
            raise ValueError("collect the last ping with next_result()")
        if not math.isfinite(time):
            raise ValueError("the ping's time is a finite number of seconds")
        samples = _pictures().check(real) if real is not None and self.layout.bins else None
        layout = self._layout_of(real if samples is None else samples, bearings, start, end)
        self._session.process()
        place = self._place(time - self.latency)
        mode = "virtual" if real is None else place.mode
        ping = self._ping = _Ping(time, layout, mode, now, real is not None, samples)
        if not layout.bins:
            numbers = [math.nan] * layout.beams if real is None else real
            ping.ranges = [classify(number, self.min, layout.end) for number in numbers]
        self._remember(ping, place)
        if now >= self._busy_until and self._send(ping, place):
            ping.limit = now + self._deadline
            self._busy_until = ping.limit + 1
        self.pings += 1

    def next_result(self) -> SonarResult | None:
        """The result of submit(), if World.process() has settled it."""
        result = self._ping.result if self._ping else None
        if result:
            self._ping = None
        return result

    @property
    def has_result(self) -> bool:
        return bool(self._ping and self._ping.result)

    def _due(self) -> float:
        return self._ping.limit if self._ping and not self._ping.result else math.inf

    def _tend(self, now: float) -> None:
        if self._ping and not self._ping.result and now >= self._ping.limit:
            self._settle_stale(self._ping)

    def _connection_lost(self) -> None:
        self._busy_until = -math.inf
        self._tend(math.inf)

    def _layout_of(
        self, real: Any, bearings: Sequence[float] | None, start: float, end: float | None
    ) -> SonarLayout:
        usual = self.layout
        if bearings is None:
            beams = usual.beams if real is None else len(real)
            if beams != usual.beams and (self.type == "sidescan" or usual.beams == 1):
                raise ValueError(
                    f"the ping has {beams} beams and the scene's {self.name!r} has {usual.beams}; "
                    "give their bearings"
                )
            bearings = usual._spread(beams)
        if real is not None and len(real) != len(bearings):
            raise ValueError(f"the ping has {len(real)} beams, but {len(bearings)} bearings")
        bins = real.shape[1] if real is not None and usual.bins else usual.bins
        layout = SonarLayout(
            tuple(map(float, bearings)), bins, start, usual.end if end is None else end
        )
        layout._check(self.type == "sidescan", usual.bins > 0)
        return layout

    def _remember(self, ping: _Ping, place: Placement) -> None:
        """Several of a ping's beams may share one of the scene's; a picture counts as one."""
        slots = self.layout._beams_at(ping.layout.bearings) if ping.ranges else [0]
        nearest: dict[int, float] = {}
        for slot, value in zip(slots, ping.ranges or [math.inf]):
            known = nearest.get(slot, math.nan)
            nearest[slot] = value if math.isnan(known) or value < known else known
        ping.recent_hits = [self._hits[slot].recent(ping.time) for slot in slots]
        guards = {}
        for slot, value in nearest.items():
            self._hits[slot].note(value, ping.time)
            if slot not in self._guards:
                self._guards[slot] = Guard(place.guard, self.latency)
            guards[slot] = self._guards[slot].advance(value, ping.time, place.speed)
        ping.guards = [guards[slot] for slot in slots]

    def _send(self, ping: _Ping, place: Placement) -> bool:
        if not place.pose:
            return False
        asked = sonar_pb2.SonarPing(
            sensor=self.name,
            time=ping.time,
            number=self.pings,
            pose=to_wire(place.pose),
            fusion=f"FUSION_{ping.mode.upper()}",
            layout=ping.layout._to_wire(),
            position_sigma=place.position_sigma,
            heading_sigma=place.heading_sigma,
        )
        if self._wants_real and ping.has_real:
            asked.guards.extend(ping.guards if ping.ranges else ping.guards * ping.layout.beams)
            if ping.ranges:
                asked.real_ranges.extend(ping.ranges)
                asked.recent_hits.extend(ping.recent_hits)
            else:
                _pictures().attach(ping.samples, asked)
        receive = partial(self._receive, ping, place.has_pool)
        return self._session.send(pb.Request(sonar_ping=asked), receive)

    def _receive(self, ping: _Ping, has_pool: bool, reply: pb.Reply) -> None:
        self._busy_until = -math.inf
        echo = reply.sonar_echo
        if reply.HasField("sonar_echo"):
            self._wants_real = echo.wants_real
        if ping.result:
            return
        if not _fits(echo, ping):
            self._settle_stale(ping)
            return
        if ping.mode != "open":  # whatever the world says, the walls stay
            echo.ClearField("explained")
        ping.result = (
            _fuse_ranges(ping, echo, has_pool) if ping.ranges else _fuse_picture(ping, echo)
        )

    def _settle_stale(self, ping: _Ping) -> None:
        self.stale_pings += 1
        readings = tuple(stale(ping.mode, real) for real in ping.ranges)
        ping.result = SonarResult(ping.time, ping.layout, True, ping.samples, readings)


def _pictures() -> Any:
    from . import sonar_picture  # so that a robot with no imaging sonar needs no NumPy

    return sonar_picture


def _fits(echo: sonar_pb2.SonarEcho, ping: _Ping) -> bool:
    count = ping.layout.beams * (ping.layout.bins or 1)
    return (
        len(echo.levels) == count
        and fits(echo.ranges, echo.pool, len(ping.ranges))
        and (len(echo.shade) == count or bool(ping.ranges) or ping.mode == "virtual")
    )


def _fuse_picture(ping: _Ping, echo: sonar_pb2.SonarEcho) -> SonarResult:
    ghost = _pictures().from_wire(echo.levels, ping.layout)
    if ping.mode == "virtual":
        picture = _pictures().ghost_alone(ping.samples, ghost)
    else:
        picture = _pictures().fuse(ping.samples, echo, ping.layout, ping.guards[0])
    return SonarResult(ping.time, ping.layout, False, picture, ghost=ghost)


def _fuse_ranges(ping: _Ping, echo: sonar_pb2.SonarEcho, has_pool: bool) -> SonarResult:
    walls = list(echo.explained) if len(echo.explained) == 4 * len(ping.ranges) else []
    readings = []
    for i, (real, ghost, pool) in enumerate(zip(ping.ranges, echo.ranges, echo.pool)):
        wall = (walls[4 * i], walls[4 * i + 1]) if walls else None
        pool = pool if has_pool else math.inf
        beam = Evidence(real, ghost, pool, ping.recent_hits[i], ping.guards[i], wall)
        readings.append(fuse(ping.mode, beam))
    return SonarResult(ping.time, ping.layout, False, readings=tuple(readings), ghost=echo.levels)
