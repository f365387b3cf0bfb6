"""libghostpool, as a user's program links it."""

import re
import subprocess

import pytest
from harness import BUILD, ROOT, write
from universe import EMPTY_SCENE


def output_of(*command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def test_every_call(server):
    ada = server.invite("ada", "blue")
    server.create(ada, scene=EMPTY_SCENE)
    assert output_of(BUILD / "examples/library_user", ada, "w") == [
        "join 1 there is no robot 'nobody'; use one of: a, b",
        "sensor fore",
        "sensors 1",
        "empty 9.000 0 0",
        "add 0",
        "added 2.500 1 0",
        "near 2",
        "log collision with b at t = 0.000",
        "forced 0.400 1 1",
        "polled 3.500 1 0",
        "polled nan 3 0",
        "polled 2.500 1 0",
        "subscribe 0",
        "event add fish",
        "swimming fish box 2",
        "robot a 1",
        "remove 1",
        "pause 0",
        "reset 0",
        "after inf 0 0",
    ]


def test_the_example_stops_a_metre_short_of_a_virtual_ball(server):
    ada = server.invite("ada", "blue")
    scene = "format: 1\nobstacles: [{shape: sphere, radius: 0.5, position: [3, 0, 1]}]\n"
    server.create(ada, scene=scene + "robots: [{sensors: [{name: fore}]}]")
    _, x, _, reading, source = output_of(BUILD / "examples/swim", ada, "w")[-1].split()
    assert source == "virtual" and 1.5 < float(x) < 2 and round(float(x) + float(reading), 3) == 2.5
    assert len((ROOT / "tools/examples/swim.c").read_text().splitlines()) < 40


def test_it_needs_two_libraries_and_exports_just_its_headers_functions():
    library = BUILD / "libghostpool.so"
    needed = re.findall(r"NEEDED.*\[(lib[\w-]+)\.", "\n".join(output_of("readelf", "-d", library)))
    assert set(needed) - {"libc", "libm", "libasan", "libubsan"} == {"libzmq", "libprotobuf-c"}
    symbols = [line.split() for line in output_of("nm", "-D", "--defined-only", library)]
    exported = {name.split("@")[0] for _, kind, name in symbols if kind != "A"}
    header = output_of("cc", "-E", "-P", "-I", ROOT / "include", ROOT / "include/ghostpool.h")
    declarations = re.sub(r"static inline [^{]*\{.*?\n\}", "", "\n".join(header), flags=re.DOTALL)
    assert exported == set(re.findall(r"\b(gpool_\w+)\(", declarations))


@pytest.mark.parametrize("compiler", ["cc -xc -std=c99", "c++ -xc++ -std=c++11"])
def test_each_header_stands_alone_in_c99_and_cpp(compiler):
    headers = sorted((ROOT / "include").rglob("*.h"))
    text = "".join(path.read_text() for path in headers)
    defaults = re.findall(r"#define (GPOOL_\w+_DEFAULTS)\s+\\?\s*{ ?sizeof\((\w+)\)", text)
    assert len(defaults) == text.count("// set by GPOOL_") > 0
    uses = "".join(f"{kind} a_{kind} = {macro};\n" for macro, kind in defaults)
    sources = [write(f"{path.stem}.c", f'#include "{path}"\n{uses}') for path in headers]
    warnings = "-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Werror"
    output_of(*compiler.split(), *warnings, "-fsyntax-only", *sources)
