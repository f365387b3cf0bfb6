"""Grids as GDAL and ocean models write them, and files that point at other files."""

import math
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from grids import degrees, esri, netcdf, probe, refusal, sea_scene
from harness import fuse, run, write
from pytest import approx

HERE = "origin: {lat: 10, lon: -20}\n"
PLAIN = degrees([9.9, 10, 10.1], [-20.1, -20, -19.9])
CORNER = 609600 - 160, 1105579 - 160  # the origin is at 609601 E, 1105579 N in zone 27


def gdal(tool, words):
    options = "-q", "--config", "GDAL_TIFF_INTERNAL_MASK", "YES"
    subprocess.run([tool, *options, *words.split()], check=True)


def survey(value):
    esri("survey.asc", np.full((32, 32), value), *CORNER, 10)


@pytest.mark.parametrize("name", ["bed.tif", "bed.nc", "bed.asc"])
def test_heights_are_in_the_unit_of_their_vertical_system(name):
    survey(-100)
    gdal("gdal_translate", f"-a_srs EPSG:32627+6360 survey.asc {name}")  # US survey feet
    assert probe(HERE + f"seabed: {{file: {name}}}", 0, 0, 0)["seabed"] == approx(30.48006)
    assert probe(HERE + f"seabed: {{file: {name}, units: m}}", 0, 0, 0)["seabed"] == 100


def test_a_plain_tiff_lies_where_its_world_file_says():
    north, east = np.mgrid[15:-17:-1, -16:16] * 10 + 5
    esri("survey.asc", -50 - north / 10 - east / 20, -160, -160, 10)
    gdal("gdal_translate", "-co PROFILE=BASELINE -co TFW=YES survey.asc bed.tif")
    scene = "seabed: {file: bed.tif}"
    assert probe(scene, 30, -40, 0)["seabed"] == approx(50 + 3 - 2)
    write("bed.tfw", "10\n1\n1\n-10\n0\n0\n")
    assert "rotated" in refusal(scene)
    Path("bed.tfw").unlink()
    assert "put its .tfw file beside it" in refusal(scene)


@pytest.mark.parametrize("name", ["bed.tif", "bed.nc"])
def test_a_system_of_depths_counts_down_though_some_of_the_grid_dries(name):
    esri("chart.asc", [[7, 7, 7], [7, 7, 7], [7, 7, -1]], -20.15, 9.85, 0.1)
    gdal("gdal_translate", f"-a_srs EPSG:4326+5861 chart.asc {name}")  # below the lowest tide
    found = probe(HERE + f"seabed: {{file: {name}}}", 100, -100, 0)
    assert found["seabed"] == 7 and found["said"] == ""


def test_netcdf_in_degrees_keeps_its_datum():
    esri("chart.asc", np.tile(-100 - np.arange(9), (9, 1)), 11.9955, 54.9955, 0.001)
    scene = "origin: {lat: 55, lon: 12}\nseabed: {file: %s}"
    for name in "bed.tif", "bed.nc":
        gdal("gdal_translate", f"-a_srs EPSG:4230 chart.asc {name}")
    words = "gdaltransform -s_srs EPSG:4326 -t_srs EPSG:4230".split()
    longitude = float(subprocess.check_output(words, input=b"12 55").split()[0])
    expected = 104 + (longitude - 12) / 0.001
    assert expected > 105
    for name in "bed.tif", "bed.nc":
        assert probe(scene % name, 0, 0, 0)["seabed"] == approx(expected, abs=0.1)


TILES = "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16"
GAPS = {
    "alpha": ("-dstalpha", ""),
    "alpha in its own plane": (f"-dstalpha -co INTERLEAVE=BAND {TILES} -ot Float32", ""),
    "mask": ("-dstalpha", "-b 1 -mask 2"),
    "cloud optimised": ("-dstalpha", "-b 1 -mask 2 -of COG"),
    "sparse": (f"-dstnodata -9999 -co SPARSE_OK=YES {TILES} -ot Int64", ""),
}


@pytest.mark.parametrize("way", GAPS)
def test_what_a_geotiff_leaves_out_is_no_data_and_not_land(way):
    survey(-12)
    warp, translate = GAPS[way]
    extent = f"-te {CORNER[0]} {CORNER[1]} {CORNER[0] + 810} {CORNER[1] + 320}"
    gdal("gdalwarp", f"-s_srs EPSG:32627 -t_srs EPSG:32627 {extent} {warp} survey.asc bed.tif")
    if translate:
        gdal("gdal_translate", f"{translate} bed.tif other.tif")
        Path("other.tif").replace("bed.tif")
    scene = HERE + "seabed: {file: bed.tif}"
    assert probe(scene, 0, 145, 0)["seabed"] == 12
    for east in 165, 500:
        assert "has no data" in probe(scene, 0, east, 0, status=2)["note"]


def test_coordinates_in_the_wrong_system_are_called_so():
    survey(-12)
    assert "nowhere in its system" in refusal(HERE + "seabed: {file: survey.asc, crs: degrees}")


