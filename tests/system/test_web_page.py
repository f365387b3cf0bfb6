"""The page, in Chromium."""

import itertools
import signal

import pytest
from harness import eventually, free_port, run
from universe import Server, keys_of
from web import Site, open_chromium, set_screen

EVIL = "<img src=x onerror=alert(1)>&amp;"
POOL = """
format: 1
frame: %s
pool: {size: [10, 5, 2]}
obstacles: [{name: "%s", shape: sphere, radius: 0.5, position: [3, 1, %d]}]
robots: [{name: "%s", radius: 0.5, sensors: [{name: "%s", max: 20}]}]
"""

# The box round the pixels of a view that have the colour of real things is the pool. The box round
# those well inside it is the robot. Gives the robot's middle, as shares of the pool's sides.
FIND_ROBOT = """
const canvas = document.querySelector(`.${arguments[0]} canvas`);
if (!canvas?.width) return null;
const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
const blue = [];
for (let i = 0; i < data.length; i += 4)
  if (data[i] === 0x6c && data[i + 1] === 0xc6 && data[i + 2] === 0xf5 && data[i + 3] === 255)
    blue.push([(i / 4) % width, Math.floor(i / 4 / width)]);
const box = (points) => [0, 1].map((axis) => points.reduce(
  ([low, high], point) => [Math.min(low, point[axis]), Math.max(high, point[axis])], [1e9, -1e9]));
const bottom = box(blue)[1][1];
const pool = [box(blue.filter(([, y]) => y > bottom - 4))[0], box(blue)[1]];
const inside = blue.filter((point) =>
  point.every((v, i) => v > pool[i][0] + 6 && v < pool[i][1] - 6));
return inside.length && box(inside).map(
  ([low, high], i) => ((low + high) / 2 - pool[i][0]) / (pool[i][1] - pool[i][0]));
"""


@pytest.fixture
def browser(tmp_path):
    with open_chromium(tmp_path / "profile") as opened:
        yield opened
        logged = opened.get_log("browser")
    assert [entry for entry in logged if entry["source"] != "network"] == []


def text_of(browser, selector="body"):
    script = "return document.querySelector(arguments[0])?.innerText ?? ''"
    return browser.execute_script(script, selector)


def wait_for_text(browser, text, selector="body", doing=lambda: None):
    def is_shown():
        doing()
        return text in text_of(browser, selector)

    eventually(is_shown)


def swimmer(robot):
    """Gives a function that makes a function that keeps the robot at a place."""
    stamps = itertools.count(1)
    return lambda x, y, z: lambda: robot.ask(f"{next(stamps) / 10},{x},{y},{z},0,0,0,inf")


def wait_for_robot(browser, view, shares, doing):
    def is_there():
        doing()
        return browser.execute_script(FIND_ROBOT, view) == pytest.approx(shares, abs=0.03)

    eventually(is_there)


def test_a_server_s_page_shows_motion_to_its_team_alone_and_rejoins(start, browser):
    server = Server(start, "--http", f"127.0.0.1:{free_port()}")
    ada, eve = server.invite("ada", "blue"), server.invite("eve", "red")
    server.create(ada, EVIL, POOL % ("ned", f"ball{EVIL}", 1, f"tb{EVIL}", f"fore{EVIL}"))
    at = swimmer(server.bridge(ada, EVIL, f"tb{EVIL}")[1])
    set_screen(browser, 1000, 760)

    browser.get(keys_of(ada)["page"])
    wait_for_text(browser, f"blue/ada drives tb{EVIL}")
    assert "gp1_" not in browser.current_url
    browser.find_element("css selector", "a.card").click()
    wait_for_robot(browser, "plan", [0.2, 0.7], at(-3, 1, 1))
    wait_for_text(browser, f"fore{EVIL}\n◆ 5.50 m", ".ranges", at(-3, 1, 1))
    wait_for_robot(browser, "plan", [0.6, 0.3], at(1, -1, 1.2))
    wait_for_robot(browser, "depth", [0.6, 0.6], at(1, -1, 1.2))
    wait_for_text(browser, "collision", "#alarms", at(3, 1, 1))
    wait_for_text(browser, f"tb{EVIL} hit ball{EVIL}", ".events")
    assert text_of(browser, "#title") == f"blue/{EVIL}"
    assert len(browser.find_elements("css selector", "img")) == 1  # the icon

    server.running.stop(signal.SIGKILL)
    wait_for_text(browser, "The server is lost", "#alarms")
    server.restart()
    wait_for_robot(browser, "plan", [0.3, 0.5], at(-2, 0, 1))
    wait_for_text(browser, "live", "#link")

    address = browser.current_url
    for token, told in (keys_of(eve)["token"], "no such world"), ("gp1_" + "x" * 32, "not work"):
        browser.get(f"{address}&token={token}")
        wait_for_text(browser, told)
        assert "tb" not in text_of(browser) and not browser.find_elements("tag name", "canvas")
    browser.find_element("tag name", "input").send_keys(keys_of(ada)["page"], "\n")
    wait_for_text(browser, "blue/ada drives")
    server.world(ada, "pause", EVIL)
    wait_for_text(browser, "paused", "#clock")
    run("revoke", ada, "--as", server.admin)
    wait_for_text(browser, "This token does not work")
    assert not browser.find_elements("tag name", "canvas")


