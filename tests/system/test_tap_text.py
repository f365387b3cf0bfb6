"""NMEA echosounders and the Water Linked DVL."""

import json
import math
import socket

import pynmea2
import pytest
from devices import DOWN, EMPTY, FLOOR, Udp, next_water_linked, read_mavlink, rig, scene
from devices import water_linked
from harness import PATIENCE, Cable, free_port

DVL = "name: s, type: dvl, beam: 0"
SLANT = 2 / math.cos(math.radians(22.5))
NO_BOTTOM = "$SDDBT,,f,,M,,F*28\r\n"


def test_an_empty_dbt_stays_empty_without_a_virtual_floor(tap):
    _, device, client = tap("nmea", EMPTY, DOWN)
    device.send(NO_BOTTOM)
    assert client.line() + "\n" == NO_BOTTOM


def test_an_empty_dbt_gives_a_virtual_floor_in_every_unit(tap):
    _, device, client = tap("nmea", FLOOR, DOWN)
    device.send(NO_BOTTOM)
    read = pynmea2.parse(client.line(), check=True)
    depths = read.depth_feet, read.depth_meters, read.depth_fathoms
    assert [float(depth) for depth in depths] == [6.56, 2, 1.09]


def test_dbt_and_dpt_of_one_ping_agree_and_keep_their_form(tap):
    _, device, client = tap("nmea", FLOOR, DOWN + ", noise: 0.1")
    dpt = pynmea2.DPT("SD", "DPT", ("10.4", "0.5", ""))
    device.send(f"$IIDBT,034.25,f,010.44,M,005.64,F*27\r\n{dpt}\r\n$SDDBT,8.2,f,2.50,M,1.4,F*00\n")
    dbt, dpt = (pynmea2.parse(client.line(), check=True) for _ in range(2))
    assert dbt.depth_meters == dpt.depth != 2 and abs(dpt.depth - 2) < 0.5
    assert dbt.data[2].startswith("00") and dpt.data[1:] == ["0.5", ""]
    assert client.line() == "$SDDBT,8.2,f,2.50,M,1.4,F*00"


def test_a_played_echosounder_sees_the_pool(tap):
    _, _, client = tap("nmea", "pool: {size: [9, 9, 2.5]}", DOWN, played=True)
    read = {
        m.sentence_type: m for m in (pynmea2.parse(client.line(), check=True) for _ in range(4))
    }
    assert read["DBT"].depth_meters == read["DPT"].depth == 1.5


def report(altitude, beams, **more):
    transducers = [
        {"id": i, "velocity": 1e-05 * i, "distance": beam, "beam_valid": beam > 0}
        for i, beam in reversed(list(enumerate(beams)))
    ]
    fields = {"note": 'a "}" ' * 200, "vx": 0.25, "altitude": altitude, "transducers": transducers}
    return {**fields, "velocity_valid": altitude > 0, "time_of_validity": 1638191471563017, **more}


def through(device, client, sent):
    device.send(json.dumps(sent) + "\r\n")
    return json.loads(client.line())


@pytest.mark.parametrize("more", [{"type": "velocity"}, {}])
@pytest.mark.parametrize("altitude, beam", [(5, 5.4), (-1, -1)])
def test_only_the_ranges_of_a_json_report_change(tap, altitude, beam, more):
    _, device, client = tap("dvl", FLOOR, DVL)
    expected = report(altitude, [beam] * 4, **more)
    fused = through(device, client, expected)
    expected["altitude"] = 2
    for transducer in expected["transducers"]:
        transducer["distance"] = round(SLANT, 4)
    assert fused == expected


def test_a_lost_lock_is_left_alone_with_nothing_in_view(tap):
    _, device, client = tap("dvl", EMPTY, DVL)
    line = json.dumps(report(-1, [-1] * 4)).replace("1e-05", "1.0E-5")
    device.send(line + "\n")
    assert client.line() == line


@pytest.mark.parametrize("beam, x, y", [(0, -1, 1), (1, -1, -1), (2, 1, -1), (3, 1, 1)])
def test_a_rock_under_one_beam_changes_that_one_and_the_altitude(tap, beam, x, y):
    rock = f"obstacles: [{{shape: box, size: [1, 1, 1], position: [{x * 0.6}, {y * 0.6}, 3.5]}}]"
    _, device, client = tap("dvl", rock, DVL)
    fused = through(device, client, report(5, [SLANT * 2.5] * 4))
    assert [t["id"] for t in fused["transducers"] if t["distance"] < 3] == [beam]
    assert fused["altitude"] == pytest.approx((2 + 3 * 5) / 4, abs=1e-3)


def test_a_dvl_with_no_lock_is_not_told_a_height_beyond_its_one_real_echo(tap):
    _, device, client = tap("dvl", FLOOR, DVL)
    fused = through(device, client, report(-1, [0.15 * SLANT, -1, -1, -1]))
    assert fused["altitude"] == pytest.approx(0.3, abs=1e-3)


