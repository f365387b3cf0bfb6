# A real robot crosses a 10 m pool while two virtual vehicles ply across its way. It has to see
# them with its range finders and wait its turn: tools/examples/give_way.py shows how.
format: 1
name: give-way
water: {temperature: 20, salinity: 0}
pool: {size: [10, 5, 2]}
robots:
  - name: rov
    radius: 0.35
    position: [-4, 0, 1]
    sensors:
      - &finder {name: fore, position: [0.25, 0, 0], beam: [40, 15], max: 12}
      - {<<: *finder, name: port, rpy: [0, 0, -45], beam: [50, 15]}
      - {<<: *finder, name: starboard, rpy: [0, 0, 45], beam: [50, 15]}
  # They stand on: with no `avoid`, it is for the robot to keep clear.
  - name: ferry
    model: bluerov2
    position: [-1, 1.8, 1]
    rpy: [0, 0, -90]
    speed: 0.25
    patrol: [[-1, -1.9, 1], [-1, 1.9, 1]]
  - name: tug
    model: kinematic
    size: [0.9, 0.4, 0.4]
    position: [2, -1.9, 1]
    rpy: [0, 0, 90]
    speed: 0.2
    patrol: [[2, 1.9, 1], [2, -1.9, 1]]
checks:
  no_collision: true
  clearance: 0.1
  reach: [{name: far-end, position: [4, 0, 1], radius: 0.4}]
  within: 120
