# After Parodi, Lapierre and Jouvencel (2009), Fig. 8: an operator ashore gives waypoints by radio to
# a surface craft, which passes them on by sound to an AUV, and passes its answers back.
#
#   ghostpool run waypoints --duration 420 --fast --events -
format: 1
name: waypoints
water: {temperature: {surface: 19, deep: 14, depth: 25, thickness: 15}, salinity: 38}
wind: {speed: 4, from: 300}
seabed: {depth: 40}
robots:
  - name: shore
    model: kinematic
    position: [-600, -300, 0]
    sensors:
      - {name: radio, type: modem, medium: radio}
    commands:
      - {at: 10, send: {to: boat, text: "tell auv goto 200 0 10 1.8"}}
      - {at: 20, send: {to: boat, text: "tell auv then 200 200 15"}}
      - {at: 30, send: {to: boat, text: "tell auv then 0 200 8"}}
      - {at: 40, send: {to: boat, text: "follow auv 40"}}
      - {at: 60, every: 60, send: {to: boat, text: "tell auv report"}}
  - name: boat
    model: otter
    position: [-40, -30, 0]
    sensors:
      - {name: radio, type: modem, medium: radio, position: [0, 0, -1]}
      - {name: acoustic, type: modem, preset: delphis, usbl: 1, position: [0, 0, 1]}
    commands:
      - {at: 50, every: 30, send: {to: auv, fix: usbl}}
  - name: auv
    model: remus100
    position: [0, 0, 5]
    sensors:
      - {name: acoustic, type: modem, preset: delphis, obeys: [boat]}
checks:
  robot: auv
  no_collision: true
  within: 400
  reach:
    - {name: first, position: [200, 0, 10], radius: 12}
    - {name: second, position: [200, 200, 15], radius: 12}
    - {name: third, position: [0, 200, 8], radius: 12}
