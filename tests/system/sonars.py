"""A pool with imaging sonars in it, and what real ones would hear there."""

import numpy as np
from PIL import Image

# The robot is at (0, 0, 1). A plate stands 2.05 m ahead, the pool's wall 5 m, and a reef 7.05 m.
POOL = """
format: 1
pool: {size: [10, 30, 2]}
obstacles:
  - {name: plate, shape: box, size: [0.1, 0.5, 2], position: [2.1, 0, 1]}
  - {name: reef, shape: box, size: [1, 30, 9], position: [7.55, 0, 1]}
robots:
  - name: a
    position: [0, 0, 1]
    sensors:
      - {name: fls, type: imaging, beams: 120, fov: 60, bins: 100, max: 10}
      - {name: swath, type: multibeam, beams: 5, fov: 100, beam: 0, max: 20}
      - {name: side, type: sidescan, bins: 100, max: 10}
"""
AHEAD, DIVER, ASIDE = 60, 100, 20  # beams of 120


def real_picture(beams=120, bins=100):
    """Noise, a speckled floor from 3.5 m, the wall and its reflection, and a diver at 4 m."""
    random = np.random.default_rng(1)
    bearings = np.radians((np.arange(beams) + 0.5) * 60 / beams - 30)[:, None]
    ranges = (np.arange(bins) + 0.5) * 10 / bins
    behind = ranges - 5 / np.cos(bearings)
    picture = random.integers(10, 20, (beams, bins))
    picture += ((ranges > 3.5) & (behind < 0)) * random.integers(50, 80, (beams, bins))
    picture[(behind > -0.05) & (behind < 0.2)] = 230
    picture[(behind > 3.5) & (behind < 3.7)] = 120
    picture[(abs(bearings - np.radians(20)) < 0.04) & (abs(ranges - 4.1) < 0.2)] = 210
    return picture.astype(np.uint8)


def read_png(path):
    with Image.open(path) as picture:
        return np.array(picture)
