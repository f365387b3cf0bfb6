"""The manual stays true: its guides are followed, and all that any page names is looked up."""

import functools
import os
import re
import shlex
import signal
import socket
import subprocess
import textwrap
import threading
import time
from pathlib import Path

import manual
import pools
import pytest
from cluster import Repeating
from devices import next_mavlink
from harness import BUILD, PROGRAM, ROOT, Cable, eventually, run, write
from newcomer import Newcomer

GUIDES = ROOT / "docs" / "guides"


@pytest.fixture
def reader(start):
    newcomer = Newcomer(start)
    newcomer.save_files_of(GUIDES / "serial.md")
    return newcomer


def no_page_has(faults_in):
    found = [f"{manual.name_of(page)}: {it}" for page in manual.PAGES for it in faults_in(page)]
    assert not found, "\n".join(found)


def test_the_readme(reader):
    reader.follow(ROOT / "README.md")


def test_the_guide_to_a_pool_test_over_serial(reader):
    port = Cable.as_device("ttyUSB0")

    stamps, surfaced = [], threading.Event()

    def sample():  # from a robot that starts its reckoning at zero
        if surfaced.is_set() and stamps[-1] is not None:
            stamps.append(None)
        elif not surfaced.is_set():
            stamps.append(f"{time.monotonic():.3f}")
            port.send(f"{stamps[-1]},0,0,0.75,0,0,0,8.7\n")
        port.fill(0)

    def swim():
        port.buffer = b""
        eventually(lambda: port.buffer.count(b",3.200,v\n") >= 3)
        surfaced.set()  # or a reading that is on its way at the end would spoil so short a trial
        eventually(lambda: stamps[-1] is None and stamps[-2].encode() in port.buffer)

    with Repeating(sample, 0.1):
        reader.follow(GUIDES / "serial.md", {"Let it go": swim})
    assert "least clearance 3.100 m" in Path("report.html").read_text()  # 4 - 0.5 - 0.4


def test_the_guide_to_a_bluerov2(reader, start):
    """The vehicle's sonars are those that a second bridge plays in an empty pool."""
    scene = (ROOT / "scenes/bluerov2.yaml").read_text()
    rig = (ROOT / "scenes/rigs/bench.yaml").read_text()
    rig = rig.replace("127.0.0.1:16171", "192.168.194.95:16171").replace("127.0.0.1", "192.168.2.2")
    empty = write("empty.yaml", re.sub(r"obstacles:\n(  - .*\n)+", "", scene))
    start("bridge", empty, "--rig", write("sonars.yaml", reader.bring_home(rig)), "--deadline", 5)
    autopilot, ardusub = (socket.socket(type=socket.SOCK_DGRAM) for _ in range(2))
    ardusub.bind(("127.0.0.1", reader.port("192.168.2.2", 14660)))
    topside, began = ("127.0.0.1", reader.port("0.0.0.0", 14551)), time.monotonic()

    def report_pose():
        stamp = round(1000 * (time.monotonic() - began))
        autopilot.sendto(pools.attitude(stamp, 70) + pools.position(stamp, 3, 2, 1), topside)

    def hear_crate():  # its top is 2.2 m deep, and the Ping1D 1.12 m
        cable = Cable(ardusub)
        while cable.fill(0):
            cable.buffer = b""
        eventually(lambda: abs(int.from_bytes(next_mavlink(cable)[18:20], "little") - 108) <= 2)

    with autopilot, ardusub, Repeating(report_pose, 0.05):
        reader.follow(GUIDES / "bluerov2.md", {"the altitude should drop": hear_crate})


def test_the_guide_to_several_teams(reader):
    reader.follow(GUIDES / "teams.md")


def test_the_guide_to_joining_from_afar(reader):
    def server_gets(number):
        return lambda: reader.running[0].process.send_signal(number)

    hands = {"unplugs": server_gets(signal.SIGSTOP), "plugs it in": server_gets(signal.SIGCONT)}
    reader.follow(GUIDES / "afar.md", hands)


