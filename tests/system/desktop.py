"""An X display of a test's own, with a viewer's window on it to look at and to work."""

import os
import subprocess

import numpy as np
from harness import PATIENCE, eventually
from PIL import Image, ImageGrab

WIDTH, HEIGHT = 1000, 640
REAL, VIRTUAL = (0x6C, 0xC6, 0xF5), (0xF5, 0xA8, 0x1C)
ALARM_BANNER, CAUTION = (0xC8, 0x32, 0x1C), (0xF0, 0xE4, 0x42)


def without_display(**more):
    more["ASAN_OPTIONS"] = "detect_leaks=0"  # Mesa, D-Bus and Fontconfig keep what they allocate
    return {k: v for k, v in os.environ.items() if "DISPLAY" not in k} | more


def pixels_of(path):
    return np.asarray(Image.open(path).convert("RGB")).astype(int)


def painted(pixels, colour):
    return (np.abs(pixels - colour) <= 3).all(axis=2)


def magenta(pixels):
    """Where something of that colour is, however it is lit or hatched."""
    red, green, blue = pixels.transpose(2, 0, 1)
    return (red > green + 40) & (blue > green + 40)


def box_round(mask):
    """The middle and the width of what is marked, or None."""
    ys, xs = np.nonzero(mask)
    if len(xs) > 20:
        return (xs.min() + xs.max()) // 2, (ys.min() + ys.max()) // 2, xs.max() - xs.min() + 1


class Desktop:
    def __init__(self):
        reader, writer = os.pipe()
        screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
        command = ["Xvfb", "-displayfd", str(writer), "-noreset", "-nolisten", "tcp", *screen]
        self.server = subprocess.Popen(command, pass_fds=[writer], stderr=subprocess.DEVNULL)
        os.close(writer)
        with open(reader) as told:
            self.name = ":" + told.readline().strip()
        self.environment = without_display(DISPLAY=self.name)

    def close(self):
        self.server.terminate()
        self.server.wait(PATIENCE)

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        subprocess.run(command, env=self.environment, check=True, timeout=PATIENCE)

    def focus(self):
        self.do("search", "--sync", "--onlyvisible", "--name", "Ghostpool", "windowfocus", "--sync")

    def view(self, start, *words):
        viewer = start("view", *words, "--size", f"{WIDTH}x{HEIGHT}", env=self.environment)
        self.focus()
        return viewer

    def pixels(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.name).convert("RGB")).astype(int)

    def find(self, mask=magenta):
        return eventually(lambda: box_round(mask(self.pixels())))

    def shows(self, colour, least):
        return painted(self.pixels(), colour).sum() >= least

    def drag(self, x, y, right, down=0):
        self.do("mousemove", x, y, "mousedown", 1, "mousemove", x + right // 2, y + down // 2)
        self.do("mousemove", x + right, y + down, "mouseup", 1)
