# BlueROV2 Heavy. Mass, inertia, added mass and drag are from von Benzon et al. 2022, the thrusters'
# places from Wu 2018, and their curve from Blue Robotics' table for the T200 at 16 V, all by way of
# public transcriptions.
# Estimates: the lag, the power, the hotel load, the wind's drag and the handling.
format: 1
name: bluerov2
hull: {shape: box, size: [0.46, 0.58, 0.25]}
mass: 13.5
inertia: [0.26, 0.23, 0.37]
added_mass: [6.36, 7.12, 18.68, 0.189, 0.135, 0.222]
munk: false # with it, the vehicle needs an attitude controller to go straight
buoyancy: {net: 0, centre: [0, 0, -0.01]} # ballasted for its water; the study's has 'volume: 0.0134'
drag:
  linear: [13.7, 0, 33, 0, 0.8, 0]
  quadratic: [141, 217, 190, 1.19, 0.47, 1.5]
  wind: [0.07, 0.06, 0.12]
actuators: # commands are pulses in microseconds; order and signs are those of ArduSub's 6-DOF frame
  - &t200
    name: thruster1
    position: [0.156, 0.111, 0.085]
    direction: [-1, 1, 0]
    curve: [[1100, -39.91], [1200, -26.58], [1300, -14.12], [1400, -4.71], [1472, 0],
            [1528, 0], [1600, 5.88], [1700, 17.85], [1800, 33.54], [1900, 51.48]]
    rest: 1500
    lag: 0.1
    watts: 1.05
  - {<<: *t200, name: thruster2, position: [0.156, -0.111, 0.085], direction: [-1, -1, 0]}
  - {<<: *t200, name: thruster3, position: [-0.156, 0.111, 0.085], direction: [1, 1, 0]}
  - {<<: *t200, name: thruster4, position: [-0.156, -0.111, 0.085], direction: [1, -1, 0]}
  - {<<: *t200, name: thruster5, position: [0.12, 0.218, 0], direction: [0, 0, 1]}
  - {<<: *t200, name: thruster6, position: [0.12, -0.218, 0], direction: [0, 0, 1]}
  - {<<: *t200, name: thruster7, position: [-0.12, 0.218, 0], direction: [0, 0, 1]}
  - {<<: *t200, name: thruster8, position: [-0.12, -0.218, 0], direction: [0, 0, 1]}
battery: {capacity: 266, hotel: 15}
handling: {cruise: 0.5, arrival: 0.3, response: 2, turn_rate: 45}
