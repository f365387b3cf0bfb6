# A pipeline with one bend and a riser, on a seabed above the pool's floor, for the BlueROV2 of
# bluerov2.yaml. Follow it at a steady altitude.
format: 1
name: pipeline
water: {temperature: 20, salinity: 0}
pool: {size: [10, 5, 3]}
seabed: {depth: 2.5}
obstacles:
  - &pipe {name: first-leg, shape: cylinder, radius: 0.2, height: 4.5, position: [-2.25, 0, 2.3], rpy: [0, 90, 0], colour: [230, 200, 40], reflectivity: 0.9}
  - {<<: *pipe, name: second-leg, height: 4, position: [1.879, 0.684, 2.3], rpy: [0, 90, 20]}
  - {<<: *pipe, name: riser, height: 2.5, position: [3.759, 1.368, 1.25], rpy: [0, 0, 0]}
  - {name: valve, shape: box, size: [0.6, 0.6, 0.7], position: [0, 0, 2.15], colour: [200, 40, 40]}
robots:
  - name: bluerov2
    radius: 0.35
    position: [-4, 0, 1.2]
    sensors: # measure your own mounts
      - {name: scan, type: ping360, position: [0.1, 0, -0.17]}
      - {name: down, type: range, position: [-0.15, 0.1, 0.12], rpy: [0, -90, 0], beam: 25, min: 0.3, max: 100}
      - {name: dvl, type: dvl, position: [-0.15, -0.1, 0.14]}
