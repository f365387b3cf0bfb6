"""`ghostpool check`, mesh files, and the command line."""

import json
from pathlib import Path

import numpy as np
import pytest
import shapes
from harness import fuse, run, shared, write

# Triangles, bounds in the file's own axes, and which axis is up, as the data's notes give them.
MESHES = {
    "rexrov_binary.stl": (288, (-1.31449, -0.75646, -0.79668), (1.29676, 0.75646, 0.80141), "z"),
    "rm3_spar_ascii.stl": (356, (-14.97462, -15, -8.71), (14.97462, 15, 29.2), "z"),
    "subsea_structure.obj": (542, (0.01206, 0.0058, 0.00615), (1.28601, 1.60011, 2.5078), "z"),
    "bop_panel_zup.dae": (5212, (-0.25, -0.4, 0), (0.25, 0.4, 0.36), "z"),
    "propeller_cm_zup.dae": (320, (-0.01424, -0.03443, -0.04409), (0.03314, 0.04384, 0.0356), "z"),
    "slocum_yup.dae": (1570, (-1.18641, -1.61557, -0.22), (1.18641, 1.5, 0.43614), "y"),
    "box.glb": (12, (-1, -1, -1), (1, 1, 1), "y"),
    "rexrov_yup.glb": (288, (-1.31449, -0.79668, -0.75646), (1.29676, 0.80141, 0.75646), "y"),
}
AREAS = [24.2115, 2131.75, 24.5298, 1.50184, 0.0138815, 5.25747, 24, 24.2115]


def check(scene):
    return json.loads(run("check", write("scene.yaml", scene), "--json").stdout)


@pytest.mark.parametrize("frame", ["ned", "enu"])
@pytest.mark.parametrize("name, area", zip(MESHES, AREAS))
def test_real_meshes_have_their_known_size_and_stand_upright(name, area, frame):
    triangles, low, high, up = MESHES[name]
    path = shared(f"meshes/{name}")
    (found,) = check(f"format: 1\nframe: {frame}\nobstacles: [{{shape: mesh, file: '{path}'}}]")[
        "obstacles"
    ]
    corners = np.array([low, high])
    if up == "y":
        corners = corners[:, [0, 2, 1]] * [1, -1, 1]
    if frame == "ned":
        corners = corners * [1, -1, -1]
    assert found["triangles"] == triangles
    assert found["area"] == pytest.approx(area, rel=1e-4)
    assert found["min"] == pytest.approx(corners.min(axis=0), abs=2e-5)
    assert found["max"] == pytest.approx(corners.max(axis=0), abs=2e-5)


@pytest.mark.parametrize(
    "name, pose, expected",
    [
        ("rexrov_binary.stl", "0.1,0.2,-95,0,90,0", 4.19859),
        ("rm3_spar_ascii.stl", "20,0.5,-90,0,0,180", 17.04374),
    ],
)
def test_rays_hit_real_meshes_where_they_are_known_to(name, pose, expected):
    scene = f"""
format: 1
frame: enu
obstacles: [{{shape: mesh, file: '{shared("meshes/" + name)}', position: [0, 0, -100]}}]
robots: [{{sensors: [{{name: r}}]}}]"""
    (row,) = fuse(scene, f"t,x,y,z,roll,pitch,yaw,r\n0,{pose},inf\n")
    assert float(row["r"]) == pytest.approx(expected, abs=6e-4)


@pytest.mark.parametrize("name, save", [("c.STL", shapes.write_stl), ("c.ply", shapes.write_ply)])
def test_a_cube_in_millimetres_beside_its_scene(name, save, tmp_path):
    (tmp_path / "site").mkdir()
    save(f"site/{name}", shapes.box([-500] * 3, [500] * 3))
    scene = f"""
format: 1
obstacles: [{{shape: mesh, file: {name}, scale: 0.001, position: [5, 0, 2]}}]
robots: [{{sensors: [{{name: r}}]}}]"""
    log = "t,x,y,z,roll,pitch,yaw,r\n0,0,0,2,0,0,0,inf\n"
    assert ",4.500,virtual" in run("fuse", write("site/s.yaml", scene), "-", input=log).stdout


