# A mixed fleet round a wreck: a survey AUV, a boat that follows it overhead, an inspection ROV
# that loses a thruster, and a shoal of drones that patrol across their way.
#
#   ghostpool run fleet --duration 240 --fast --trace fleet.csv
format: 1
name: fleet
water: {temperature: 10, salinity: 35, current: [0, 0.1, 0]}
seabed: {depth: 30}
obstacles:
  - {name: wreck, shape: box, size: [24, 6, 5], position: [60, 30, 27.5], rpy: [0, 0, 20], colour: [140, 90, 60]}
  - {name: mast, shape: cylinder, radius: 0.4, height: 16, position: [67, 32.5, 17], colour: [140, 90, 60]}
robots:
  - name: survey
    model: remus100
    position: [0, 0, 8]
    speed: 1.6
    patrol: [[120, 0, 8], [120, 60, 8], [0, 60, 8], [0, 0, 8]]
    sensors:
      - {name: altitude, rpy: [0, -90, 0], beam: 10}
      - {name: imu, type: imu}
  - name: escort
    model: otter
    position: [-12, 0, 0]
    follow: survey
    distance: 10
    speed: 2.2
    sensors: [{name: gps, type: gps, position: [0, 0, -0.5]}]
  - name: inspector
    model: bluerov2
    position: [40, 18, 20]
    avoid: 1
    sensors: [{name: fore, position: [0.23, 0, 0], beam: 25, max: 30}]
    commands:
      - {at: 0, waypoints: [[45, 20, 23], [72, 29, 23], [68, 40, 23]]}
      - {at: 150, fault: {dead: thruster5}}
      - {at: 160, station: [68, 40, 12]}
  - name: shoal
    model: bluerov2
    count: 9
    spacing: 3
    position: [30, 27, 15]
    avoid: 0.8
    patrol: [[85, 27, 15], [30, 27, 15]]
checks: {no_collision: true}
