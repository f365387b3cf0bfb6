# An AUV leaves a lead and maps the underside of Arctic pack ice, passing below two pressure ridges,
# in the fresh, cold layer that the ice's melt leaves.
#
#   ghostpool run under-ice --duration 600 --fast --record under-ice.mcap
format: 1
name: under-ice
origin: {lat: 82.5, lon: 10}
water:
  temperature: [[0, -1.7], [30, -1.7], [80, -1.2], [200, 1.8]]
  salinity: {surface: 31.5, deep: 34.5, depth: 35, thickness: 30}
  jerlov: IA
currents:
  - {type: ekman, stress: 0.08, towards: 200} # under drifting ice
  - {type: layered, layers: [[0, -0.05, 0], [100, 0.02, 0.03]]}
seabed: {depth: 900}
ice:
  draft: 2
  size: [900, 900]
  position: [150, 0]
  cell: 3
  roughness: 0.5
  wavelength: 60
  bumps:
    - {position: [120, -400], to: [170, 400], radius: 18, height: 9}
    - {position: [330, -300], to: [230, 350], radius: 14, height: 6}
    - {position: [-20, -440], to: [10, 440], radius: 30, height: -6} # the lead
robots:
  - name: auv
    model: remus100
    position: [0, 0, 8]
    speed: 1.8
    patrol: [[90, 0, 20], [380, 0, 20], [380, 90, 20], [60, 90, 20], [0, 40, 12]]
    sensors:
      - {name: up, rpy: [0, 90, 0], beam: 6, max: 60}
      - {name: fore, rpy: [0, 10, 0], beam: 20, max: 100}
      - {name: swath, type: multibeam, fov: 120, max: 60, rpy: [0, 90, 0], rate: 2}
      - {name: ctd, type: ctd, rate: 2, noise: {temperature: 0.002, salinity: 0.003}}
checks:
  no_collision: true
  reach:
    - {name: beyond the ridges, position: [380, 0, 20], radius: 20}
    - {name: back, position: [60, 90, 20], radius: 20}