def test_serial_lines_stay_consistent(tap):
    autopilot = Udp(False)
    _, device, client = tap("dvl", FLOOR, DVL, f"output: {autopilot.link}")

    def lines(altitude, beams):
        return [
            f"wrz,0.250,-0.010,0.000,y,{altitude},0.002,4e-06;0;0;0;4e-06;0;0;0;1e-06,7,8,100,0",
            *(f"wru,{i},0.068,{beam},-40,-95" for i, beam in enumerate(beams)),
            "wrs,1,2",
            f"wrx,100.00,0.250,-0.010,0.000,0.002,{altitude},y,0",
            "wrt," + ",".join(beams),
        ]

    device.send("".join(map(water_linked, lines("5.00", ["5.41", "5.41", "1.50", "-1.00"]))))
    expected = lines("2.00", ["2.16", "2.16", "1.50", "2.16"])
    assert [",".join(next_water_linked(client)) for _ in expected] == expected
    (sent,) = read_mavlink(autopilot.datagram())
    assert (sent["currentDistance"], sent["orientation"]) == (200, 25) and not autopilot.fill(0)


def test_ranges_follow_the_sound_speed_that_the_dvl_accepts(tap):
    _, device, client = tap("dvl", FLOOR, DVL)
    for success, altitude in [(False, 2), (True, 1.6)]:
        client.send('{"command":"set_config","parameters":{"speed_of_sound":1200}}')
        device.until(b"}}")
        through(
            device, client, {"response_to": "set_config", "success": success, "type": "response"}
        )
        assert through(device, client, report(5, [5.4] * 4))["altitude"] == altitude
    device.send(
        water_linked("wrc,1800.00,0.00,y,n,auto,y") + water_linked("wrx,1,0,0,0,0,9.00,y,0")
    )
    assert [next_water_linked(client) for _ in range(2)][1][6] == "2.40"


def test_a_silent_dvl_is_reconnected(rigged):
    with socket.create_server(("127.0.0.1", 0)) as dvl:
        dvl.settimeout(PATIENCE)
        link = f'"tcpout:127.0.0.1:{dvl.getsockname()[1]}"'
        line = f'sensor: s, protocol: dvl, device: {link}, client: "pty:client"'
        running = rigged(scene(FLOOR, DVL), rig(line))
        client = Cable.to_pty("client")
        silent = Cable(dvl.accept()[0])
        silent.send('{"altitude": 7')
        again = Cable(dvl.accept()[0])
        assert client.take(14) == b'{"altitude": 7'
        assert through(again, client, report(5, [5.4] * 4))["altitude"] == 2
        running.wait_for("silent for 3 s")


def next_json(cable, kind):
    while (message := json.loads(cable.line()))["type"] != kind:
        pass
    return message


def test_a_played_dvl_reports_the_ghosts_motion(rigged):
    port, mocap = free_port(), Udp(True)
    line = f'sensor: s, protocol: dvl, client: "tcpin:127.0.0.1:{port}"'
    rigged(scene(FLOOR, DVL), rig(line, pose=f"{{protocol: text, link: {mocap.link}}}"))
    client = Cable(socket.create_connection(("127.0.0.1", port)))
    blind = next_json(client, "velocity")
    assert (blind["altitude"], blind["velocity_valid"]) == (-1, False)
    mocap.send("0,0,0,1,0,0,90")
    while not (still := next_json(client, "velocity"))["velocity_valid"]:
        pass
    assert (still["altitude"], still["vx"]) == (2, 0)
    travelled = 0
    for step in range(1, 25):  # east, which is ahead; then it stays
        mocap.send(f"{step},0,{min(step, 10) * 0.03},1,0,0,90")
        moving = next_json(client, "velocity")
        travelled += moving["vx"] * moving["time"] / 1000
    assert travelled == pytest.approx(0.3, abs=0.01)
    assert next_json(client, "position_local")["x"] == pytest.approx(0.3, abs=1e-3)
    client.send('{"command": "reset_dead_reckoning"}\n')
    assert next_json(client, "response")["success"]
    assert next_json(client, "position_local")["x"] == 0
    client.send(
        '{"command":"set_config","parameters":{"speed_of_sound":1200}}{"command":"get_config"}'
    )
    assert [next_json(client, "response") for _ in range(2)][1]["result"]["speed_of_sound"] == 1200
    assert next_json(client, "velocity")["altitude"] == 1.6


def test_a_played_dvl_speaks_serial_on_a_pty(tap):
    _, _, client = tap("dvl", FLOOR, DVL, played=True)

    def after(command, *names):
        client.send(command)
        while (fields := next_water_linked(client))[0] not in names:
            pass
        return fields

    assert after("wcv*fe\n", "wrv")[1].startswith("2.")
    for command, answer in {"wcq\n": "wr?", "wcv*00\n": "wr!", "wcs,9,,,,,\n": "wrn"}.items():
        assert after(command, "wr?", "wr!", "wrn", "wra") == [answer]
    after("", "wrz")
    assert after("", "wrz")[4:6] == ["y", "2.00"] and after("", "wrt")[1:] == ["2.16"] * 4
    assert after("wcs,,,n,,,\n", "wra") and not client.buffer and not client.fill(0.3)
    assert after("wcx\n", "wrx")[6] == "2.00"
