# No robot at all: the bridge plays the three devices of the scene bluerov2, from its start.
format: 1
robot: bluerov2
pose: {protocol: fixed}
taps:
  - {sensor: scan, protocol: ping360, client: "udpin:127.0.0.1:9092"}
  - {sensor: down, protocol: ping1d, client: "udpin:127.0.0.1:9090"}
  - {sensor: dvl, protocol: dvl, client: "tcpin:127.0.0.1:16171"}