@functools.cache
def commands():
    return re.findall(r"^  ([a-z-]+(?: [a-z-]+)?) +[A-Z]", run("--help").stdout, re.M)


@functools.cache
def options_of(command):
    return {"--help", *re.findall(r"^  (--[\w-]+)", run(*command.split(), "--help").stdout, re.M)}


def faults_in_command(line):
    """Of what follows `ghostpool`."""
    words = re.sub(r"'[^']*'|\"[^\"]*\"", "TEXT", line).split()
    name = next((name for name in commands() if words[: len(name.split())] == name.split()), None)
    if name:
        flags = re.findall(r"(?<![\w-])--[a-z][\w-]*", " ".join(words))
        return [f"`{name}` has no {flag}" for flag in flags if flag not in options_of(name)]
    is_group = any(name.startswith(words[0] + " ") for name in commands())
    is_general = (
        words[0] in ("--help", "--version", "COMMAND") or is_group and words[1:] in ([], ["…"])
    )
    return [] if is_general else [f"there is no command `{line}`"]


def test_every_command_and_option_that_is_named_exists():
    assert faults_in_command("world make a") and faults_in_command("check a --fast")
    of_other_programs = {"--lockstep", "--no-install-recommends"}
    every_option = of_other_programs.union({"--version"}, *map(options_of, commands()))

    def faults_in(page):
        for code in manual.code_of(page):
            for line in re.findall(
                r"(?:^|\$\(|^build/|sudo (?:-u \w+ )?)ghostpool ([^|;&)]+)", code
            ):
                yield from faults_in_command(line)
            if any(code.startswith(f"{name} ") for name in commands()) and " --" in code:
                yield from faults_in_command(code)
            if (flag := re.match(r"--[a-z][\w-]*", code)) and flag[0] not in every_option:
                yield f"no command has {flag[0]}"

    no_page_has(faults_in)


def test_every_command_is_in_the_manual():
    codes = [code for page in manual.PAGES for code in manual.code_of(page)]
    named = {word for code in codes for word in code.split()[:4]}
    assert [name for name in commands() if name.split()[-1] not in named] == []


def test_every_make_target_and_benchmark_that_is_named_exists():
    database = subprocess.run(
        ["make", "-pRrq", "-C", ROOT, "BUILD=/unbuilt", "Makefile"],
        capture_output=True,
        text=True,
        env={"PATH": os.environ["PATH"]},
    ).stdout.replace("/unbuilt", "build")
    targets = set(re.findall(r"^([\w/%.-]+):", database, re.M))
    targets |= {f"fuzz-{path.stem}" for path in ROOT.glob("tests/fuzz/*.c")}
    targets |= {f"tidy/{path.relative_to(ROOT)}" for path in ROOT.glob("src/**/*.c")}
    sources = "".join(path.read_text() for path in ROOT.glob("tools/bench/*.c"))
    cases = {"NAME", *re.findall(r'BENCH_CASE\(\w+, "(.*)"\)', sources)}

    def faults_in(page):
        for code in manual.code_of(page):
            for line in re.findall(r"(?:^|sudo |&& )make ([^|;&]*)", code):
                for word in shlex.split(line):
                    if word.startswith("CASES=") and word[6:] not in cases:
                        yield f"no benchmark {word}"
                    elif not re.search("^-|=", word) and re.sub("[A-Z]+", "%", word) not in targets:
                        yield f"no target {word}"

    no_page_has(faults_in)


