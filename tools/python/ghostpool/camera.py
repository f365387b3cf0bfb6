"""A camera: real frames go in, and fused ones come out. Frames are NumPy arrays."""

import math
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any, Callable

from . import ghostpool_pb2 as pb
from . import pictures_pb2, vision_pb2
from .errors import Cause, Error, refusal_in
from .placement import Placement
from .pose import to_wire
from .session import Session

PATIENCE = 1.0  # seconds after which a late request is taken to be lost
UNPLACED = Placement(None, "virtual", 0.0, False)  # the world knows where its vehicles are


@dataclass(frozen=True)
class SeenThing:
    """A virtual thing, as far as the fused frame shows it."""

    name: str
    id: int
    pixels: int
    box: tuple[int, int, int, int]  # left, top, width, height


@dataclass(frozen=True)
class FrameResult:
    """One frame, fused. If it is stale, the picture and the depth are the real ones."""

    time: float
    stale: bool
    image: Any
    depth: Any  # of the real one's type, or float32 metres; None unless given or wanted
    virtual: Any  # True for each pixel that is
    ids: Any = None  # these two are for `labels`
    things: tuple[SeenThing, ...] = ()


@dataclass
class _Exposure:
    time: float
    place: Placement
    limit: float
    look: vision_pb2.Look
    real: Any  # a camera_pixels.Pixels
    result: FrameResult | Error | None = None


class Camera:
    """Made by Robot.camera(), or by World.camera() for a virtual vehicle."""

    def __init__(
        self,
        session: Session,
        name: str,
        place: Callable[[float], Placement] | None,
        deadline: float,
        vehicle: str = "",
    ) -> None:
        from . import camera_pixels  # so that a robot with no camera needs no NumPy

        if not 0 <= deadline < math.inf:
            raise ValueError("the deadline is a finite number of seconds, 0 or more")
        asked = vision_pb2.ListCameras(robot=vehicle)
        listed = session.ask(pb.Request(list_cameras=asked)).cameras.cameras
        found = next((camera for camera in listed if name in ("", camera.name)), None)
        if found is None:
            raise ValueError(f"the robot has no camera {name!r}, only {[c.name for c in listed]}")
        self.name, self.width, self.height = found.name, found.width, found.height
        self.matrix = ((found.fx, 0.0, found.cx), (0.0, found.fy, found.cy), (0.0, 0.0, 1.0))
        self.latency = found.latency
        self.frames = self.stale_frames = 0
        self._session, self._place, self._deadline = session, place, deadline
        self._vehicle, self._pixels = vehicle, camera_pixels
        self._memory = camera_pixels.DepthMemory()
        self._exposure: _Exposure | None = None
        self._busy_until = -math.inf  # frames never queue up behind one that is late
        session.tasks.append(self)

    def fuse(self, image: Any = None, depth: Any = None, **how: Any) -> FrameResult:
        """Like submit(), but waits for the result, no longer than the deadline."""
        self._exposure = None
        self.submit(image, depth, **how)
        result = self._session.until(self.next_result, math.inf)
        assert result  # _tend() gives one at the deadline
        return result

    def submit(
        self,
        image: Any = None,
        depth: Any = None,
        *,
        time: float | None = None,
        bgr: bool = False,
        pan: float | None = None,
        tilt: float | None = None,
        rescale: bool = False,
        want_depth: bool = False,
        labels: bool = False,
    ) -> None:
        """Takes a uint8 picture (None for no real camera), and uint16 millimetres or float metres.

        They are copied. The frame is placed by the poses given to the robot.
        """
        now = monotonic()
        time = now if time is None else time
        if self._exposure:
            raise ValueError("collect the last frame with next_result()")
        if not math.isfinite(time + (pan or 0) + (tilt or 0)):
            raise ValueError("the frame's time, pan and tilt are finite numbers")
        real = self._pixels.Pixels(image, depth, bgr, (self.height, self.width))
        self._memory.note(real, time)
        self._session.process()
        place = self._place(time - self.latency) if self._place else UNPLACED
        mode = "virtual" if image is None else place.mode
        weighs = mode == "open" or (mode == "min" and (depth is not None or real.recalls))
        real.wants_depth = want_depth or depth is not None
        look = vision_pb2.Look(
            robot=self._vehicle,
            camera=self.name,
            pose=to_wire(place.pose) if place.pose else None,
            width=real.width,
            height=real.height,
            rescale=rescale,
            fusion=f"FUSION_{mode.upper()}",
            water=b"" if mode == "virtual" else real.water(),
            wants_depth=weighs or real.wants_depth,
            wants_pool=weighs,
            wants_things=labels,
            takes_packed=True,
        )
        for field, angle in ("pan", pan), ("tilt", tilt):
            if angle is not None:
                setattr(look, field, angle)
        exposure = self._exposure = _Exposure(time, place, now, look, real)
        if (place.pose or self._vehicle) and now >= self._busy_until:
            if self._session.send(pb.Request(look=look), partial(self._receive, exposure)):
                exposure.limit = now + self._deadline
                self._busy_until = exposure.limit + PATIENCE
        self.frames += 1

    def next_result(self) -> FrameResult | None:
        """The result of submit(), if World.process() has settled it.

        Raises Refused for a frame that does not suit the camera, such as in its size.
        """
        result = self._exposure.result if self._exposure else None
        if result:
            self._exposure = None
        if isinstance(result, Error):
            raise result
        return result

    def _due(self) -> float:
        if not self._exposure:
            return math.inf
        return -math.inf if self._exposure.result else self._exposure.limit

    def _tend(self, now: float) -> None:
        if self._exposure and not self._exposure.result and now >= self._exposure.limit:
            self._settle(self._exposure, stale=True)

    def _connection_lost(self) -> None:
        self._busy_until = -math.inf
        self._tend(math.inf)

    def _receive(self, exposure: _Exposure, reply: pb.Reply) -> None:
        self._busy_until = -math.inf
        refusal = refusal_in(reply)
        if exposure.result:
            return
        if refusal and refusal.cause is Cause.BAD_INPUT:
            exposure.result = refusal
            return
        ghost = self._pixels.read_ghost(reply.seen, exposure.look)
        if ghost is None:
            self._settle(exposure, stale=True)
            return
        real, place = exposure.real, exposure.place
        before = real.thumbnail() if reply.seen.watched else None
        guard = place.guard + max(0.0, place.speed * (self.latency + self._deadline))
        real.fuse(ghost, guard, place.position_sigma, place.has_pool, self._memory)
        if before is not None:
            self._show(exposure.time, [before, ghost.thumbnail(), real.thumbnail()])
        things = (SeenThing(*found) for found in real.things(reply.seen.things))
        self._settle(exposure, stale=False, things=tuple(things))

    def _settle(self, exposure: _Exposure, stale: bool, things: tuple[SeenThing, ...] = ()) -> None:
        self.stale_frames += stale
        real = exposure.real
        ids = real.ids() if exposure.look.wants_things else None
        exposure.result = FrameResult(
            exposure.time, stale, real.image, real.depth(), real.virtual, ids, things
        )

    def _show(self, time: float, stages: list[Any]) -> None:
        """One to a request, since together they are too large."""
        for stage, small in zip(("REAL", "GHOST", "FUSED"), stages):
            height, width, channels = small.shape
            thumbnail = pictures_pb2.Thumbnail(
                stage=stage, width=width, height=height, channels=channels, pixels=small.tobytes()
            )
            shown = pictures_pb2.Pictures(sensor=self.name, time=time, thumbnails=[thumbnail])
            self._session.send(pb.Request(show=shown))
