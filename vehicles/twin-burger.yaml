# Twin-Burger I, the open-frame robot of the 1995 trial. Kuroda, Aramaki and Ura 1996 give its length
# (about 1.5 m), its mass, and its five thrusters for surge, sway, heave and yaw.
# Every other figure is an estimate.
format: 1
name: twin-burger
density: 1000
hull: {shape: box, size: [1.5, 0.85, 0.55]}
mass: 120
inertia: [8, 16, 20]
added_mass: [45, 90, 110, 4, 12, 10]
munk: false
buoyancy: {net: 0, centre: [0, 0, -0.08]}
drag:
  linear: [15, 30, 40, 12, 25, 10]
  quadratic: [140, 320, 420, 10, 40, 35]
  wind: [0.2, 0.35, 0.5]
actuators: # commands are from -1 to 1
  - &thruster
    name: port
    position: [-0.55, -0.4, 0]
    curve: [[-1, -30], [-0.5, -8], [-0.05, 0], [0.05, 0], [0.5, 10], [1, 40]]
    lag: 0.15
    watts: 0.6
  - {<<: *thruster, name: starboard, position: [-0.55, 0.4, 0]}
  - {<<: *thruster, name: side, position: [0, 0, 0], direction: [0, 1, 0]}
  - {<<: *thruster, name: port_vertical, position: [0, -0.4, 0], direction: [0, 0, 1]}
  - {<<: *thruster, name: starboard_vertical, position: [0, 0.4, 0], direction: [0, 0, 1]}
battery: {capacity: 600, hotel: 120}
handling: {cruise: 0.25, arrival: 0.3, response: 1.2, turn_rate: 25}
