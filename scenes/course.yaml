# A course for firmware-bridge/examples/course: round two baffles, to a goal at the far end.
# Without the `model` line the robot is a real one, or `ghostpool stand-in`. See docs/bench-testing.md.
format: 1
name: course
water: {temperature: 20, salinity: 0}
pool: {size: [12, 6, 3]}
obstacles:
  - {name: first, shape: box, size: [0.3, 3.6, 3], position: [-2, -1.2, 1.5]}
  - {name: second, shape: box, size: [0.3, 3.6, 3], position: [1.5, 1.2, 1.5]}
robots:
  - name: rov
    model: bluerov2
    radius: 0.39
    position: [-5, 0, 0.8]
    sensors:
      - {name: fore, beam: [70, 10], max: 20}
      - {name: port, rpy: [0, 0, -90], beam: 10, max: 20}
      - {name: starboard, rpy: [0, 0, 90], beam: 10, max: 20}
checks:
  no_collision: true
  clearance: 0.1
  reach:
    - {name: between, position: [-0.2, 0, 1.5], size: [0.5, 6, 1]}
    - {name: goal, position: [4.5, 0, 1.5], radius: 0.5}
