# An ROV follows a buried cable to a turbine's monopile, and circles the scour pit round its foot,
# over sand waves and in a tide.
#
#   ghostpool run wind-farm --duration 300 --fast --record wind-farm.mcap
format: 1
name: wind-farm
origin: {lat: 54.0, lon: 6.6}
water: {temperature: {surface: 16, deep: 11, depth: 12, thickness: 5}, salinity: 34, jerlov: II}
wind: {speed: 9, from: 250, gusts: 1.5}
waves: {height: 1.2, period: 6}
currents:
  - {type: tidal, speed: 0.25, towards: 100, minor: 0.05}
  - {type: gauss_markov, sigma: 0.03, time: 90}
seabed:
  depth: 26
  size: [300, 300]
  cell: 1
  roughness: 0.15
  sand_waves: {height: 1, length: 28, towards: 20}
  bumps:
    - {position: [0, 0], radius: 12, height: -3}
    - {position: [110, 90], radius: 12, height: -2.5}
magnetism:
  sources:
    - {position: [-140, 0, 27.5], to: [-4, 0, 27.5], moment: 12} # the cable's armour
    - {position: [0, 0, -10], to: [0, 0, 50], moment: 1500}
obstacles:
  - &pile {name: monopile, shape: cylinder, radius: 3.5, height: 50, position: [0, 0, 10], colour: [230, 190, 30]}
  - {<<: *pile, name: next, position: [110, 90, 10]}
  - {name: j-tube, shape: cylinder, radius: 0.2, height: 32, position: [-3.9, 0, 13]}
  - {name: free-span, shape: cylinder, radius: 0.1, height: 9, position: [-8, 0, 27.4], rpy: [0, 75, 0]}
robots:
  - name: rov
    model: bluerov2
    position: [-55, 0, 23.5]
    speed: 0.5
    patrol: [[-9, 0, 24], [-5, 7, 25], [5, 7, 25], [9, 0, 25], [5, -7, 25], [-5, -7, 25], [-9, 0, 24]]
    sensors:
      - {name: down, rpy: [0, -90, 0], beam: 10, max: 30}
      - {name: fore, beam: 25, max: 50}
      - {name: cam, type: camera, rpy: [0, -20, 0], width: 640, height: 480, fov: 80}
      - {name: mag, type: magnetometer, position: [0.6, 0, 0], noise: 2}
      - {name: ctd, type: ctd, rate: 2}
checks:
  no_collision: true
  reach:
    - {name: span, position: [-9, 0, 24], radius: 2}
    - {name: far side, position: [9, 0, 25], radius: 2}
    - {name: round, position: [-5, -7, 25], radius: 2}
