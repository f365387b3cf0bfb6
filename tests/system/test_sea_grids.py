"""Seabeds, ice and fields from grid files: real ones, and ones with known faults."""

import json
import math
import resource
import subprocess
from pathlib import Path

import numpy as np
import pytest
from grids import degrees, esri, geotiff, netcdf, probe, refusal, sea_scene
from harness import PROGRAM, fuse, run, shared, write
from pytest import approx

ALTIMETER = "robots: [{name: tb, sensors: [{name: s, rpy: [0, -90, 0], max: 9000}]}]"
ORESUND = "gebco_oresund.nc", "gebco_oresund.tif", "gebco_oresund_f32_deflate.tif"
HERE = "origin: {lat: 10, lon: -20}\n"
LATITUDES, LONGITUDES = np.array([9.99, 10, 10.01]), np.array([-20.01, -20, -19.99, -19.98])
DEPTHS = 100 + 10 * np.arange(3)[:, None] + np.arange(4)  # by latitude, then longitude


def oresund(name):
    return f"origin: {{lat: 55.75, lon: 12.65}}\nseabed: {{file: {shared('ocean/' + name)}}}\n"


def soundings(text, places, height=0):
    """Depths by a ghost's altimeter, in one run."""
    rows = "".join(f"{i},{x},{y},{-height},0,0,0,inf\n" for i, (x, y) in enumerate(places))
    robot = ALTIMETER.replace("name: tb", "name: tb, fusion: open")
    found = fuse(f"format: 1\n{text}\n{robot}", "t,x,y,z,roll,pitch,yaw,s\n" + rows)
    return np.array([float(row["s"]) for row in found]) - height


def extent(text, part="terrain"):
    return json.loads(run("check", sea_scene(text), "--json").stdout)[part]


@pytest.mark.parametrize("name", ORESUND)
def test_the_facts_of_the_oresund_grid(name):
    scene = oresund(name)
    assert extent(scene)["depth"] == [-185, 43] and extent(scene)["nodes"] == [264 + 2, 216 + 2]
    facts = (55.864583, 12.747917, 43), (55.402083, 12.502083, 17), (56.297917, 12.202083, 31)
    for latitude, longitude, depth in facts:
        assert probe(scene, "--geo", latitude, longitude, 0)["seabed"] == approx(depth, abs=0.01)


def cell_centres(origin, latitudes, longitudes):
    """North and east on the tangent plane, by way of Earth-centred axes."""

    def centred(latitude, longitude):
        a, b = np.radians(latitude), np.radians(longitude)
        radius = 6378137 / np.sqrt(1 - 0.00669438 * np.sin(a) ** 2)
        axes = np.cos(a) * np.cos(b), np.cos(a) * np.sin(b), (1 - 0.00669438) * np.sin(a)
        return np.stack([radius * axis for axis in axes], axis=-1)

    a, b = np.radians(origin)
    north = [-np.sin(a) * np.cos(b), -np.sin(a) * np.sin(b), np.cos(a)]
    grid = np.meshgrid(latitudes, longitudes, indexing="ij")
    offsets = (centred(*grid) - centred(*origin)).reshape(-1, 3)
    return np.stack([offsets @ north, offsets @ [-np.sin(b), np.cos(b), 0]], axis=-1)


def test_the_three_oresund_files_give_the_same_depths():
    places = np.random.default_rng(1).uniform([-60e3, -27e3], [60e3, 27e3], (300, 2))
    first, *others = (soundings(oresund(name), places, 200) for name in ORESUND)
    assert first.std() > 10 and all(other == approx(first, abs=0.002) for other in others)


def test_the_facts_of_the_california_grid():
    scene = f"origin: {{lat: 32.7, lon: -118}}\nseabed: {{file: {shared('ocean/gebco_socal.asc')}}}"
    assert extent(scene)["depth"] == [-576, 3221]
    assert probe(scene, "--geo", 32.702083, -117.502083, 0)["seabed"] == approx(531, abs=0.02)
    assert probe(scene, "--geo", 32.452083, -119.102083, 0)["seabed"] == approx(54, abs=0.02)


