// The virtual seabed.

export const seabed = () => ({
  extent: ({ scene }) => (scene.seabed === null ? [] : [[NaN, NaN, scene.seabed]]),
  draw(view, { scene }) {
    if (view.kind !== "depth" || scene.seabed === null) return;
    view.hatch(view.below(scene.seabed));
    view.stroke(view.below(scene.seabed), "virtual");
  },
});
