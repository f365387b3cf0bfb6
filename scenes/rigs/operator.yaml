# An operator's console on the command link: what is written to ./modem goes to every drone in range.
format: 1
robot: operator
pose: fixed
taps:
  - {sensor: modem, protocol: pipe, client: "pty:./modem"}