def test_every_link_anchor_and_path_leads_somewhere():
    def faults_in(page):
        for link in manual.links_of(page):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if "://" not in link and not (
                target.exists() and (not anchor or anchor in manual.anchors_of(target))
            ):
                yield link
        folders = "src|tests|tools|scenes|vehicles|proto|include|firmware-bridge|docs"
        for path in re.findall(
            rf"(?:^| )((?:{folders})/[\w./*-]+)", " ".join(manual.code_of(page))
        ):
            if "NAME" not in path and not any([*ROOT.glob(path), *ROOT.glob(f"*/{path}")]):
                yield path

    no_page_has(faults_in)


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in manual.links_of(ROOT / "README.md")}
    assert set(manual.PAGES) - linked == {ROOT / "README.md"}


AUV = "{name: auv, model: kinematic, sensors: [{type: modem}]}"
SENSOR_FOR = dict(ping360="ping360", dvl="dvl", video="camera", pipe="modem", m64="modem")


def words_to_load_rig(text):
    """With a scene that has what the rig names. `overlay` reads a rig, and opens no link."""
    sensors = {"camera": "camera"}
    for name, protocol in re.findall(r"sensor: (\w+),?\s+protocol: (\w+)", text):
        in_the_sea = "ctd" if name == "ctd" else "magnetometer"
        sensors[name] = in_the_sea if protocol == "columns" else SENSOR_FOR.get(protocol, "range")
    listed = ", ".join(f"{{name: {name}, type: {kind}}}" for name, kind in sensors.items())
    name = re.search(r"^robot: (\w+)|\Z", text, re.M)[1] or "tb"
    model = ", model: bluerov2" * ("ardupilot" in text)
    robots = f"{{name: {name}, sensors: [{listed}]{model}}}, {AUV}"
    scene = write("scene.yaml", f"format: 1\nrobots: [{robots}]\n")
    rig = write("rig.yaml", text if "format:" in text else f"format: 1\npose: fixed\n{text}")
    return "overlay", scene, "--rig", rig, "--robot", name, "--sensor", "camera", "--out", "x.png"


def words_to_load(text):
    """A fragment is put where it belongs."""
    keys = re.findall(r"^(\w+):", text, re.M)
    if {"taps", "link", "pose"} & set(keys):
        return words_to_load_rig(text)
    if "hull" in keys:
        text = f"robots: [{{model: {write('vehicle.yaml', text)}}}]"
    elif keys == ["sensors"]:
        text = "robots:\n  - model: bluerov2\n" + textwrap.indent(text, "    ")
    elif keys == ["checks"]:
        text += "robots: [{name: tb}]"
    elif "currents" in keys and "origin" not in keys:
        text += "origin: {lat: 45, lon: 0}"
    elif not keys:
        text = "obstacles:\n" + text
    return "check", write("scene.yaml", text if "format:" in text else "format: 1\n" + text)


def test_every_scene_rig_and_vehicle_loads():
    def faults_in(page):
        for text in manual.blocks_of(page, "yaml"):
            if "server_key" in text:  # an identity, with words in place of its keys
                continue
            result = subprocess.run([PROGRAM, *words_to_load(text)], capture_output=True, text=True)
            # The reader's own meshes and grids are opened only once all of the text has been read.
            lacked = re.search(r"([\w-]+\.\w+)(?: cannot be read)?: No such file", result.stderr)
            if result.returncode and not (lacked and lacked[1] in text):
                yield result.stderr

    no_page_has(faults_in)


def test_the_examples_for_contributors_compile():
    folders = ROOT / "src", ROOT / "include", ROOT / "firmware-bridge/src", BUILD / "generated"
    embree = 4 if b"libembree4" in PROGRAM.read_bytes() else 3
    flags = "-std=c11", "-Wall", "-Werror", "-D_GNU_SOURCE", f"-DEMBREE_MAJOR={embree}"
    examples = manual.blocks_of(ROOT / "CONTRIBUTING.md", "c")
    files = [write(f"example{i}.c", text) for i, text in enumerate(examples)]
    includes = [f"-I{folder}" for folder in folders] + shlex.split(os.environ.get("CPPFLAGS", ""))
    subprocess.run(["cc", "-fsyntax-only", *flags, *includes, *files], check=True)
