// Where both views look. Its axes are the page's: right, down in the plan, and down in the water.

const MARGIN = 30; // pixels
const EMPTY = () => [Array(3).fill(Infinity), Array(3).fill(-Infinity)];

export class Camera {
  centre = [0, 0];
  scale = 50; // pixels a metre
  depths = [0, 1]; // of everything
  following = false;
  enu = false;
  #steered = false;
  #bounds = EMPTY();

  constructor(changed) {
    this.changed = changed;
  }

  // The scene's x runs to the right, and the plan is never a mirror image.
  turned([x, y, z]) {
    return this.enu ? [y, -x, z] : [x, y, z];
  }

  // Fits everything, unless someone has steered. The bounds only grow, so the picture stays still.
  frame(world, layers, { canvas }) {
    this.enu = world.scene.frame === "enu";
    const [low, high] = this.#bounds;
    for (const point of layers.flatMap((layer) => layer.extent?.(world) ?? []))
      this.turned(point).forEach((value, i) => {
        if (value < low[i]) low[i] = value;
        if (value > high[i]) high[i] = value;
      });
    this.depths = [Math.min(low[2], 0), Math.max(high[2], 1)];
    if (!this.#steered && low[0] <= high[0]) {
      const room = [canvas.clientWidth, canvas.clientHeight];
      const fit = (i) => Math.max(room[i] - 2 * MARGIN, 1) / Math.max(high[i] - low[i], 3);
      this.centre = [0, 1].map((i) => (low[i] + high[i]) / 2);
      this.scale = Math.min(fit(0), fit(1));
    }
    if (this.following && world.robot?.pose)
      this.centre = this.turned(world.robot.pose).slice(0, 2);
  }

  reset() {
    this.#steered = this.following = false;
    this.#bounds = EMPTY();
    this.changed();
  }

  toggleFollowing() {
    this.following = !this.following;
    this.changed();
  }

  // Offsets are in pixels. Zooming keeps still what is that far from the middle.
  pan(offset) {
    this.centre = this.centre.map((value, i) => value - offset[i] / this.scale);
    this.following = false;
    this.zoom(1);
  }

  zoom(factor, about = [0, 0]) {
    const scale = Math.min(Math.max(this.scale * factor, 1e-4), 2000);
    this.centre = this.centre.map((value, i) => value + about[i] / this.scale - about[i] / scale);
    this.scale = scale;
    this.#steered = true;
    this.changed();
  }
}
