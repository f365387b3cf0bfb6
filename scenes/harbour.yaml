# A 10 m pool as a corner of a harbour: its walls vanish, and a quay and a hull lie beyond them.
# A warm outfall and a lost chain are there to be found. Read docs/safety.md before a real robot
# swims in it.
format: 1
name: harbour
water:
  temperature: 20
  salinity: 0
  plumes:
    - {position: [4, 1.5, 1.2], radius: 0.5, length: 3, towards: 195, temperature: 5}
pool: {size: [10, 5, 2]}
seabed: # as deep as the pool, with a shoal in it and a dredged berth beyond it
  depth: 2
  size: [100, 100]
  cell: 0.5
  bumps:
    - {position: [1, -1.5], radius: 2.5, height: 0.4}
    - {position: [-40, 12], to: [12, 12], radius: 8, height: -2.5}
magnetism:
  sources:
    - {position: [-1, 2, 2.2], to: [-2, -2, 2.2], moment: 3}
obstacles:
  - {name: quay, shape: box, size: [2, 60, 4], position: [21, 0, 0]}
  - {name: hull, shape: box, size: [24, 5, 3], position: [2, 12, 0]}
  - {name: pile, shape: cylinder, radius: 0.3, height: 4, position: [-8, -6, 0]}
robots:
  - name: auv
    position: [-3, 0, 1]
    fusion: open
    localize: walls
    sensors:
      - &finder {name: fore, beam: [10, 4], max: 25, latency: 0.2}
      - {<<: *finder, name: starboard45, rpy: [0, 0, 45]}
      - {<<: *finder, name: starboard90, rpy: [0, 0, 90]}
      - {<<: *finder, name: starboard135, rpy: [0, 0, 135]}
      - {<<: *finder, name: aft, rpy: [0, 0, 180]}
      - {<<: *finder, name: port135, rpy: [0, 0, -135]}
      - {<<: *finder, name: port90, rpy: [0, 0, -90]}
      - {<<: *finder, name: port45, rpy: [0, 0, -45]}
      - {name: ctd, type: ctd}
      - {name: mag, type: magnetometer}
