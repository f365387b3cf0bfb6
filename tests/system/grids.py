"""Writes grid files from the formats' own descriptions, and probes scenes."""

import json
import struct
import subprocess
from pathlib import Path

import numpy as np
from harness import run, write


def sea_scene(text):
    return write("scene.yaml", f"format: 1\n{text}\n")


def probe(text, *place, status=0):
    """What `probe` prints, with what it said on standard error as "said"."""
    result = run("probe", sea_scene(text), *place, status=status)
    return {**json.loads(result.stdout), "said": result.stderr}


def refusal(text):
    return run("check", sea_scene(text), status=2).stderr


def esri(path, rows, west=0, south=0, cell=1, more=""):
    """The rows run from north to south."""
    head = f"ncols {len(rows[0])}\nnrows {len(rows)}\nxllcorner {west}\nyllcorner {south}\n"
    body = "".join(" ".join(map(str, row)) + "\n" for row in rows)
    return write(path, f"{head}cellsize {cell}\n{more}{body}")


def netcdf(path, variables, kind="classic", sizes=None):
    """Each variable is (type, dimensions, values, attributes), and the attributes are in CDL."""
    sizes, declared, data = dict(sizes or {}), [], []
    for name, (number, dimensions, values, attributes) in variables.items():
        declared.append(f"{number} {name}" + (f"({dimensions});" if dimensions else ";"))
        declared += [f"{name}:{attribute};" for attribute in attributes]
        if values is not None:
            sizes.update(zip(dimensions.split(", "), np.shape(values)))
            data.append(f"{name} = {', '.join(map(str, np.ravel(values)))};")
    lengths = " ".join(f"{name} = {size};" for name, size in sizes.items())
    text = f"netcdf g {{ dimensions: {lengths} variables: {' '.join(declared)} data: "
    command = ["ncgen", "-k", kind, "-o", path]
    subprocess.run(command, input=text + " ".join(data) + "}", text=True, check=True)


def degrees(latitudes, longitudes):
    return {
        "lat": ("double", "lat", latitudes, ['units = "degrees_north"']),
        "lon": ("double", "lon", longitudes, ['units = "degrees_east"']),
    }


def geotiff(path, rows, west, north, cell, keys, texts=None):
    """One strip, little-endian. `keys` are GeoKeys and `texts` TIFF tags, by number."""
    rows = np.asarray(rows)
    directory = [1, 1, 0, len(keys)] + [n for key in sorted(keys) for n in (key, 0, 1, keys[key])]
    tags = {
        256: ("I", [rows.shape[1]]),
        257: ("I", [rows.shape[0]]),
        258: ("H", [8 * rows.itemsize]),
        262: ("H", [1]),
        273: ("I", [8]),
        279: ("I", [rows.nbytes]),
        339: ("H", [1 + "uif".index(rows.dtype.kind)]),
        33550: ("d", [cell, cell, 0]),
        33922: ("d", [0, 0, 0, west, north, 0]),
        34735: ("H", directory),
        **{tag: ("B", list(text.encode() + b"\0")) for tag, text in (texts or {}).items()},
    }
    body, entries = rows.tobytes(), b""
    for tag, (code, values) in sorted(tags.items()):
        packed = struct.pack(f"<{len(values)}{code}", *values).ljust(4, b"\0")
        if len(packed) > 4:
            body, packed = body + packed + bytes(len(packed) % 2), struct.pack("<I", 8 + len(body))
        kind = {"B": 2, "H": 3, "I": 4, "d": 12}[code]
        entries += struct.pack("<HHI", tag, kind, len(values)) + packed
    head = b"II*\0" + struct.pack("<I", 8 + len(body))
    Path(path).write_bytes(head + body + struct.pack("<H", len(tags)) + entries + bytes(4))