def test_the_facts_of_the_hycom_fields():
    scene = "origin: {lat: 33, lon: -118.5}\nwater: {fields: %s}"
    scene %= shared("ocean/hycom_socal_ts.nc")
    for depth, temperature, salinity in (0, 19.368, 33.397), (100, 10.982, 33.717):
        found = probe(scene, "--geo", 32.72, -117.92, depth)
        assert [found["temperature"], found["salinity"]] == approx(
            [temperature, salinity], abs=1e-3
        )
    assert found["sound_speed"] == approx(1493.3, abs=0.3)  # by Mackenzie
    deep = probe(scene, "--geo", 32.72, 242.08, 1000, status=2)
    assert deep["temperature"] is deep["sound_speed"] is None and "deepest data" in deep["said"]
    assert "on land" in probe(scene, "--geo", 33.7, -117.1, 0, status=2)["said"]
    assert "outside the grid" in probe(scene, "--geo", 31, -118, 0, status=2)["said"]


@pytest.mark.parametrize("key", ["water: {fields: %s}", "seabed: {file: %s}"])
def test_a_curvilinear_grid_is_refused(key):
    scene = key % shared("ocean/wcofs_surface_currents.nc")
    assert "is a curvilinear grid" in refusal("origin: {lat: 44.6, lon: -124.7}\n" + scene)


def bed(values=-DEPTHS, *attributes, name="elevation", number="float", dimensions="lat, lon"):
    return {name: (number, dimensions, values, attributes)}


