# Things for a camera to find. The frame lies beyond the pool's far wall, so only open fusion shows it.
format: 1
name: lookout
water: {jerlov: IB}
pool: {size: [10, 6, 3]}
seabed: {depth: 3.2}
obstacles:
  - {name: buoy-1, shape: sphere, radius: 0.3, position: [-1.8, -0.9, 1.3], colour: [255, 120, 0]}
  - {name: buoy-2, shape: sphere, radius: 0.3, position: [1.5, -0.6, 1], colour: [255, 120, 0]}
  - {name: line, shape: cylinder, radius: 0.01, height: 1.7, position: [-1.8, -0.9, 2.4], colour: [240, 240, 220]}
  - {name: pile, shape: cylinder, radius: 0.25, height: 4, position: [-0.5, 1.8, 1.4], colour: [150, 110, 70]}
  - {name: crate, shape: box, size: [0.9, 0.9, 0.8], position: [-0.6, 0.4, 2.8], rpy: [0, 0, 30], colour: [230, 200, 40]}
  - {name: frame, shape: box, size: [0.5, 2.5, 2], position: [6, 1.2, 2.2], rpy: [12, 0, 20], colour: [40, 40, 40]}
robots:
  - name: rov
    position: [-4, 0, 1.6]
    sensors:
      - {name: cam, type: camera, fov: 80, tilt: -8, lamps: [{position: [0, -0.2, 0.1]}, {position: [0, 0.2, 0.1]}]}
