# A seabed with things on it, for each kind of imaging sonar: see docs/imaging-sonars.md.
format: 1
name: survey
water: {temperature: 12, salinity: 35}
seabed: {depth: 12}
obstacles:
  - {name: container, shape: box, size: [6, 2.4, 1.5], position: [15, 9, 11.25], rpy: [0, 0, 25]}
  - {name: block, shape: box, size: [1, 1, 1], position: [9, -3, 11.5], rpy: [0, 0, 20]}
  - {name: pipe, shape: cylinder, radius: 0.25, height: 26, position: [21, -8, 11.75], rpy: [0, 90, 160]}
  - {name: drum, shape: cylinder, radius: 0.3, height: 0.9, position: [8, 2, 11.55], reflectivity: 1}
  - {name: boulder, shape: sphere, radius: 1.2, position: [27, 3, 12.2]}
  - {name: pile, shape: cylinder, radius: 0.2, height: 5, position: [14, -1, 9.5]}
  - {name: mine, shape: sphere, radius: 0.4, position: [33, 10, 10.6], reflectivity: 1}
robots:
  - name: rov
    position: [0, 0, 8.5]
    sensors:
      - {name: fore, type: imaging, preset: oculus-m750d, max: 25, rpy: [0, -15, 0], noise: {speckle: 1}}
      - {name: side, type: sidescan, preset: omniscan-450, max: 25, noise: {speckle: 0.7}}
      - {name: swath, type: multibeam, fov: 150, max: 20, rpy: [0, -90, 0], noise: 0.01}
      - {name: profile, type: profiler, preset: imagenex-881a, max: 15, rpy: [0, -90, 0]}
