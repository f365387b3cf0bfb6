# From tb at [0, 0, 1]: the ball is 2.5 m ahead, the gate 1.9 m to starboard, the plate 2 m to port,
# the pillar 3.5 m astern and the seabed 2.2 m below.
format: 1
name: compatibility
frame: ned
seed: 7
origin: {lat: 55.5, lon: 12.6}
water:
  temperature: [[0, 12], [4, 8]]
  salinity: 30
  sound_speed: 1480
  jerlov: IB
  plumes: [{position: [0, 0, 1], radius: 0.5, height: 0.5, salinity: -3}]
wind: {speed: 2, from: 270}
magnetism: {earth: [17000, 0, 47000]}
seabed: {depth: 3.2}
pool: {size: [24, 24, 5]}
obstacles:
  - {name: ball, shape: sphere, radius: 0.5, position: [3, 0, 1], colour: [255, 120, 0]}
  - {name: gate, shape: box, size: [0.2, 3, 1], position: [0, 2, 1], rpy: [0, 0, 90]}
  - {name: plate, shape: mesh, file: plate.stl, scale: 0.001, position: [0, -2, 1]}
  - {name: pillar, shape: cylinder, radii: [0.5, 0.3], height: 2, position: [-4, 0, 1], reflectivity: 1}
  - {name: diver, shape: box, size: [1.8, 0.5, 0.3], waypoints: [[-9, 9, 1], [-6, 9, 1]], repeat: bounce}
robots:
  - name: tb
    radius: 0.4
    position: [0, 0, 1]
    fusion: min
    localize: none
    sensors:
      - &beam {name: fore, type: range, beam: 10, min: 0.1, max: 20, latency: 0}
      - {<<: *beam, name: starboard, rpy: [0, 0, 90]}
      - {<<: *beam, name: port, rpy: [0, 0, -90], beam: [10, 5]}
      - {name: aft, rpy: [0, 0, 180], noise: {resolution: 0.1}}
      - {name: down, rpy: [0, -90, 0]}
      - {name: scan, type: ping360}
      - {name: cam, type: camera, width: 33, height: 33, fov: 60}
      - {name: swath, type: multibeam, beams: 3, fov: 30, max: 20, rpy: [0, -90, 0]}
      - {name: ctd, type: ctd}
      - {name: mag, type: magnetometer}
      - &modem {name: modem, type: modem, medium: acoustic, bitrate: 1000, range: 3000, usbl: 1}
  - name: rov
    model: vehicle-1.yaml
    position: [-8, 6, 1]
    sensors:
      - {name: down, rpy: [0, -90, 0], rate: 50}
      - {name: cam, type: camera, width: 16, height: 16}
      - {name: depth, type: pressure}
      - {name: ctd, type: ctd}
      - {name: mag, type: magnetometer}
      - *modem
    commands:
      - {at: 0, set: {motor: 0.5}}
      - {at: 1, send: {to: drone-1, bytes: 32}}
  - {name: drone, model: kinematic, position: [0, -8, 1], count: 2, spacing: 2, sensors: [*modem]}
checks:
  robot: tb
  no_collision: true
  clearance: 1
  reach: [{name: mark, position: [1, 0, 1], radius: 0.2}]
