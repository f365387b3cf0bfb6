# Half throttle is 10 N, against 20 N for each m/s: it settles at 0.5 m/s.
format: 1
name: ball-rov
hull: {shape: sphere, radius: 0.2}
mass: 10
centre: [0, 0, 0]
inertia: [0.2, 0.2, 0.2]
added_mass: [5, 5, 5, 0, 0, 0]
munk: false
buoyancy: {net: 0, centre: [0, 0, -0.02]}
drag: {linear: [20, 20, 20, 1, 1, 1], quadratic: [0, 0, 0, 0, 0, 0]}
actuators:
  - {name: motor, position: [0, 0, 0], direction: [1, 0, 0], curve: [[-1, -20], [0, 0], [1, 20]], lag: 0.1}
battery: {capacity: 100, hotel: 10}
handling: {cruise: 0.5, arrival: 0.3}
