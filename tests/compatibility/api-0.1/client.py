"""A program for release 0.1, on a world made from formats/scene-1.yaml.

client.py IDENTITY WORLD SCENE
"""

import math
import select
import sys

import numpy as np

import ghostpool
from ghostpool import Pose

WAIT = 20
HERE = Pose.from_rpy(0, 0, 1)


def near(value, wanted):
    assert abs(value - wanted) < 0.01, (value, wanted)


def polled(world, collect):
    while not (result := collect()):
        select.select([world], [], [], world.timeout())
        world.process()
    return result


def fuse_ranges(world, robot):
    assert (robot.name, robot.radius, robot.start, robot.localizes) == ("tb", 0.4, HERE, False)
    assert robot.joined and not robot.problem and robot.sensors["fore"].max == 20
    result = robot.fuse(HERE, {"fore": 9, "starboard": 1}, time=0, pose_time=0, jumped=True)
    near(result["fore"].range, 2.5)
    near(result.clearance, 1.5)
    assert result["fore"].source == "virtual" and result["starboard"] == ghostpool.Reading(
        1, "real"
    )
    assert not (result.stale or result.in_contact or result.wall_warning or result.localized)
    ticket = robot.submit(HERE, {"down": math.inf}, time=0)
    result = polled(world, robot.next_result)
    assert result.ticket == ticket and result["down"].hit
    near(result["down"].range, 2.2)


def fuse_the_rest(world, robot):
    camera, sonar = robot.camera("cam", deadline=WAIT), robot.sonar("swath", deadline=WAIT)
    near(camera.matrix[0][0], 33 * math.sqrt(3) / 2)
    real, frame, ping, water = np.zeros((camera.height, camera.width, 3), "u1"), None, None, None
    # Each is stale if a second has passed since the pose.
    while not frame or frame.stale or ping.stale or water.source == "stale":
        robot.fuse(HERE, {}, time=0)
        water = robot.sea.fuse_ctd(temperature=25, salinity=5, sensor="ctd")
        frame = camera.fuse(real, time=0, want_depth=True, labels=True)
        sonar.submit([1, 4, 4], time=0)
        ping = polled(world, sonar.next_result)
    near(frame.depth[16, 16], 2.5)
    assert frame.virtual[16, 16] and frame.image[16, 16, 0] > frame.image[16, 16, 2]
    assert frame.ids[16, 16] == next(thing.id for thing in frame.things if thing.name == "ball")
    assert (sonar.type, sonar.layout.beams, ping.readings[0].source) == ("multibeam", 3, "real")
    near(ping.readings[1].range, 2.2)
    near(water.temperature, 24)
    near(water.salinity, 2)
    assert robot.sea.fuse_magnetometer(total=4e-5).total == 4e-5
    assert world.camera("rov", deadline=WAIT).fuse().image.shape == (16, 16, 3)


def edit_and_watch(world, robot):
    snapshots = world.subscribe(period=0.02)
    name = world.add({"name": "buoy", "shape": "sphere", "radius": 0.2, "position": [2, 0, 1]})
    near(robot.fuse(HERE, {"fore": 9})["fore"].range, 1.8)
    snapshot = next(each for each in snapshots if name in each.obstacles)
    near(snapshot.obstacles["buoy"].size[0], 0.4)
    assert [*snapshot.ghosts, *snapshot.vehicles] == ["tb", "rov", "drone-1", "drone-2"]
    snapshots.close()
    try:
        world.move("buoy", (0.5, 0, 1))
        raise AssertionError("an edit landed on the robot")
    except ghostpool.Refused as refusal:
        assert refusal.cause is ghostpool.Cause.UNSAFE and "buoy" in refusal.text
    world.move("buoy", Pose(0.5, 0, 1), force=True)
    assert robot.fuse(HERE, {}).contacts == ("buoy",)
    world.remove("ball")
    world.pause()
    world.resume()
    world.reset()
    near(robot.fuse(HERE, {"fore": 9})["fore"].range, 2.5)


def drive(world):
    fleet = world.fleet
    rov, drone = fleet["rov"], fleet["drone-1"]
    assert (fleet.own, fleet.step_length) == (["rov", "drone-1", "drone-2"], 0.02)
    assert rov.actuators == ("motor",) and "motor" in rov.inputs and list(rov.sensors) == ["down"]
    fleet.patience = math.inf
    rov.shares([-0.5])
    drone.motion("reported")
    drone.place(Pose.from_rpy(0, 9, 1, yaw=1))
    fleet.restart(seed=3)
    fleet.step(250)
    near(fleet.time, 5)
    near(rov.state.velocity[0], -0.5)
    near(rov.state.ranges["down"], 2.2)
    near(drone.state.pose.rpy[2], 1)
    near(world.navigation("rov")["depth"].depth, 1)
    near(world.sea.readings("rov")["ctd"].temperature, 11)
    world.modem.send("hello", "drone-1", vehicle="rov")
    fleet.step(50)
    assert (world.modem.collect()[-1].data, world.modem.overflowed) == (b"hello", 0)
    world.sea.supply(salinity=[20])
    near(world.sea.probe(9, 9, 3).salinity, 20)
    world.sea.withdraw()


def learn(world):
    with ghostpool.Env(world, "rov", period=6) as env:
        env.reset(seed=1)
        observation, _, terminated, _, info = env.step([1])
        near(observation[7], 1)
        assert not terminated and info["state"].collisions == 0


def main(identity, name, scene):
    with ghostpool.connect(identity, name, timeout=WAIT) as world:
        robot = world.join("tb", fusion="min", guard=1.0, deadline=WAIT)
        fuse_ranges(world, robot)
        fuse_the_rest(world, robot)
        edit_and_watch(world, robot)
    with ghostpool.open_scene(scene, step=0.02) as world:
        drive(world)
        learn(world)


main(*sys.argv[1:])
