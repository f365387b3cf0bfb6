# A BlueROV2 with a Ping360, a Ping1D that looks down and a DVL A50, and three things to find.
# rigs/ has its wiring. Set the pool's size and the water to your own.
format: 1
name: bluerov2
water: {temperature: 20, salinity: 0}
pool: {size: [10, 5, 3]}
obstacles:
  - {name: pile, shape: cylinder, radius: 0.2, height: 3, position: [-1.5, 0.8, 1.5]}
  - {name: buoy, shape: sphere, radius: 0.3, position: [1, -1, 1], colour: [255, 120, 0], reflectivity: 0.9}
  - {name: crate, shape: box, size: [1.2, 1.2, 0.8], position: [-3.8, 0, 2.6], reflectivity: 0.5}
robots:
  - name: bluerov2
    radius: 0.35
    position: [-4, 0, 1]
    sensors: # measure your own mounts
      - {name: scan, type: ping360, position: [0.1, 0, -0.17]}
      - {name: down, type: range, position: [-0.15, 0.1, 0.12], rpy: [0, -90, 0], beam: 25, min: 0.3, max: 100}
      - {name: dvl, type: dvl, position: [-0.15, -0.1, 0.14]}
      - {name: cam, type: camera, position: [0.2, 0, 0], width: 1920, height: 1080, fov: 80, latency: 0.1}
