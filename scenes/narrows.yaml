# An ROV runs between two piles in a gusty cross-current. How much current can it take, and does
# going faster help? See docs/sweeps.md.
#
#   ghostpool sweep narrows water.current.y=0..0.6:0.1 robots.rov.speed=0.4,0.6,0.8 \
#       --seeds 10 --duration 60
format: 1
name: narrows
water: {temperature: 10, salinity: 35, current: [0, 0, 0]}
currents: [{type: gauss_markov, sigma: 0.1, time: 4}]
obstacles:
  - {name: west, shape: cylinder, radius: 0.3, height: 10, position: [6, -0.9, 5]}
  - {name: east, shape: cylinder, radius: 0.3, height: 10, position: [6, 0.9, 5]}
robots:
  - {name: rov, model: bluerov2, position: [0, 0, 5], speed: 0.6, waypoints: [[12, 0, 5]]}
checks:
  no_collision: true
  clearance: 0.2
  reach: [{name: goal, position: [12, 0, 5], radius: 1}]
