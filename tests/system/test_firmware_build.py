"""firmware-bridge/ builds for small processors, and fits them. `-s` prints the sizes."""

import re
import subprocess
from pathlib import Path

import pytest

LIBRARY = Path(__file__).resolve().parents[2] / "firmware-bridge"
SOURCES = sorted((LIBRARY / "src").glob("*.c"))
ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")

STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Werror"]
FREESTANDING = ["-std=c99", "-ffreestanding", f"-I{LIBRARY / 'src'}", *STRICT]
CORTEX_M3 = ["arm-none-eabi-gcc", "-mcpu=cortex-m3", "-mthumb", *FREESTANDING]
UNO = ["-mmcu=atmega328p", "-Os", "-ffunction-sections", "-fdata-sections"]

CALLER_STORAGE = """
#include "gpfw_robot.h"
gpfw_robot robot;
gpfw_sensor sensors[8];
uint8_t wire[GPFW_REPORT_BYTES(8)];
"""


def run(folder, *command):
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def flash_and_ram(size_program, elf):
    text, data, bss = map(int, run(elf.parent, size_program, elf).splitlines()[1].split()[:3])
    return text + data, data + bss


def link_alone(folder):
    """With no libc or libgcc, so that any use of the heap, floats or memset fails to link."""
    objects = sorted(folder.glob("*.o"))
    run(folder, *CORTEX_M3, "-nostdlib", "-Wl,-e,gpfw_robot_init", *objects, "-o", "library.elf")
    return folder / "library.elf"


def deepest_stack(folder):
    """The worst chain of calls, in bytes, from the graphs that -fcallgraph-info=su wrote."""
    graph = "".join(path.read_text() for path in folder.glob("*.ci"))
    frames = dict(re.findall(r'title: "([^"]+)" label: "[^"]*\\n(\d+) bytes \(static\)', graph))
    calls = re.findall(r'sourcename: "([^"]+)" targetname: "([^"]+)"', graph)
    assert "gpfw_robot_report" in frames and calls

    def depth(function):
        below = [depth(callee) for caller, callee in calls if caller == function]
        return int(frames[function]) + max(below, default=0)

    return max(map(depth, frames))


def test_eight_sensors_fit_4_kib_of_flash_and_512_bytes_of_ram_on_cortex_m3(tmp_path):
    (tmp_path / "storage.c").write_text(CALLER_STORAGE)
    counted = [source for source in SOURCES if source.name != "gpfw_modem.c"]  # it is optional
    run(tmp_path, *CORTEX_M3, "-Os", "-fcallgraph-info=su", "-c", *counted, "storage.c")
    flash, storage = flash_and_ram("arm-none-eabi-size", link_alone(tmp_path))
    stack = deepest_stack(tmp_path)
    print(f"\nCortex-M3: flash {flash} B; RAM {storage} B of storage + {stack} B of stack")
    assert flash <= 4096
    assert storage + stack <= 512


@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
def test_the_core_needs_no_library_and_exports_only_its_own_names(tmp_path, optimisation):
    run(tmp_path, *CORTEX_M3, optimisation, "-c", *SOURCES)
    link_alone(tmp_path)
    names = run(tmp_path, "arm-none-eabi-nm", "-gj", *tmp_path.glob("*.o")).split()
    assert names and all(name.startswith("gpfw_") for name in names)


def test_the_core_and_the_sketch_build_for_an_arduino_uno(tmp_path):
    core = ARDUINO / "cores" / "arduino"
    board = [*UNO, "-DF_CPU=16000000L", f"-I{core}", f"-I{ARDUINO}/variants/standard"]
    cxx = ["avr-g++", *board, "-std=gnu++11", "-fno-exceptions", "-fno-threadsafe-statics"]
    # Debian's avr-gcc 5 leaves DECIMAL_DIG out of C++, and Arduino's strings need it.
    cxx.append("-DDECIMAL_DIG=__DECIMAL_DIG__")
    sketch = LIBRARY / "examples" / "RangeFinder" / "RangeFinder.ino"
    as_sketch = ["-Wall", "-Wextra", "-Werror", "-include", "Arduino.h", "-x", "c++"]
    c_parts = ["wiring", "wiring_analog", "wiring_digital", "hooks"]
    cxx_parts = ["main", "abi", "HardwareSerial", "HardwareSerial0", "Print"]

    run(tmp_path, "avr-gcc", *UNO, *FREESTANDING, "-c", *SOURCES)
    run(tmp_path, *cxx, f"-I{LIBRARY / 'src'}", *as_sketch, "-c", sketch)
    run(tmp_path, "avr-gcc", *board, "-c", *(core / f"{part}.c" for part in c_parts))
    run(tmp_path, *cxx, "-c", *(core / f"{part}.cpp" for part in cxx_parts))
    run(tmp_path, "avr-gcc", *UNO, "-Wl,--gc-sections", *tmp_path.glob("*.o"), "-o", "sketch.elf")

    flash, ram = flash_and_ram("avr-size", tmp_path / "sketch.elf")
    print(f"\nUno sketch, with Arduino's core: flash {flash} B; static RAM {ram} B")
    assert flash <= 32768 // 4 and ram <= 2048 // 4