PLAIN = degrees(LATITUDES, LONGITUDES)
WAYS = {
    "elevation": {**PLAIN, **bed()},
    "depth": {**PLAIN, **bed(DEPTHS, name="depth")},
    "negative depth": {**PLAIN, **bed(name="depth")},
    "positive down": {**PLAIN, **bed(DEPTHS, 'positive = "down"', name="band")},
    "north first": {**degrees(LATITUDES[::-1], LONGITUDES), **bed(-DEPTHS[::-1])},
    "east first": {**degrees(LATITUDES, LONGITUDES[::-1]), **bed(-DEPTHS[:, ::-1])},
    "0 to 360": {**degrees(LATITUDES, LONGITUDES + 360), **bed()},
    "by longitude": {**PLAIN, **bed(-DEPTHS.T, dimensions="lon, lat")},
    "feet": {**PLAIN, **bed(-DEPTHS / 0.3048, 'units = "ft"')},
    "packed": {
        **PLAIN,
        **bed(2 * (50 - DEPTHS), "scale_factor = 0.5", "add_offset = -50.", number="short"),
    },
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_storing_a_grid_gives_the_same_depths(way):
    netcdf("bed.nc", WAYS[way], "nc4" if way == "packed" else "classic")
    places = cell_centres((10, -20), LATITUDES, LONGITUDES)
    assert soundings(HERE + "seabed: {file: bed.nc}", places) == approx(DEPTHS.ravel(), abs=0.002)


def test_fill_land_and_the_outside_are_reported_and_never_heard():
    rows = [[-5, -5, -5, -5, -5], [-5, -32767, -6, -6, 3], [-5, -5, -6, -6, 3]]
    scene = f"seabed: {{file: {esri('bed.asc', rows, -25, -15, 10, 'NODATA_value -32767 ')}}}"
    assert probe(scene, 0, -19, 1)["seabed"] == 5
    for place, cause in ((0, -10), "no data"), ((-5, 20), "on land"), ((0, 26), "outside"):
        found = probe(scene, *place, 1, status=2)
        assert found["seabed"] is None and cause in found["said"] and cause in found["note"]
    assert list(soundings(scene, [(0, -10), (0, 26), (0, 5)])) == [math.inf, math.inf, 6]
    said = run("fuse", "scene.yaml", "log.csv").stderr
    assert "the robot is outside the seabed's grid" in said and "is back where" in said
    ashore = sea_scene(scene + "\nrobots: [{name: tb, position: [-5, 20, 1]}]")
    assert "'tb' starts is on land" in run("check", ashore).stderr


def test_a_grid_that_goes_round_the_earth_has_no_seam():
    longitudes = np.arange(0.5, 360)
    values = np.tile(-1000 - 100 * np.sin(np.radians(longitudes * 20)), (21, 1))
    netcdf("earth.nc", {**degrees(np.arange(-10, 11), longitudes), **bed(values)})
    found = probe("origin: {lat: 0, lon: 0}\nseabed: {file: earth.nc}", "--geo", 0, -1.5, 0)
    assert found["seabed"] == approx(950, abs=0.01) and "is cropped to 900 km" in found["said"]


def test_a_grid_reaches_over_the_pole():
    latitudes, longitudes = np.arange(85.25, 90, 0.5), np.arange(-175, 180, 10)
    values = np.broadcast_to((-4000 + 100 * (90 - latitudes))[:, None], (10, 36))
    netcdf("arctic.nc", {**degrees(latitudes, longitudes), **bed(values)})
    scene = "origin: {lat: 89.5, lon: 0}\nsite: {crop: [400e3, 400e3]}\nseabed: {file: arctic.nc}"
    for longitude in 5, -175, 175, 180:
        assert probe(scene, "--geo", 89.25, longitude, 0)["seabed"] == approx(3925, abs=0.5)


# The CN Tower is at 630084 E, 4833438 N in zone 17.
TOWER = "origin: {lat: 43.642567, lon: -79.387139}\n"
EAST, NORTH = np.meshgrid(np.arange(-95, 100, 10), np.arange(95, -100, -10))
SLOPE = (-50 - 0.1 * EAST - 0.2 * NORTH).astype("f4")


def in_utm(way):
    corner = 630084 - 100, 4833438 - 100
    if way == "geotiff":
        geotiff("bed", SLOPE, corner[0], corner[1] + 200, 10, {1024: 1, 3072: 32617})
    elif way == "netcdf":
        mapping = [
            'grid_mapping_name = "transverse_mercator"',
            "longitude_of_central_meridian = -81.",
            "scale_factor_at_central_meridian = 0.9996",
            "false_easting = 500000.",
        ]
        variables = {
            "x": ("double", "x", (630084 + EAST[0]) / 1000, ['units = "km"']),
            "y": ("double", "y", (4833438 + NORTH[:, 0]) / 1000, ['units = "km"']),
            "crs": ("int", "", None, mapping),
        }
        netcdf("bed", {**variables, **bed(SLOPE, 'grid_mapping = "crs"', dimensions="y, x")})
    else:
        esri("bed", SLOPE, *corner, 10)
    if way == "prj":
        write(
            "bed.prj",
            'PROJCS["WGS_1984_UTM_Zone_17N",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID['
            '"WGS_1984",6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",'
            '0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",'
            '500000.0],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",-81.0],'
            'PARAMETER["Scale_Factor",0.9996],PARAMETER["Latitude_Of_Origin",0.0],'
            'UNIT["Meter",1.0]]\r\n',
        )
    return TOWER + "seabed: {file: bed%s}" % (", crs: UTM 17N" if way == "key" else "")


@pytest.mark.parametrize("way", ["geotiff", "netcdf", "key", "prj", "guess"])
def test_a_grid_in_utm_lies_where_it_should_and_is_turned_to_true_north(way):
    scene = in_utm(way)
    middle, north, east = soundings(scene, [(0, 0), (80, 0), (0, 80)])
    turn = math.radians(81 - 79.387139) * math.sin(math.radians(43.642567))  # of the meridian
    assert middle == approx(50, abs=0.2)
    assert (north - middle) / 80 == approx(0.2 * math.cos(turn) - 0.1 * math.sin(turn), abs=1e-4)
    assert (east - middle) / 80 == approx(0.1 * math.cos(turn) + 0.2 * math.sin(turn), abs=1e-4)
    assert ("taken as UTM 17N" in run("check", "scene.yaml").stderr) == (way == "guess")


def test_a_packed_geotiff_of_points_with_no_data():
    rows = np.array([[100, 200, 300], [400, 65535, 600], [700, 800, 900]], "u2")
    items = '<Item name="SCALE" role="scale">-0.1</Item><Item name="OFFSET" role="offset">-1</Item>'
    geotiff(
        "bed.tif",
        rows,
        -20.01,
        10.01,
        0.01,
        {1024: 2, 1025: 2, 2048: 4326},
        {42112: items, 42113: "65535"},
    )
    scene = HERE + "seabed: {file: bed.tif}"
    assert probe(scene, "--geo", 10.01, -19.99, 0)["seabed"] == approx(31)
    assert "no data" in probe(scene, 0, 0, 0, status=2)["said"]


@pytest.mark.parametrize("cell", [0.25, 3000])
def test_ranges_are_good_to_a_centimetre_at_fifty_kilometres(cell):
    # A slope of 1 in 20, as a fine patch out there or as part of a wide grid.
    west, south = (30e3 - 5, 40e3 - 5) if cell < 1 else (-60e3, -60e3)
    north = south + cell * (np.arange(40)[::-1] + 0.5)
    esri("bed.asc", np.tile(-3000 - (north[:, None] - 40e3) / 20, 40), west, south, cell)
    places = np.random.default_rng(3).uniform(-4, 4, (20, 2)) + [40e3, 30e3]
    depths = soundings("seabed: {file: bed.asc}", places, -2990)
    assert depths == approx(3000 + (places[:, 0] - 40e3) / 20, abs=0.002)


def test_a_site_is_cropped_scaled_turned_and_shifted():
    scene = (
        in_utm("key") + "\nsite: {crop: [100, 60], scale: [0.1, 0.02], yaw: 90, shift: [1, 2, 0.5]}"
    )
    found = extent(scene)
    assert found["x"] == approx([1 - 4, 1 + 4], abs=0.7) and found["y"] == approx(
        [2 - 6, 2 + 6], abs=0.7
    )
    there = probe(scene, "--geo", 43.642567 + 40 / 111105, -79.387139, 10)  # 40 m north
    assert there["position"] == approx([1, 6, 0.7], abs=0.001)
    assert there["seabed"] == approx(0.5 + 0.02 * 58, abs=0.01)


def test_ice_from_a_grid_of_thickness():
    thickness = np.array([[2, 2, 0, 0]] * 3)
    netcdf("ice.nc", {**PLAIN, **bed(thickness, 'standard_name = "sea_ice_thickness"', name="hi")})
    scene = HERE + "ice: {file: ice.nc}"
    assert probe(scene, 0, -100, 5)["ice"] == approx(2 * 0.89)
    assert probe(scene, 0, 1500, 5)["ice"] is None


def test_fields_vary_in_time_and_depth_and_hold_currents():
    shape = (2, 2, 3, 4)
    kelvin = 283.15 + np.array([0, 4]).reshape(2, 1, 1, 1) - np.array([0, 6]).reshape(2, 1, 1)
    grid = {
        **PLAIN,
        "time": ("double", "time", [24, 26], ['units = "hours since 2024-02-28 00:00:00"']),
        "z": ("float", "z", [-30, 0], ['units = "m"', 'positive = "up"']),
    }

    def field(values, *attributes):
        return "float", "time, z, lat, lon", np.broadcast_to(values, shape), attributes

    netcdf("ts.nc", {**grid, "theta": field(kelvin[:, ::-1], 'units = "K"'), "so": field(35)})
    netcdf("uv.nc", {**grid, "uo": field(20, 'units = "cm s-1"'), "vo": field(-0.1)})
    scene = HERE + "frame: enu\nwater: {fields: [{file: ts.nc, temperature: theta}, uv.nc], %s}"
    found = probe(scene % "current: [1, 0, 0]", 0, 0, -10, "--time", 1800)
    assert found["temperature"] == approx(10 + 1 - 2, abs=1e-4) and found["salinity"] == 35
    assert found["current"] == approx([1.2, -0.1, 0])
    assert probe(scene % "start: 2024-02-29T01:00Z", 0, 0, 0)["temperature"] == approx(12, abs=1e-4)
    assert "outside the times" in probe(scene % "", 0, 0, 0, "--time", 7300, status=2)["said"]
    assert "from 2024-02-29T00:00 to 2024-02-29T02:00" in refusal(scene % "start: 2024-03-01")


def cut(path, size):
    Path(path).write_bytes(Path(path).read_bytes()[:size])


def test_bad_grids_are_refused_with_the_cause():
    def cause(more="", origin=HERE):
        said = refusal(origin + "seabed: {file: bed%s}" % more)
        assert said.startswith("scene.yaml:") and said.count("\n") == 1
        return said

    assert "bed cannot be read: No such file" in cause()
    write("bed", "<html>Please log in</html>")
    assert "use NetCDF, GeoTIFF or ESRI ASCII" in cause()
    netcdf("bed", {**PLAIN, **bed(-DEPTHS, 'units = "furlongs"')})
    assert "unknown unit 'furlongs'" in cause()
    assert "did you mean 'elevation'" in cause(", variable: elevaton")
    assert "its middle is 'origin: {lat: 10.000000, lon: -19.995000}'" in cause(origin="")
    assert "too far from its origin" in cause(origin="origin: {lat: -20, lon: 10}\n")
    assert "unknown system 'EPSG:1'" in cause(", crs: 1")
    cut("bed", -30)
    assert "cut short" in cause()
    netcdf("bed", {**degrees(LATITUDES[[0, 2, 1]], LONGITUDES), **bed()})
    assert "rows out of order" in cause()
    geotiff("bed", SLOPE, -20, 10, 0.01, {1024: 2})
    cut("bed", 900)
    assert "cut short" in cause()
    esri("bed", [[-1.5, -2.5], [-3.5, "deep"]], -20, 10, 0.01)
    assert "'deep' on line 7" in cause()
    cut("bed", -6)
    assert "ends in row 2 of 2" in cause()
    write("bed", "ncols 90000\nnrows 90000\nxllcorner 0\nyllcorner 0\ncellsize 1\n-1 -2")
    assert "too short for its 90000 rows" in cause()
    netcdf("bed", {**PLAIN, "temp": ("float", "lat, lon", DEPTHS, ['units = "Réaumur"'])})
    assert "unknown unit 'Réaumur'" in refusal(HERE + "water: {fields: bed}")


@pytest.mark.parametrize("kind", ["classic", "64-bit-offset", "cdf5"])
def test_a_classic_netcdf_file_must_be_whole_to_its_last_byte(kind):
    times = {"time": ("double", "time", [0, 1], ['units = "days since 2000-01-01"'])}
    salt = {"so": ("float", "time, lat, lon", np.full((2, *DEPTHS.shape), 35), [])}
    netcdf("whole.nc", {**PLAIN, **times, **salt})
    text = subprocess.check_output(["ncdump", "whole.nc"], text=True)
    text = text.replace("time = 2 ;", "time = UNLIMITED ;")
    subprocess.run(["ncgen", "-k", kind, "-o", "sea.nc"], input=text, text=True, check=True)
    scene = HERE + "water: {fields: sea.nc}"
    assert probe(scene, 0, 0, 1)["salinity"] == 35
    cut("sea.nc", -1)
    assert "cut short" in refusal(scene)


def test_a_netcdf_name_that_is_longer_than_any_may_be_is_refused():
    netcdf("bed.nc", {**PLAIN, **bed(name="deep")})
    longer = Path("bed.nc").read_bytes().replace(b"\0\0\0\4deep", b"\0\0\x20\0" + b"n" * 0x2000)
    Path("bed.nc").write_bytes(longer)
    assert "damaged or cut short in its header" in refusal(HERE + "seabed: {file: bed.nc}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_grid_as_windows_saves_it(encoding):
    text = (
        "NCOLS 2\r\nNROWS 2\r\nXLLCENTER -1\r\nYLLCENTER -1\r\nCELLSIZE 2,0\r\n1,5\t1,5\r\n2,5 2,5"
    )
    Path("my grids").mkdir()
    Path("my grids/bed.asc").write_bytes(text.encode(encoding))
    found = probe("seabed: {file: my grids\\bed.asc}", 0, 0, 0)
    assert found["seabed"] == 2 and "taken as depths" in found["said"]


def test_a_grid_too_large_to_hold_is_cropped_or_refused_at_once():
    axis = np.arange(-10000, 10000) * 1e-4  # 400 million cells, which take no room while unwritten
    values = bed(
        None, "_FillValue = 0s", "missing_value = 1s", "_ChunkSizes = 500, 500", number="short"
    )
    netcdf("bed.nc", {**degrees(10 + axis, -20 + axis), **values}, "nc4")
    scene = HERE + "seabed: {file: bed.nc}\n"
    said = refusal(scene)
    assert "is cropped to" in said and "of its 20000 by 20000 cells" in said
    assert "only fill values" in said
    assert "is too large: the crop holds" in refusal(scene + "site: {crop: [200000, 200000]}")
    if b"__asan_init" not in PROGRAM.read_bytes():  # which cannot start under such a limit
        result = run(
            "check",
            sea_scene(scene + "site: {crop: [60000, 60000]}"),
            status=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)),
        )
        assert "MB of memory, and there are 1000 MB" in result.stderr
