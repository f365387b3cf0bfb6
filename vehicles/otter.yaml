# Otter, a catamaran of 55 kg with a payload of 25 kg, as modelled in Fossen's
# PythonVehicleSimulator. Its origin is at the unladen waterline.
# Estimates: the hull's height, the battery, the power, the wind's drag and the handling.
format: 1
name: otter
density: 1026
hull: {shape: box, size: [2, 1.08, 0.5], position: [0, 0, -0.09]}
mass: 80
centre: [0.153125, 0, -0.246875]
inertia: [[16.67892, 0, 2.51665], [0, 21.516699, 0], [2.51665, 0, 15.1021]]
added_mass: [5.5, 82.5, 55, 3.335784, 17.213359, 25.673569]
buoyancy:
  waterplane:
    heave: 7541.4375
    roll: 967.266192
    pitch: 2743.370488
    heave_pitch: 1508.2875
    load: 25
    load_position: [0.05, 0, -0.35]
    keel_speed: 0.4
drag:
  linear: [77.554432, 162.5, 605.403884, 62.065416, 266.597002, 42.65145]
  quadratic: [0, 0, 0, 0, 0, 426.5145]
  cross_flow: {length: 2, draft: 0.195122, coefficient: 1.004184}
  wind: [0.2, 0.45, 0]
actuators: # commands are in rad/s
  - &propeller
    name: left
    type: propeller
    position: [-0.9, -0.395, 0]
    range: [-101.736666, 103.930864]
    ahead: 0.01108
    astern: 0.006445
    lag: 0.1
    watts: 0.3
  - {<<: *propeller, name: right, position: [-0.9, 0.395, 0]}
battery: {capacity: 1830, hotel: 25}
handling: {cruise: 1.5, arrival: 1.5, response: 1.2, turn_rate: 15}
