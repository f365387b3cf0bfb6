# The trial of June 1995 at the University of Tokyo (Kuroda, Aramaki and Ura, "AUV Test using
# Real/Virtual Synthetic World", 1996). The pool's size is the paper's. The obstacles' places and
# the sensors' beams are ours, since the paper gives no figures for them.
format: 1
name: twin-burger-1995
water: {temperature: 20, salinity: 0}
pool: {size: [10, 5, 1.5]}
obstacles:
  - {name: first, shape: cylinder, radii: [0.7, 0.4], height: 1.5, position: [-2, 0.35, 0.75], rpy: [0, 0, 75]}
  - {name: second, shape: cylinder, radii: [0.9, 0.45], height: 1.5, position: [0.5, -1.55, 0.75], rpy: [0, 0, 100]}
  - {name: third, shape: cylinder, radii: [0.8, 0.4], height: 1.5, position: [0.9, 2, 0.75], rpy: [0, 0, 15]}
  - {name: fourth, shape: cylinder, radii: [0.6, 0.35], height: 1.5, position: [2.9, 0.5, 0.75], rpy: [0, 0, 55]}
robots:
  - name: twin-burger
    radius: 0.4
    position: [-4.2, 0, 0.75]
    sensors:
      - &finder {name: fore, type: range, position: [0.3, 0, 0], beam: [30, 8], min: 0.1, max: 12}
      - {<<: *finder, name: port30, position: [0.26, -0.15, 0], rpy: [0, 0, -30]}
      - {<<: *finder, name: starboard30, position: [0.26, 0.15, 0], rpy: [0, 0, 30]}
      - {<<: *finder, name: port60, position: [0.15, -0.26, 0], rpy: [0, 0, -60]}
      - {<<: *finder, name: starboard60, position: [0.15, 0.26, 0], rpy: [0, 0, 60]}
      - {<<: *finder, name: port90, position: [0, -0.3, 0], rpy: [0, 0, -90]}
      - {<<: *finder, name: starboard90, position: [0, 0.3, 0], rpy: [0, 0, 90]}
      - {<<: *finder, name: aft, position: [-0.3, 0, 0], rpy: [0, 0, 180]}
