# Three drones that wait for an operator's orders over the command link.
#
#   ghostpool bridge flotilla --rig scenes/rigs/operator.yaml
format: 1
name: flotilla
water: {temperature: 12, salinity: 35}
seabed: {depth: 30}
robots:
  - name: operator
    position: [-20, 0, 2]
    sensors:
      - {name: modem, type: modem, preset: delphis, usbl: 1}
  - name: auv
    model: bluerov2
    position: [0, 0, 5]
    count: 3
    spacing: 10
    avoid: 1
    station: [0, 0, 5]
    sensors:
      - {name: modem, type: modem, preset: delphis}
