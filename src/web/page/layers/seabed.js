// The virtual seabed.

export const seabed = () => ({
  extent(world) {
    const [x, y] = world.robot?.pose ?? world.scene.pool.pose;
    return world.scene.seabed === null || !world.frame ? [] : [[x, y, world.scene.seabed]];
  },
  draw(view, { scene }) {
    if (view.kind !== "depth" || scene.seabed === null) return;
    view.hatch(view.below(scene.seabed));
    view.stroke(view.below(scene.seabed), "virtual");
  },
});