def test_a_bridge_s_page_fits_a_phone_and_shows_its_alarms(bridge, browser):
    scene = POOL % ("enu", "ball", -1, "tb", "fore" * 25)
    running, robot = bridge(scene, "--http", "127.0.0.1:0", "--fusion", "open")
    site, at = Site(running), swimmer(robot)
    set_screen(browser, 360, 740)
    browser.get(f"{site.url}#token={site.token}")
    wait_for_robot(browser, "plan", [0.3, 0.3], at(-2, 1, -1))  # north is up
    wait_for_text(browser, "x\n-2.00 m\ny\n1.00 m\ndepth\n1.00 m", ".robot")
    wait_for_text(browser, "◆ 4.50 m", ".ranges", at(-2, 1, -1))
    assert browser.execute_script("return document.documentElement.scrollWidth") == 360
    wait_for_text(browser, "REAL WALL", "#alarms", at(-4.7, 1, -1))
    running.process.send_signal(signal.SIGUSR1)
    wait_for_text(browser, "fusion is off", "#alarms", at(-2, 1, -1))
    wait_for_text(browser, "tb: silent", "#alarms")


SEA = """
format: 1
water: {current: [0, 0.25, 0]}
waves: {height: 1, period: 5}
seabed: {depth: 20, size: [200, 200], cell: 1, bumps: [{position: [0, 0], radius: 30, height: 6}]}
robots:
  - name: a
    model: kinematic
    position: [0, 0, 10]
    sensors:
      - {name: down, rpy: [0, -90, 0]}
      - &modem {name: m, type: modem, bitrate: 1000, range: 30}
    commands:
      - {at: 0, every: 0.5, send: {to: b, text: "%s"}}
      - {at: 0, every: 1, send: {to: c, text: x}}
  - {name: b, model: kinematic, position: [20, 0, 10], sensors: [*modem]}
  - {name: c, model: kinematic, position: [60, 0, 10], sensors: [*modem]}
"""


def test_the_page_shows_vehicles_their_messages_and_the_sea(start, browser):
    server = Server(start, "--http", f"127.0.0.1:{free_port()}")
    server.create(ada := server.invite("ada", "blue"), scene=SEA % "<b>hi</b>")
    browser.get(keys_of(ada)["page"])
    eventually(lambda: browser.find_elements("css selector", "a.card"))[0].click()
    wait_for_text(browser, "virtual kinematic", ".robot")
    wait_for_text(browser, "◆ 4.00 m", ".ranges")
    wait_for_text(browser, 'a → b ✓ "<b>hi</b>"', ".messages")
    wait_for_text(browser, "a → c ✕ lost: range", ".messages")

    site, token = Site(server.running), keys_of(ada)["token"]
    world = site.status(token)["worlds"][0]["id"]
    chart = site.watch(world, token).until("site")
    assert chart["high"][:2] == pytest.approx([100, 100], abs=0.1) and chart["ice"] is None
    assert (min(chart["bed"]), max(chart["bed"])) == pytest.approx((14, 20), abs=0.05)
    assert "flow" in site.watch(world, token).until("currents")
