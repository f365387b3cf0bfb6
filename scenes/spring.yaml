# After Parodi, Lapierre and Jouvencel (2009), Fig. 10: two AUVs search for a spring of fresh water.
# Whichever finds it tells the other where, and that one surveys the place in lanes.
#
#   ghostpool run spring --duration 900 --fast --events -
format: 1
name: spring
water:
  temperature: 16
  salinity: 38
  plumes:
    - {position: [150, 130, 22], radius: 15, height: 12, salinity: -6}
wind: {speed: 3, from: 270}
seabed: {depth: 30}
robots:
  - name: red
    model: remus100
    position: [0, -30, 15]
    speed: 1.8
    patrol: [[300, -30, 15], [300, -90, 15], [0, -90, 15], [0, -150, 15], [300, -150, 15], [0, -30, 15]]
    sensors:
      - &modem {name: modem, type: modem, preset: micromodem-fsk}
    commands:
      - {at: 0, every: 30, send: {to: blue, text: "survey {here} 100", when: {salinity_below: 36}}}
  - name: blue
    model: remus100
    position: [0, 30, 18]
    speed: 1.8
    patrol: [[300, 60, 18], [300, 130, 18], [0, 130, 18], [0, 200, 18], [300, 200, 18], [0, 30, 18]]
    sensors: [*modem]
    commands:
      - {at: 0, every: 30, send: {to: red, text: "survey {here} 100", when: {salinity_below: 36}}}
checks:
  robot: red # whose own search never comes near the spring
  no_collision: true
  reach:
    - {name: spring, position: [150, 130, 20], radius: 15}
