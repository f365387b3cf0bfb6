# A slalom through three gates, each 1.4 m wide, for the BlueROV2 of bluerov2.yaml.
format: 1
name: gates
water: {temperature: 20, salinity: 0}
pool: {size: [10, 5, 3]}
obstacles:
  - &post {name: first-left, shape: cylinder, radius: 0.05, height: 3, position: [-2, -0.75, 1.5], colour: [255, 120, 0]}
  - {<<: *post, name: first-right, position: [-2, 0.75, 1.5]}
  - {<<: *post, name: second-left, position: [0.5, 0.25, 1.5]}
  - {<<: *post, name: second-right, position: [0.5, 1.75, 1.5]}
  - {<<: *post, name: third-left, position: [3, -1.75, 1.5]}
  - {<<: *post, name: third-right, position: [3, -0.25, 1.5]}
  - &bar {name: first-bar, shape: box, size: [0.1, 1.5, 0.1], position: [-2, 0, 1.8], colour: [255, 120, 0]}
  - {<<: *bar, name: second-bar, position: [0.5, 1, 1.8]}
  - {<<: *bar, name: third-bar, position: [3, -1, 1.8]}
robots:
  - name: bluerov2
    radius: 0.35
    position: [-4, 0, 1]
    sensors: # measure your own mounts
      - {name: scan, type: ping360, position: [0.1, 0, -0.17]}
      - {name: down, type: range, position: [-0.15, 0.1, 0.12], rpy: [0, -90, 0], beam: 25, min: 0.3, max: 100}
      - {name: dvl, type: dvl, position: [-0.15, -0.1, 0.14]}
