# REMUS 100, as modelled in Fossen's PythonVehicleSimulator:
# a spheroid of 1.6 m by 0.19 m. Positive rudder turns to starboard; positive stern dives.
# Estimates: the battery, the power, the wind's drag and the handling.
format: 1
name: remus100
density: 1026
hull: {shape: capsule, radius: 0.095, length: 1.6}
mass: 31.029385
centre: [0, 0, 0.02]
inertia: [0.112016, 4.027769, 4.027769]
added_mass: [0.838909, 29.437637, 29.437637, 0.033605, 3.42621, 3.42621]
munk: false # its tail cancels that moment
buoyancy: {net: 0}
drag:
  linear: [1.593415, 3.023351, 3.023351, 0.588519, 10.787263, 7.453979]
  fade: {rate: 3, axes: [surge, sway]}
  cross_flow: {length: 1.6, draft: 0.19, coefficient: 1.197729}
  wind: [0.01, 0.2, 0.2]
lift: {area: 0.2128, span: 0.19, drag: 0.05595962, efficiency: 0.7}
actuators:
  - {name: rudder, type: fin, position: [-0.8, 0, 0], direction: [0, -1, 0], area: 0.0133, lift: 0.5, limit: 15, lag: 0.1}
  - {name: stern, type: fin, position: [-0.8, 0, 0], direction: [0, 0, -1], area: 0.0133, lift: 0.7, limit: 15, lag: 0.1}
  - name: rpm # 0.14 m across; KT falls from 0.4566 to 0.1798 by J = 0.6632; a tenth of the thrust is lost
    type: propeller
    position: [-0.8, 0, 0]
    range: [-1525, 1525]
    ahead: 4.499201e-5
    slip: 0.01663858
    torque: 1.072959e-7
    torque_slip: 3.628001e-5
    lag: 1
    watts: 0.5
battery: {capacity: 1000, hotel: 30}
handling: {cruise: 1.5, arrival: 5, response: 1, turn_rate: 10, dive: 20}