def test_a_robot_is_warned_beside_a_gap_where_its_sonar_hears_nothing():
    esri("bed.asc", [[-5, -5, -5, -9999]] * 3, -150, -150, 100)
    scene = "seabed: {file: bed.asc}\nrobots: [{name: tb, sensors: [{name: s, rpy: [0, -90, 0]}]}]"
    found = probe(scene, 0, 120, 1)
    assert found["seabed"] == 5 and "beside a gap" in found["note"]
    assert "note" not in probe(scene, 0, 80, 1)
    (row,) = fuse("format: 1\n" + scene, "t,x,y,z,roll,pitch,yaw,s\n0,0,120,1,0,0,0,inf\n")
    assert row["s"] == "inf" and "beside a gap" in run("fuse", "scene.yaml", "log.csv").stderr


def test_beyond_a_grid_of_ice_is_not_open_water():
    esri("ice.asc", [[2, 2, 0, 0]] * 2, -20, -10, 10)
    assert probe("ice: {file: ice.asc}", 0, 15, 5)["ice"] is None
    assert "outside the ice's grid" in probe("ice: {file: ice.asc}", 0, 25, 5, status=2)["said"]
    assert probe("ice: {draft: 2, size: [9, 9]}", 0, 25, 5)["ice"] is None


def field(value, standard="", dimensions="lat, lon", shape=(3, 3), more=()):
    return "float", dimensions, np.full(shape, value), [f'standard_name = "{standard}"', *more]


def test_the_weather_is_not_taken_for_the_water():
    air = {"u": "eastward_wind", "v": "northward_wind", "temperature": "air_temperature"}
    variables = {name: field(12, standard) for name, standard in air.items()}
    netcdf("both.nc", {**PLAIN, **variables, "sst": field(4)})
    found = probe(HERE + "water: {fields: both.nc}", 0, 0, 0)
    assert found["temperature"] == 4 and found["current"] == [0, 0, 0]


def test_half_a_current_is_warned_of():
    netcdf("uv.nc", {**PLAIN, "u": field(1), "v_north": field(2)})
    assert "has no northward part" in probe(HERE + "water: {fields: uv.nc}", 0, 0, 0)["said"]
    found = probe(HERE + "water: {fields: {file: uv.nc, northward: v_north}}", 0, 0, 0)
    assert found["current"] == [2, 1, 0] and found["said"] == ""


def test_currents_along_a_polar_map_s_axes_are_turned_to_north_and_east():
    # On this map the meridian of 45 W runs down y, so that of 15 E is 60 degrees round from it.
    radius = 1085920  # of 80 N
    x, y = radius * math.sin(math.radians(60)), -radius * math.cos(math.radians(60))
    steps = np.array([-9000, 0, 9000])
    variables = {
        "x": ("double", "x", x + steps, ['units = "m"']),
        "y": ("double", "y", y - steps, ['units = "m"']),
        "u": field(0.4, "sea_water_x_velocity", "y, x"),
        "v": field(0.1, "sea_water_y_velocity", "y, x"),
    }
    scene = "origin: {lat: 80, lon: 15}\nwater: {fields: {file: uv.nc, crs: 'EPSG:3413'}}"
    netcdf("uv.nc", variables)
    sine = math.sqrt(3) / 2
    assert probe(scene, 0, 0, 0)["current"] == approx(
        [-0.4 * sine + 0.1 / 2, 0.4 / 2 + 0.1 * sine, 0], abs=1e-3
    )
    del variables["v"]
    netcdf("uv.nc", variables)
    assert "along its map's axes" in refusal(scene)


@pytest.mark.parametrize("depths, status", [([0.5, 1.5], 0), ([1000, 1100], 2)])
def test_deep_levels_do_not_stand_for_the_surface(depths, status):
    levels = {"depth": ("float", "depth", depths, ['units = "m"'])}
    netcdf("t.nc", {**PLAIN, **levels, "temp": field(4, "", "depth, lat, lon", (2, 3, 3))})
    found = probe(HERE + "water: {fields: t.nc}", 0, 0, -1, status=status)
    assert found["temperature"] == (None if status else 4)


@pytest.mark.parametrize("way", ["own", "storage", "link", "virtual"])
def test_a_netcdf_file_reads_no_other_file(way):
    depths = np.full((3, 3), -66, "f4")
    depths.tofile("other.bin")
    with h5py.File("other.h5", "w") as other:
        other["values"] = depths
    with h5py.File("bed.nc", "w") as file:
        for name, (_, _, values, _) in PLAIN.items():
            file[name] = values
            file[name].make_scale(name)
        if way == "storage":
            file.create_dataset("elevation", (3, 3), "f4", external=[("other.bin", 0, 36)])
        elif way == "virtual":
            layout = h5py.VirtualLayout((3, 3), "f4")
            layout[:] = h5py.VirtualSource("other.h5", "values", (3, 3))
            file.create_virtual_dataset("elevation", layout)
        else:
            file["elevation"] = depths if way == "own" else h5py.ExternalLink("other.h5", "values")
    scene = HERE + "seabed: {file: bed.nc}"
    if way == "own":
        assert probe(scene, 0, 0, 0)["seabed"] == 66
    else:
        assert "takes values from other files" in refusal(scene)


def test_a_system_s_text_reads_no_file():
    survey(-12)
    systems = Path(write("systems", "<1> +proj=utm +zone=27 +datum=WGS84 <>\n")).resolve()
    scene = HERE + "seabed: {file: survey.asc, crs: '%s'}"
    run("check", sea_scene(scene % "+proj=utm +zone=27 +datum=WGS84"))
    assert "unknown system" in refusal(scene % f"+init={systems}:1")
