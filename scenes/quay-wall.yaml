# A quay wall with fender piles, a step and debris at its foot, for the BlueROV2 of bluerov2.yaml.
# Inspect it at a steady distance. It stands a metre from the real wall, so a mistake costs nothing.
format: 1
name: quay-wall
water: {temperature: 20, salinity: 0}
pool: {size: [10, 5, 3]}
obstacles:
  - &wall {name: south-wall, shape: box, size: [6, 1, 3], position: [-2, 2, 1.5], colour: [150, 150, 140]}
  - {<<: *wall, name: north-wall, size: [4, 1.5, 3], position: [3, 1.75, 1.5]}
  - &pile {name: first-pile, shape: cylinder, radius: 0.15, height: 3, position: [-3, 1.3, 1.5], reflectivity: 0.4}
  - {<<: *pile, name: second-pile, position: [-1, 1.3, 1.5]}
  - {<<: *pile, name: third-pile, position: [3, 0.8, 1.5]}
  - {name: debris, shape: box, size: [0.9, 0.6, 0.5], position: [-2, 1, 2.75], rpy: [0, 0, 25]}
robots:
  - name: bluerov2
    radius: 0.35
    position: [-4, 0, 1]
    sensors: # measure your own mounts
      - {name: scan, type: ping360, position: [0.1, 0, -0.17]}
      - {name: down, type: range, position: [-0.15, 0.1, 0.12], rpy: [0, -90, 0], beam: 25, min: 0.3, max: 100}
      - {name: dvl, type: dvl, position: [-0.15, -0.1, 0.14]}
