# The robot's own frame lies 1 m north of the pool's.
format: 1
robot: tb
guard: 1.0
allow: [open]
deadline: 5
pose_timeout: 30
link: "pty:robot"
protocol: text
alignment: {position: [1, 0], yaw: 0}
pool: {size: [24, 24, 5]}
taps:
  - {sensor: down, protocol: ping1d, device: "serial:sounder:115200", client: "pty:ping1d", confidence: 50}
  - {sensor: scan, protocol: ping360, client: "pty:ping360"}
