"""`ghostpool overlay`: what a ghost's camera sees, and how it is fused."""

import base64
import json
import os
import struct
from pathlib import Path

import cv2
import numpy as np
import pytest
from cameras import (
    FOCAL,
    HEIGHT,
    MIDDLE,
    RED,
    WATER,
    WIDTH,
    centre_of,
    is_red,
    overlay,
    plate,
    scene,
    water,
)
from harness import run, write
from shapes import rotation

POOL = "pool: {size: [8, 8, 4]}"
DEEP = "position: [0, 0, 2]"
K = np.array([[410.0, 0, 322.5], [0, 402.0, 236.25], [0, 0, 1]])
BARREL = [-0.28, 0.09, 0.002, -0.003, -0.01]
TO_OPTICAL = np.array([[0, 1, 0], [0, 0, 1], [1, 0, 0]])


def test_a_wall_5_m_ahead_has_depth_5000_at_every_pixel_with_no_display():
    wall = "shape: box, size: [1, 40, 40], position: [5.5, 0, 20]"
    _, depth = overlay(scene(wall, robot="position: [0, 0, 20]"))
    assert (depth == 5000).all()


def test_a_real_thing_at_2_m_hides_a_virtual_one_at_3_m_and_not_one_at_1_m():
    real = np.full((HEIGHT, WIDTH), 2000)
    things = scene(plate(3, -1), plate(1, 0.4), plate(2, 0, 0.2))
    fused, depth = overlay(things, depth=real)
    near = np.zeros_like(real, bool)
    near[44:76, 96:128] = True  # 0.4 m at 1 m is 32 pixels
    assert (depth[near] == 1000).all() and is_red(fused[45:75, 97:127]).all()
    near[:, 95] = True  # its side
    assert (depth[~near] == 2000).all() and (fused[~near] == water()[~near]).all()
    _, depth = overlay(things, depth=4000)
    assert depth[60, 80 - FOCAL // 3] == 3000 and depth[MIDDLE] == 2000


def test_a_blind_pixel_shows_only_what_is_nearer_than_the_pool():
    things = scene(plate(3, -1, down=2), plate(6, 2, down=2), more=POOL, robot=DEEP)
    for mode in "min", "open":
        fused, depth = overlay(things, "--fusion", mode, depth=0)
        assert set(np.unique(depth[:, :80] // 100)) == {0, 30} and not depth[:, 80:].any()
        assert (fused[depth == 0] == water()[depth == 0]).all()


@pytest.mark.parametrize("pool", [POOL, "pool: {radius: 4, depth: 4}"])
def test_with_no_depth_the_pool_hides_in_min_and_is_painted_over_in_open(pool):
    things = scene(plate(6, 0, 1, down=2), more=pool, robot=DEEP)
    fused, depth = overlay(things)
    assert (fused == water()).all() and not depth.any()
    fused, depth = overlay(things, "--fusion", "open")
    assert depth[MIDDLE] == 6000 and depth[60, 20] == 0
    assert np.ptp(fused[60, :40], axis=0).max() <= 1, "the grain has gone"
    assert np.abs(fused[60, 20] - np.array(WATER)).max() <= 3


def test_the_floor_and_the_surface_cut_a_pile_where_it_goes_through_them():
    pile = "shape: box, size: [0.2, 0.5, 9], position: [2.1, 0, 1]"
    _, depth = overlay(scene(pile, more="pool: {size: [8, 8, 1.5]}"))
    rows = np.flatnonzero(depth[:, 80])
    assert (rows[0], rows[-1]) == (60 - FOCAL // 2, 60 + FOCAL // 4 - 1)


def test_open_fusion_keeps_a_diver_and_all_that_is_inside_the_guard():
    empty = scene(more=POOL, robot="position: [0, 0, 3.5]")
    rows = np.arange(HEIGHT)[:, None] - 59.5
    walls = np.minimum(4, np.where(rows > 0, 0.5 * FOCAL / rows, np.inf)) * np.ones(WIDTH) * 1000
    real = walls.round()
    real[20:50, 70:90] = 3000
    for depth, guard in (real, 1), (real, 2), (None, 1), (None, 2):
        fused, _ = overlay(empty, "--fusion", "open", "--guard", guard, depth=depth)
        kept = (fused == water()).all(2)
        assert kept[walls <= guard * 1000].all()
        assert kept[20:50, 70:90].all() == (depth is not None)
        kept[20:50, 70:90] = False
        assert kept[walls > guard * 1010].mean() < 0.01


def test_virtual_fusion_shows_the_pool_and_inside_a_solid_is_too_close():
    _, depth = overlay(scene(more=POOL, robot=DEEP), "--fusion", "virtual", depth=500)
    assert depth[MIDDLE] == 4000 and depth[0, 80] == depth[-1, 80] == round(2000 * FOCAL / 59.5)
    _, depth = overlay(scene("shape: box, size: [4, 4, 1], position: [0, 0, 1]"), depth=500)
    assert (depth == 50).all()


def opencv_file(name, distortion, size=(640, 480)):
    storage = cv2.FileStorage(name, cv2.FILE_STORAGE_WRITE)
    storage.write("board_width", 9)
    storage.write("image_width", size[0])
    storage.write("image_height", size[1])
    storage.write("camera_matrix", K)
    storage.write("distortion_coefficients", np.array(distortion))
    storage.release()
    return f"calibration: {name}"


def ros_file(model, distortion):
    text = f"""image_width: 640
image_height: 480
camera_name: narrow_stereo
camera_matrix:
  rows: 3
  cols: 3
  data: {K.ravel().tolist()}
distortion_model: {model}
distortion_coefficients:
  rows: 1
  cols: {len(distortion)}
  data: {distortion}
projection_matrix: {{rows: 3, cols: 4, data: [1, 0, 2, 0, 0, 1, 2, 0, 0, 0, 1, 0]}}
"""
    Path("ros.yaml").write_text("\ufeff" + text, encoding="utf-8", newline="\r\n")
    return "calibration: ros.yaml"


def ros_message(distortion):
    d, k = ("".join(f"- {number}\n" for number in each) for each in (distortion, K.ravel()))
    head = "header:\n  frame_id: d\nheight: 480\nwidth: 640\ndistortion_model: plumb_bob\n"
    write("echo.txt", f"{head}d:\n{d}k:\n{k}roi:\n  height: 0\n  width: 0\n---\n")
    return "calibration: echo.txt"


def ros_ini(distortion):
    k, d = "\n".join(" ".join(map(str, row)) for row in K), " ".join(map(str, distortion))
    head = "# oST version 5.0 parameters\n\n[image]\n\nwidth\n640\n\nheight\n480\n\n[left]\n\n"
    write("ost.txt", f"{head}camera matrix\n{k}\n\ndistortion\n{d}\n\nrectification\n1 0 0\n")
    return "calibration: ost.txt"


def inline(distortion):
    return (
        f"width: 640, height: 480, intrinsics: [410, 402, 322.5, 236.25], distortion: {distortion}"
    )


RATIONAL = [0.5, -0.1, 0.001, 0.002, 0.01, 0.8, -0.05, 0.02]
LENSES = {
    "yaml": (BARREL, lambda d: opencv_file("c.yml", d)),
    "xml": (RATIONAL + [0.004, -0.001, 0.003, 0.001], lambda d: opencv_file("c.xml", d)),
    "json": (BARREL[:4], lambda d: opencv_file("c.json", d)),
    "ros": (RATIONAL, lambda d: ros_file("rational_polynomial", d)),
    "fisheye": ([-0.04, 0.01, -0.005, 0.001], lambda d: ros_file("equidistant", d)),
    "message": (BARREL, ros_message),
    "ini": (BARREL, ros_ini),
    "flat": (BARREL, lambda d: inline(d) + ", port: flat"),
}


@pytest.mark.parametrize("kind", LENSES)
def test_projections_agree_with_opencv_to_half_a_pixel(kind):
    distortion, describe = LENSES[kind]
    spread = 0.55 if kind == "flat" else 1
    seen = np.array(
        [[2, y * spread, z * spread] for y in (-1.5, 0.2, 1.4) for z in (-1.1, 0.1, 1.1)]
    )
    body, mount = rotation(10, -5, 120), rotation(0, -10, 0)
    turn = body @ mount @ rotation(0, 15, -20)
    places = [3, -2, 9] + body @ [0.3, 0, -0.1] + seen @ turn.T
    balls = (f"shape: sphere, radius: 0.03, position: {place.tolist()}" for place in places)
    camera = (
        f"{describe(distortion)}, position: [0.3, 0, -0.1], rpy: [0, -10, 0], pan: -20, tilt: 15"
    )
    text = scene(*balls, camera=camera, robot="position: [3, -2, 9], rpy: [10, -5, 120]")
    _, depth = overlay(text, image=np.zeros((480, 640, 3), "u1"))

    points = seen @ TO_OPTICAL.T
    if kind == "flat":  # Snell's law
        sines = 1.333 * points[:, :2] / np.linalg.norm(points, axis=1, keepdims=True)
        points = np.column_stack([sines, np.sqrt(1 - (sines**2).sum(1))])
    project = cv2.fisheye.projectPoints if kind == "fisheye" else cv2.projectPoints
    expected = project(points[None], np.zeros(3), np.zeros(3), K, np.array(distortion))[0]
    found = cv2.connectedComponentsWithStats((depth > 0).astype("u1"))[3][1:]
    assert len(found) == 9
    for point in expected.reshape(9, 2):
        assert np.linalg.norm(found - point, axis=1).min() < 0.5


def test_an_enu_scene_and_the_flags_aim_the_camera():
    ball = "shape: sphere, radius: 0.1, position: [-1, 4, -1]"  # to the left, and above
    text = scene(ball, more="frame: enu", robot="position: [0, 0, -2], rpy: [0, 0, 90]")
    assert np.allclose(centre_of(overlay(text)[1] > 0), [59.5, 39.5], atol=0.5)
    aim = "--pan", -np.degrees(np.arctan(0.25)), "--tilt", np.degrees(np.arctan(17**-0.5))
    assert np.allclose(centre_of(overlay(text, *aim)[1] > 0), [79.5, 59.5], atol=0.5)
    moved = overlay(text, "--pose", "-1,0,-1,0,0,90")[1]
    assert np.allclose(centre_of(moved > 0), [79.5, 59.5], atol=0.5)


def linear(levels):
    levels = np.asarray(levels) / 255
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


@pytest.mark.parametrize("jerlov, green", [("I", 0.063), ("3C", 0.19)])
def test_contrast_fades_at_the_rate_of_the_jerlov_type(jerlov, green):
    def black_at(distance):
        text = scene(plate(distance, more="colour: [0, 0, 0]"), more=f"water: {{jerlov: {jerlov}}}")
        return linear(overlay(text)[0][MIDDLE][1])

    for distance in 1, 3:  # all that is seen of a black thing is the water before it
        veil = linear(WATER[1]) * (1 - np.exp(-2.5 * green * distance))
        assert black_at(distance) == pytest.approx(veil, rel=0.08)


def test_things_take_on_the_real_waters_colour():
    grey = scene(plate(2, more="colour: [128, 128, 128]"))
    for colour in (160, 90, 20), (50, 140, 60), (30, 40, 45):
        pixel = overlay(grey, image=water(colour=colour))[0][MIDDLE].astype(int)
        assert np.corrcoef(pixel, colour)[0, 1] > 0.7 and abs(pixel.max() - max(colour)) < 40


def test_in_the_dark_only_lamps_show_things_and_only_in_their_beam():
    def brightness(lamps):
        wall = plate(2, 0, 9, "colour: [200, 200, 200]", 900)
        camera = f"fov: 90, lamps: [{lamps}]"
        text = scene(wall, camera=camera, robot="position: [0, 0, 900], fusion: virtual")
        return overlay(text)[0][60, :, 1].astype(int)

    assert brightness("").max() < 10
    lit = brightness("{beam: 30, position: [0, 0.5, 0]}")
    assert abs(np.average(range(WIDTH), weights=lit - lit.min()) - (79.5 + FOCAL / 4)) < 1.5
    assert lit[100] > lit[20] + 80


def test_edges_are_smooth_and_cover_what_geometry_gives():
    black = np.zeros((HEIGHT, WIDTH, 3), "u1")
    text = scene(plate(1, more="colour: [255, 255, 255], rpy: [20, 0, 0]"))
    fused = overlay(text, image=black)[0][..., 1]
    cover = fused / fused[MIDDLE]
    assert ((cover > 0.1) & (cover < 0.9)).sum() > 64, "half of its outline"
    assert cover.sum() == pytest.approx(32 * 32, rel=0.02)


QUARTERS = np.array([[[0, 0, 255], [0, 255, 0]], [[255, 0, 0], [0, 0, 0]]], "u1")
QUARTERS = QUARTERS.repeat(16, 0).repeat(16, 1)


def textured_obj(ending="png", written="maps\\my skin"):
    os.makedirs("models/maps")
    cv2.imwrite(f"models/maps/my skin.{ending}", QUARTERS)
    write("models/sign.mtl", f"newmtl m\nKd 1 1 1\nmap_Kd {written}.{ending}\n")
    corners = (
        "v 0 0.5 -0.5\nv 0 -0.5 -0.5\nv 0 -0.5 0.5\nv 0 0.5 0.5\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    )
    return write("models/sign.obj", f"mtllib sign.mtl\n{corners}usemtl m\nf 1/1 2/2 3/3 4/4\n")


def textured_gltf():
    def uri(data):
        return "data:application/octet-stream;base64," + base64.b64encode(data).decode()

    corners = [
        (0, -0.5, -0.5, 0, 1),
        (0, -0.5, 0.5, 1, 1),
        (0, 0.5, 0.5, 1, 0),
        (0, 0.5, -0.5, 0, 0),
    ]
    data = b"".join(struct.pack("<5f", *corners[i]) for i in (0, 1, 2, 0, 2, 3))
    picture = cv2.imencode(".png", QUARTERS)[1].tobytes()
    floats = {"bufferView": 0, "componentType": 5126, "count": 6}
    whole = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "scene": 0,
        "nodes": [{"mesh": 0}],
        "meshes": [
            {"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}
        ],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": uri(picture).replace("application/octet-stream", "image/png")}],
        "buffers": [{"uri": uri(data), "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 20}],
        "accessors": [dict(floats, type="VEC3"), dict(floats, type="VEC2", byteOffset=12)],
    }
    return write("sign.gltf", json.dumps(whole))


def sign(file, more=""):
    return scene(f"shape: mesh, file: {file}, position: [1, 0, 1], {more}")


@pytest.mark.parametrize("make", [textured_obj, lambda: textured_obj("jpg"), textured_gltf])
def test_a_texture_shows_the_right_way_up_unless_the_scene_gives_a_colour(make):
    file = make()
    corners = overlay(sign(file))[0][[40, 40, 80, 80], [60, 100, 60, 100]]
    assert corners[:3].argmax(1).tolist() == [2, 1, 0] and corners[3].max() < 80
    assert is_red(overlay(sign(file, RED))[0][25:95, 45:115]).all()


def test_materials_and_vertex_colours_show_and_a_missing_texture_is_named():
    file = textured_obj(written="C:\\Users\\me\\gone")
    write("models/sign.mtl", Path("models/sign.mtl").read_text().replace("1 1 1", "1 0 0"))
    assert is_red(overlay(sign(file))[0][MIDDLE])
    assert "texture C:/Users/me/gone.png" in run("check", "scene.yaml").stderr
    head = "ply\nformat ascii 1.0\nelement vertex 3\n" + "".join(
        f"property {field}\n"
        for field in ("float x", "float y", "float z", "uchar red", "uchar green", "uchar blue")
    )
    head += "element face 1\nproperty list uchar int vertex_indices\nend_header\n"
    write("t.ply", head + "0 .9 -.5 255 0 0\n0 -.9 -.5 0 255 0\n0 0 .7 0 0 255\n3 0 1 2\n")
    assert overlay(sign("t.ply"))[0][[95, 95, 20], [25, 135, 80]].argmax(1).tolist() == [2, 1, 0]


def test_labels_give_the_part_of_each_thing_that_shows():
    real = np.full((HEIGHT, WIDTH), 9000)
    real[:, 112:] = 500
    named = (f"name: '{name}'" for name in ("buoy-12", 'a "b"', "hidden"))
    things = scene(
        *(plate(*at, more=name) for at, name in zip([(1, 0.4), (2, 0), (2, 1.6)], named))
    )
    for _ in range(2):
        fused, _ = overlay(things, "--labels", "set", depth=real)
    labels = json.loads(Path("set/000002.json").read_text())
    found = {thing["name"]: thing for thing in labels["objects"]}
    assert labels["format"] == 1 and set(found) == {"buoy-12", 'a "b"'}
    assert found["buoy-12"]["class"] == "buoy" and found["buoy-12"]["bbox"] == [96, 44, 16, 32]
    assert found['a "b"']["bbox"] == [72, 52, 16, 16]
    mask = cv2.imread("set/" + labels["mask"], cv2.IMREAD_UNCHANGED)
    for thing in found.values():
        assert list(cv2.boundingRect((mask == thing["mask"]).astype("u1"))) == thing["bbox"]
        assert (mask == thing["mask"]).sum() == thing["area"]
    assert (cv2.imread("set/" + labels["image"]) == fused).all()


def test_any_size_is_the_same_view_and_threads_change_no_byte():
    text = scene("shape: sphere, radius: 0.3, position: [2, 1, 1.5]", more="seabed: {depth: 3}")
    fused, depth = overlay(text, "--rescale", image=water(333, 251))
    ball = (depth > 0) & (depth < 2200)
    assert np.allclose(centre_of(ball), [166 + 333 / 4, 125 + 333 / 8], atol=2.5)
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    run("overlay", "scene.yaml", "real.png", "--rescale", "--out", "one.png", **one_core)
    assert (cv2.imread("one.png") == fused).all()


def test_with_no_picture_it_draws_what_a_robot_or_a_virtual_vehicle_sees():
    for robot in "position: [0, 0, 1]", "position: [0, 0, 1], model: kinematic":
        text = scene(plate(2), robot=robot, more="pool: {size: [10, 20, 9]}")
        run("overlay", write("s.yaml", text), "--out", "a.png", "--out-depth", "d.png")
        assert cv2.imread("d.png", cv2.IMREAD_UNCHANGED)[60, [80, 20]].tolist() == [2000, 5000]
        assert is_red(cv2.imread("a.png")[60, [80, 20]]).tolist() == [True, False]


def test_the_real_picture_is_never_written_over():
    cv2.imwrite("real.png", water())
    files = write("s.yaml", scene(plate(1))), "real.png", "--out", "./real.png"
    assert "is what is being read" in run("overlay", *files, status=2).stderr
    assert (cv2.imread("real.png") == water()).all()


def test_check_gives_each_cameras_view_in_the_water():
    write("s.yaml", scene(camera="fov: 90, port: flat"))
    across = round(2 * np.degrees(np.arcsin(np.sin(np.pi / 4) / 1.333)), 1)
    assert f"camera cam on tb: 640x480, {across} degrees" in run("check", "s.yaml").stdout
    (camera,) = json.loads(run("check", "s.yaml", "--json").stdout)["cameras"]
    assert camera["intrinsics"] == [320, 320, 319.5, 239.5]


def test_bad_input_is_named_and_nothing_is_written():
    def refused(text, image="real.png", *words):
        said = run("overlay", write("s.yaml", text), image, "--out", "o.png", *words, status=2)
        assert not Path("o.png").exists()
        return said.stderr

    for name, picture in ("real.png", water()), ("wide.png", water(320, 180)), ("r.jpg", water()):
        cv2.imwrite(name, picture)
        Path("cut-" + name).write_bytes(Path(name).read_bytes()[:1500])
    cv2.imwrite("small.png", np.zeros((60, 80), "u2"))
    plain, calibrated = scene(), opencv_file("c.yml", BARREL)
    assert "is 320x180, but camera 'cam' takes 160x120" in refused(plain, "wide.png")
    assert "80x60, but the picture is 160x120" in refused(plain, "real.png", "--depth", "small.png")
    assert "one channel of 16 bits" in refused(plain, "real.png", "--depth", "real.png")
    assert "cut-real.png: cannot read it as a PNG" in refused(plain, "cut-real.png")
    assert "cut-r.jpg: cannot read it as a JPEG" in refused(plain, "cut-r.jpg")
    assert "neither a PNG nor a JPEG" in refused(plain, "s.yaml")
    assert "did you mean 'cam'" in refused(plain, "real.png", "--sensor", "can")
    assert "has no camera" in refused("format: 1\nrobots: [{}]")
    assert "calibrated for 640x480" in refused(scene(camera=calibrated))
    assert "another shape" in refused(scene(camera=calibrated), "wide.png", "--rescale")
    said = refused(scene(camera=f"{calibrated}, width: 160, height: 120"))
    assert "s.yaml:4:" in said and "c.yml is for 640x480, but the camera is 160x120" in said
    assert "3 distortion coefficients" in refused(scene(camera=opencv_file("c.yml", BARREL[:3])))
    assert "no 'camera_matrix'" in refused(scene(camera="calibration: s.yaml"))
    assert "cannot read the calibration gone.yml" in refused(scene(camera="calibration: gone.yml"))