def test_a_mesh_far_larger_than_the_pool_gets_a_warning_about_units():
    shapes.write_stl("wreck.stl", shapes.box([0, 0, 0], [10000, 2000, 1000]))
    scene = "format: 1\npool: {size: [10, 5, 2]}\nobstacles: [{shape: mesh, file: wreck.stl%s}]"
    assert "units" in run("check", write("s.yaml", scene % "")).stderr
    assert run("check", write("s.yaml", scene % ", scale: 0.001")).stderr == ""


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("gone.stl", None, "No such file"),
        ("junk.stl", "not a mesh", "export it again"),
        ("dots.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\np 1 2 3\n", "no triangles"),
        ("nan.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "not a number"),
        ("part.step", "ISO-10303", ".stl"),
    ],
)
def test_a_bad_mesh_is_named_with_its_line(name, content, cause):
    if content:
        write(name, content)
    scene = write("s.yaml", f"format: 1\nobstacles:\n  - {{shape: mesh, file: {name}}}\n")
    result = run("check", scene, status=2)
    assert result.stderr.startswith("s.yaml:3:25: ") and result.stdout == ""
    assert name in result.stderr and cause in result.stderr


FACET = (
    "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n"
)


def cube_file(name):
    (shapes.write_ply if name.endswith("ply") else shapes.write_stl)(
        name, shapes.box([0] * 3, [1] * 3)
    )
    return Path(name).read_bytes()


def binary_ply():
    fields = "".join(f"property float {axis}\n" for axis in "xyz")
    faces = "element face 2\nproperty list uchar uchar vertex_indices\n"
    head = f"ply\nformat binary_little_endian 1.0\nelement vertex 3\n{fields}{faces}end_header\n"
    return head.encode() + np.eye(3, dtype="<f4").tobytes() + bytes([3, 0, 1, 2] * 2)


@pytest.mark.parametrize(
    "name, whole, kept",
    [
        ("header.ply", cube_file, 30),
        ("faces.ply", cube_file, -20),
        ("binary.ply", lambda _: binary_ply(), -1),
        ("binary.stl", cube_file, -70),
        ("text.stl", lambda _: f"solid a\n{FACET * 3}endsolid a\n".encode(), -100),
    ],
)
def test_a_mesh_that_is_cut_short_is_not_taken_for_whole(name, whole, kept):
    scene = write("s.yaml", f"format: 1\nobstacles: [{{shape: mesh, file: {name}}}]")
    content = whole(name)
    Path(name).write_bytes(content)
    run("check", scene)
    Path(name).write_bytes(content[:kept])
    assert "cut short" in run("check", scene, status=2).stderr


def test_padding_and_a_byte_order_mark_change_no_mesh():
    Path("padded.stl").write_bytes(cube_file("padded.stl") + bytes(2))
    write("marked.obj", "\ufeffv 0 0 0\nv 1 0 0\nv 0 1 0\nv 5 5 5\nf 1 2 3\n")
    found = check(
        "format: 1\nobstacles: [{shape: mesh, file: padded.stl}, {shape: mesh, file: marked.obj}]"
    )
    assert [each["area"] for each in found["obstacles"]] == [6, 0.5]


def test_primitives_have_the_bounds_that_geometry_gives():
    ellipse, ball = check(
        """
format: 1
obstacles:
  - {shape: cylinder, radii: [0.6, 0.3], height: 1.5, position: [2, 0, 0.75], rpy: [0, 0, 30]}
  - {name: bøje, shape: sphere, radius: 0.5, position: [-2, 1, 0.7]}"""
    )["obstacles"]
    cos, sin = np.cos(np.radians(30)), 0.5
    reach = [2 + np.hypot(0.6 * cos, 0.3 * sin), np.hypot(0.6 * sin, 0.3 * cos), 1.5]
    assert ellipse["max"] == pytest.approx(reach, abs=2e-4)
    assert (ball["name"], ball["min"]) == ("bøje", [-2.5, 0.5, 0.2])


@pytest.mark.parametrize(
    "words, advice",
    [
        (["chekc"], "did you mean 'check'"),
        (["check"], "usage"),
        (["check", "demo", "--jsno"], "did you mean 'json'"),
        (["check", "absent.yaml"], "No such file"),
        (["fuse", "demo", "-", "--robot", "twin-burgr"], "did you mean 'twin-burger'"),
        (["bridge", "demo"], "--link"),
        (["bridge", "demo", "--link", "pty:x", "--deadline", "20"], "50ms"),
        (["bridge", "demo", "--link", "serail:/dev/null:9600"], "serial"),
    ],
)
def test_bad_usage_is_explained(words, advice):
    assert advice in run(*words, status=2).stderr
