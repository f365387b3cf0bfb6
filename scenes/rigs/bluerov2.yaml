# A stock BlueROV2 on its tether, with the bridge on the topside computer. docs/guides/bluerov2.md
# says what to set in BlueOS first. It suits the scenes bluerov2, gates, pipeline and quay-wall.
format: 1
robot: bluerov2
pose: {protocol: mavlink, link: "udpin:0.0.0.0:14551"}
start: {position: [-4, 0], yaw: 0}
taps:
  - {sensor: scan, protocol: ping360, device: "udpout:192.168.2.2:9092", client: "udpin:127.0.0.1:9092"}
  - sensor: down
    protocol: ping1d
    device: "udpout:192.168.2.2:9090"
    client: "udpin:127.0.0.1:9090"
    output: "udpout:192.168.2.2:14660"
  - {sensor: dvl, protocol: dvl, device: "tcpout:192.168.194.95:16171", client: "tcpin:127.0.0.1:16171"}
  # For video, see docs/cameras.md; the scene needs a camera, as bluerov2 has.
  # - {sensor: cam, protocol: video, device: "udpin:0.0.0.0:5600", client: "udpout:127.0.0.1:5601"}
