"""The fusion table for each pixel of a frame, as docs/cameras.md has it."""

import math
from dataclasses import dataclass
from typing import Any, Iterable, Iterator

import numpy as np

from . import sense_pb2, vision_pb2
from .fusion import HIT_MEMORY

TILE, CELL = 16, 8  # pixels
LEAST_SLACK, SLACK_SHARE, DEVIATIONS = 0.08, 0.01, 3  # of where the pool may be
TOO_CLOSE, TIE = 1e-3, 1e-6  # metres
THUMBNAIL_PIXELS = 20000


def _middles(count: int, size: int) -> Any:
    return (2 * np.arange(count) + 1) * size // (2 * count)


def _shrunk(picture: Any) -> Any:
    height, width = picture.shape[:2]
    scale = min(1.0, math.sqrt(THUMBNAIL_PIXELS / (width * height)))
    rows, columns = (_middles(max(1, int(side * scale)), side) for side in (height, width))
    return picture[rows][:, columns]


def _mix(under: Any, over: Any, cover: Any) -> Any:
    cover = cover.astype(np.uint16)
    return ((under * (255 - cover) + over * cover + 127) // 255).astype(np.uint8)


def _unpacked(packed: bytes, count: int, size: int) -> bytes:
    """So many pixels of `size` bytes, from the form in proto/vision.proto. Raises ValueError."""
    blocks = count // 64 * size
    least, bits = np.frombuffer(packed, "u1", 2 * blocks).reshape(blocks, 2).T
    words = np.zeros((blocks, 8), "<u8")
    body = np.frombuffer(packed, "<u8", offset=2 * blocks)
    words[np.arange(8) < bits[:, None]] = body.reshape(bits.sum(dtype=int))
    words = np.ascontiguousarray(words.T)
    for step, mask in (
        (4, 0x0F),
        (2, 0x33),
        (1, 0x55),
    ):  # bit j of word i becomes bit i of word j
        low, high = words.reshape(-1, 2, step, blocks).swapaxes(0, 1)
        differ = (low >> np.uint64(step) ^ high) & np.uint64(mask * 0x0101010101010101)
        low ^= differ << np.uint64(step)
        high ^= differ
    values = np.ascontiguousarray(words.T).view("u1") + least[:, None]
    return bytes(np.stack(list(values.reshape(-1, size, 64).swapaxes(0, 1)), -1).tobytes())


@dataclass
class Ghost:
    """The ghost's picture, with its tiles laid out."""

    fusion: int
    colours: Any  # with the cover as a fourth channel
    depths: Any  # these four may be None
    marks: Any
    pool: Any  # at the cells' corners
    water: Any  # for each cell

    def by_pixel(self, cells: Any) -> Any:
        height, width = self.colours.shape[:2]
        return cells.repeat(CELL, 0).repeat(CELL, 1)[:height, :width]

    def thumbnail(self) -> Any:
        colours = _shrunk(self.colours)
        under = 0 if self.water is None else _shrunk(self.by_pixel(self.water))
        return _mix(under, colours[..., :3], colours[..., 3:])

    def pool_by_pixel(self) -> Any:
        """A plane's inverse depth is linear across a picture."""
        inverse = 1 / self.pool.astype(float)
        for size in self.colours.shape[:2]:
            cell, share = (
                np.arange(size) // CELL,
                (np.arange(size)[:, None] % CELL + 0.5) / CELL,
            )
            inverse = (inverse[cell] * (1 - share) + inverse[cell + 1] * share).T
        return np.maximum(1 / inverse, TOO_CLOSE)

    def wall(self, doubt: float) -> tuple[Any, Any]:
        """The depths between which the pool explains each pixel."""
        pool = self.pool.astype(float)
        corners = np.stack([pool[:-1, :-1], pool[:-1, 1:], pool[1:, :-1], pool[1:, 1:]])
        near, far = corners.min(0), np.where(np.isfinite(corners), corners, 0).max(0)
        slack = LEAST_SLACK + DEVIATIONS * doubt
        near, far = near * (1 - SLACK_SHARE) - slack, far * (1 + SLACK_SHARE) + slack
        return self.by_pixel(near), self.by_pixel(far)


def read_ghost(seen: vision_pb2.Seen, look: vision_pb2.Look) -> Ghost | None:
    """None unless it has all that was asked for."""
    down, across = -(-look.height // TILE), -(-look.width // TILE)
    tiles = np.array(seen.tiles, int)

    def lay_out(name: str, kind: str, empty: float) -> Any:
        data, packed = getattr(seen, name), getattr(seen, "packed_" + name)
        if packed:
            data = _unpacked(packed, len(tiles) * TILE * TILE, np.dtype(kind).itemsize)
        whole = np.full((down, TILE, across, TILE), empty, kind)
        whole[tiles // across, :, tiles % across] = np.frombuffer(data, kind).reshape(
            len(tiles), TILE, TILE
        )
        return whole.reshape(down * TILE, across * TILE)

    if (seen.width, seen.height) != (look.width, look.height):
        return None
    inside = np.s_[: look.height, : look.width]
    try:
        colours = lay_out("colours", "<u4", 0).view("u1").reshape(down * TILE, -1, 4)
        ghost = Ghost(look.fusion, colours[inside], None, None, None, None)
        if look.wants_depth:
            ghost.depths = lay_out("depths", "<f4", np.inf)[inside]
        if look.wants_things:
            ghost.marks = lay_out("marks", "<u2", 0)[inside]
        if look.wants_pool:
            ghost.pool = np.frombuffer(seen.pool, "<f4").reshape(2 * down + 1, 2 * across + 1)
        if look.fusion != sense_pb2.FUSION_MIN:
            ghost.water = np.frombuffer(seen.water, "u1").reshape(2 * down, 2 * across, 3)
    except (ValueError, IndexError):
        return None
    return ghost


class DepthMemory:
    """Each pixel's last real hit, which limits what it may be shown while it is blind."""

    def __init__(self) -> None:
        self._depths: Any = np.zeros(0)
        self._times: Any = np.zeros(0)
        self._time = self._measured = -math.inf
        self._stepped_back = 0.0

    def _shift(self, seconds: float) -> None:
        self._times += seconds
        self._measured += seconds
        self._time += seconds

    def _follow_clock(self, time: float) -> None:
        """Neither a reboot, nor one damaged time that looks like one, ages a hit."""
        back = self._stepped_back
        if back >= HIT_MEMORY and abs(time - self._time - back) < HIT_MEMORY:
            self._shift(back)
        self._stepped_back = max(0.0, self._time - time)
        if self._stepped_back > 0:
            self._shift(-self._stepped_back)

    def note(self, pixels: "Pixels", time: float) -> None:
        """Also sets whether a frame with no depth `recalls` that of one just before."""
        real, shape = pixels.real, pixels.virtual.shape
        if shape != self._depths.shape:
            if real is None:
                return
            self._depths, self._times = np.full(shape, np.inf), np.full(shape, time, float)
        else:
            self._follow_clock(time)
        self._time = time
        if real is None:
            pixels.recalls = time - self._measured < HIT_MEMORY
            return
        self._measured, hit = time, np.isfinite(real)
        np.copyto(self._depths, real, where=hit)
        np.copyto(self._times, time, where=hit)

    def recent(self) -> Any:
        return np.where(self._time - self._times < HIT_MEMORY, self._depths, np.inf)


class Pixels:
    """A copy of a real frame, which is fused in place."""

    def __init__(self, image: Any, depth: Any, bgr: bool, usual: tuple[int, int]) -> None:
        self.image = (
            np.zeros((*usual, 3), np.uint8) if image is None else np.array(image, order="C")
        )
        shape = self.image.shape
        if self.image.dtype != np.uint8 or len(shape) < 2 or shape[2:] not in ((), (3,), (4,)):
            raise ValueError(
                f"the image is {self.image.dtype} of shape {shape}; give uint8 of shape "
                "(height, width), (height, width, 3) or (height, width, 4)"
            )
        if self.image.size == 0:
            raise ValueError("the image is empty")
        self.height, self.width = shape[:2]
        planes = self.image.reshape(self.height, self.width, -1)[..., :3]
        self._colours = planes[..., ::-1] if bgr else planes
        self.virtual = np.zeros(shape[:2], bool)
        self.wants_depth = self.recalls = False
        self._ids: Any = None
        self._depth: Any = None if depth is None else np.array(depth)
        self.real = None if depth is None else self._metres()

    def _metres(self) -> Any:
        depth = self._depth
        if depth.shape != self.virtual.shape or not (
            depth.dtype == "u2" or depth.dtype.kind == "f"
        ):
            raise ValueError(
                f"the depth is {depth.dtype} of shape {depth.shape}; give uint16 millimetres or "
                f"float metres of the image's shape, {self.virtual.shape}"
            )
        metres = depth / 1000 if depth.dtype == "u2" else depth.astype(float)
        return np.where(metres > 0, metres, np.where(metres == -np.inf, TOO_CLOSE, np.nan))

    def depth(self) -> Any:
        if self._depth is None and self.wants_depth:
            self._depth = np.full(self.virtual.shape, np.nan, np.float32)
        return self._depth

    def ids(self) -> Any:
        return np.zeros(self.virtual.shape, np.uint32) if self._ids is None else self._ids

    def water(self) -> bytes:
        """Each channel's median."""
        samples = self._colours[_middles(24, self.height)][:, _middles(32, self.width)]
        median = np.sort(samples.reshape(24 * 32, -1), 0)[24 * 32 // 2]
        return bytes(np.broadcast_to(median, 3).tolist())

    def thumbnail(self) -> Any:
        return _shrunk(self._colours)

    def _weigh(
        self,
        ghost: Ghost,
        guard: float,
        doubt: float,
        has_pool: bool,
        memory: DepthMemory,
    ) -> tuple[Any, Any]:
        """Which pixels become open water, and in which of the rest the ghost's is the nearer."""
        pool, seen = ghost.pool_by_pixel(), ghost.depths.astype(float)
        near, far = ghost.wall(doubt)
        real = self.real
        if self.recalls:
            real = memory.recent()
            real[real == np.inf] = np.nan
        if real is None:  # each pixel is taken to show the pool
            real, limit, explained = pool, pool, True
        else:
            blind = np.minimum(memory.recent(), pool if has_pool else np.inf)
            limit, explained = np.where(np.isnan(real), blind, real), (real >= near) & (real <= far)
            if not self.recalls and self._depth.dtype == "u2":  # or rounding would break a tie
                seen = np.floor(seen * 1000 + 0.5) / 1000
        has_ray = ~np.isnan(near)
        opens = has_ray & explained & np.isfinite(real) & (real > guard)
        return opens & (ghost.fusion == sense_pb2.FUSION_OPEN), has_ray & (seen < limit - TIE)

    def _paint(self, where: Any, colours: Any, cover: Any) -> None:
        if self._colours.shape[2] == 1:
            colours = (colours @ np.array([[77], [150], [29]]) + 128) >> 8
        self._colours[where] = _mix(self._colours[where], colours, cover)

    def fuse(
        self,
        ghost: Ghost,
        guard: float,
        doubt: float,
        has_pool: bool,
        memory: DepthMemory,
    ) -> None:
        shows = ghost.colours[..., 3] > 0
        opens = np.full(shows.shape, ghost.fusion == sense_pb2.FUSION_VIRTUAL)
        if ghost.pool is not None:
            with np.errstate(divide="ignore", invalid="ignore"):
                opens, nearer = self._weigh(ghost, guard, doubt, has_pool, memory)
            shows &= opens | nearer
        if opens.any():
            self._paint(opens, ghost.by_pixel(ghost.water)[opens], np.array([255]))
        over = ghost.colours[shows]
        self._paint(shows, over[:, :3], over[:, 3:])
        self.virtual = opens | shows
        if self.wants_depth:
            depths = ghost.depths[self.virtual].astype(float)
            if self.depth().dtype == "u2":
                depths = np.where(depths < 65.535, np.maximum(1, depths * 1000 + 0.5), 0)
            self._depth[self.virtual] = depths
        if ghost.marks is not None:
            self._marks = ghost.marks * shows

    def things(
        self, listed: Iterable[vision_pb2.SeenThing]
    ) -> Iterator[tuple[str, int, int, tuple[int, int, int, int]]]:
        for mark, thing in enumerate(listed, 1):
            self._ids = self.ids()
            rows, columns = np.nonzero(self._marks == mark)
            self._ids[rows, columns] = thing.id
            if len(rows):
                left, top = int(columns.min()), int(rows.min())
                box = (
                    left,
                    top,
                    int(columns.max()) - left + 1,
                    int(rows.max()) - top + 1,
                )
                yield thing.name, thing.id, len(rows), box
