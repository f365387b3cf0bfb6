"""Scenes, pictures and OpenCV's view of things, for the camera tests."""

import cv2
import numpy as np
from harness import run, write

WIDTH, HEIGHT = 160, 120
FOCAL = 80  # pixels, for a field of view of 90 degrees
CAMERA = f"width: {WIDTH}, height: {HEIGHT}, fov: 90"
WATER = (150, 110, 40)  # blue, green and red, as OpenCV has them
MIDDLE = np.s_[HEIGHT // 2, WIDTH // 2]
RED = "colour: [255, 0, 0]"


def scene(*obstacles, camera=CAMERA, more="", robot="position: [0, 0, 1]"):
    listed = ", ".join(f"{{{obstacle}}}" for obstacle in obstacles)
    sensors = f"[{{name: cam, type: camera, {camera}}}]"
    body = f"name: tb, radius: 0.1, sensors: {sensors}, {robot}"
    return f"format: 1\n{more}\nobstacles: [{listed}]\nrobots: [{{{body}}}]\n"


def plate(near, east=0, side=0.4, more=RED, down=1):
    """A square that faces the robot."""
    place = f"position: [{near + 0.01}, {east}, {down}]"
    return f"shape: box, size: [0.02, {side}, {side}], {place}, {more}"


def water(width=WIDTH, height=HEIGHT, colour=WATER):
    """With some grain, so that a pixel that was painted over differs from the real one."""
    grain = np.random.default_rng(1).integers(-9, 10, (height, width, 3))
    return (np.array(colour) + grain).astype("u1")


def overlay(text, *words, image=None, depth=None):
    """The fused picture, and its depth in millimetres."""
    cv2.imwrite("real.png", water() if image is None else image)
    if depth is not None:
        cv2.imwrite("depth.png", np.broadcast_to(depth, (HEIGHT, WIDTH)).astype("u2"))
        words += ("--depth", "depth.png")
    files = "real.png", "--out", "out.png", "--out-depth", "out-depth.png"
    run("overlay", write("scene.yaml", text), *files, *words, env={})
    return cv2.imread("out.png"), cv2.imread("out-depth.png", cv2.IMREAD_UNCHANGED)


def is_red(pixels):
    pixels = np.asarray(pixels, int)
    return pixels[..., 2] > pixels[..., 0] + 30


def centre_of(weights):
    """As x and y."""
    moments = cv2.moments(np.asarray(weights, float))
    return np.array([moments["m10"], moments["m01"]]) / moments["m00"]
