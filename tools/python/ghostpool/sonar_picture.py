"""Fuses sonar pictures by the rules of docs/imaging-sonars.md. Only this module needs NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import sonar_pb2
from .sonar_layout import SonarLayout

Array = NDArray[Any]

RING_DOWN = 0.25  # metres that are never darkened, whatever the guard
LEAST_ECHO = 50  # levels by which a real echo stands out
EVEN_FLOOR = 2.0  # metres of range over which the floor's echo is taken to be even
LARGEST_SENT = 48 << 10  # bytes of a real picture, for a world that wants it


def check(picture: object) -> Array:
    """A copy, since the caller may reuse its buffer."""
    samples = np.array(picture)
    if samples.ndim != 2 or samples.dtype.kind != "u" or samples.itemsize > 2:
        raise ValueError(
            f"the picture is {samples.dtype} with the shape {samples.shape}; "
            "give uint8 or uint16, with a row for each beam"
        )
    return samples


def levels_of(samples: Array) -> Array:
    return (samples >> 8).astype(np.uint8) if samples.itemsize == 2 else samples


def from_wire(levels: bytes, layout: SonarLayout) -> Array:
    return np.frombuffer(levels, np.uint8).reshape(layout.beams, layout.bins)


def attach(samples: Array, ping: sonar_pb2.SonarPing) -> None:
    """Puts the real picture in the request, made small enough."""
    beams, bins = samples.shape
    across = along = 1
    while (rows := -(-beams // across)) * (columns := -(-bins // along)) > LARGEST_SENT:
        across, along = (across + 1, along) if rows > columns else (across, along + 1)
    padded = np.zeros((rows * across, columns * along), np.uint8)
    padded[:beams, :bins] = levels_of(samples)
    parts = [padded[i::across, j::along] for i in range(across) for j in range(along)]
    ping.real_levels = np.maximum.reduce(parts).tobytes()
    ping.beam_step, ping.bin_step = across, along


def ghost_alone(samples: Array | None, ghost: Array) -> Array:
    if samples is None or samples.itemsize == 1:
        return ghost.copy()
    return (ghost.astype(np.uint16) * 257).astype(samples.dtype)


def fuse(samples: Array, echo: sonar_pb2.SonarEcho, layout: SonarLayout, guard: float) -> Array:
    real = levels_of(samples)
    below = np.cumsum(np.bincount(real.ravel(), minlength=256))
    dark, water = (int(np.searchsorted(below, real.size // n, "right")) for n in (50, 10))
    exposed = np.arange(layout.bins) >= _bin_after(layout, np.array(max(guard, RING_DOWN)))
    kept = real
    if len(echo.explained) == 4 * layout.beams:
        pool = _pool_echoes(real, np.array(echo.explained).reshape(-1, 4), layout, water)
        kept = np.where(pool & exposed, np.minimum(real, water), real)
    shaded = kept - np.minimum(kept, from_wire(echo.shade, layout) * exposed)
    lit = np.maximum(np.maximum(shaded, np.minimum(kept, dark)), from_wire(echo.levels, layout))
    return np.where(lit == real, samples, ghost_alone(samples, lit)).astype(samples.dtype)


def _bin_at(layout: SonarLayout, ranges: Array) -> Array:
    places = (ranges - layout.start) / (layout.end - layout.start) * layout.bins
    bins: Array = np.clip(places, 0, layout.bins).astype(int)
    return bins


def _bin_after(layout: SonarLayout, ranges: Array) -> Array:
    bins: Array = np.minimum(_bin_at(layout, ranges) + (ranges > layout.start), layout.bins)
    return bins


def _pool_echoes(real: Array, explained: Array, layout: SonarLayout, water: int) -> Array:
    bins = np.arange(layout.bins)
    past_wall, past_floor = (bins >= _bin_at(layout, explained[:, [i]]) for i in (0, 2))
    to_wall, to_floor = (bins < _bin_after(layout, explained[:, [i]]) for i in (1, 3))
    # With no wall where one should be, what lies beyond is not known to be its reflection.
    heard = (past_wall & to_wall & (real > water + LEAST_ECHO)).any(axis=1, keepdims=True)
    wall = heard & past_wall & (to_wall | ~to_floor)
    found: Array = wall | _even_floor(real, past_floor & to_floor, layout)
    return found


def _even_floor(real: Array, floor: Array, layout: SonarLayout) -> Array:
    """A diver shares bins with the floor, so what stands out from the floor around it stays."""
    wide = np.pad(real.astype(np.int16), ((0, 0), (1, 1)), "edge")
    strength = np.maximum(
        (wide[:, :-2] + wide[:, 1:-1] + wide[:, 2:]) // 3, wide[:, 1:-1] - LEAST_ECHO
    )
    length = max(int(EVEN_FLOOR * layout.bins / (layout.end - layout.start)), 16)
    limits = np.repeat(_floor_levels(real, floor, length) + LEAST_ECHO, length, axis=1)
    even: Array = floor & (strength <= limits[:, : layout.bins])
    return even


def _floor_levels(real: Array, floor: Array, length: int) -> Array:
    """For each block of bins, its median or that of the block before, whichever is less.

    The first has none before it and is dim, so the first two may go by the block after.
    """
    padding, shape = ((0, 0), (0, -real.shape[1] % length)), (len(real), -1, length)
    floor = np.pad(floor, padding).reshape(shape)
    ranked = np.sort(np.where(floor, np.pad(real, padding).reshape(shape), 255), kind="stable")
    counts = floor.sum(axis=2, keepdims=True)
    medians = np.where(counts, np.take_along_axis(ranked, counts // 2, 2).astype(int), -1)[:, :, 0]
    around = np.pad(medians, ((0, 0), (1, 1)), constant_values=-1)
    early = np.cumsum(medians >= 0, axis=1) <= 2
    beside = np.maximum(around[:, :-2], np.where(early, around[:, 2:], -1))
    levels: Array = np.where(beside < 0, medians, np.minimum(medians, beside))
    return levels
