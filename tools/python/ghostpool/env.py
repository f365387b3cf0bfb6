"""A Gymnasium-style environment round one vehicle. It is a gymnasium.Env if that is installed."""

import importlib
import importlib.util
import math
import random
from typing import Any, Callable, Mapping, Sequence

from .errors import Error
from .identity import FilePath
from .own_world import open_scene
from .vehicle import VehicleState
from .world import World

gymnasium: Any = importlib.util.find_spec("gymnasium") and importlib.import_module("gymnasium")
Base: Any = gymnasium.Env if gymnasium else object

LARGEST = 1e6


def has_crashed(state: VehicleState) -> bool:
    return state.collisions > 0 or state.diverged


class Env(Base):  # type: ignore[misc]
    """`world` is a scene file, or a World that stays yours to close.

    An action is a number from -1 to 1 for each actuator; or, given `actions`, one for each of those
    inputs, between its two limits. An observation is the pose (7 numbers), the velocity (6) and
    each beam sensor's range, with `max` for clear and 0 for invalid. info["state"] has the rest.
    """

    def __init__(
        self,
        world: World | FilePath,
        vehicle: str | None = None,
        *,
        actions: Mapping[str, tuple[float, float]] | None = None,
        period: float = 0.1,
        time_limit: float = 60.0,
        reward: Callable[[VehicleState], float] = lambda state: 0.0,
        terminated: Callable[[VehicleState], bool] = has_crashed,
    ) -> None:
        self._owns_world = not isinstance(world, World)
        self.world = world if isinstance(world, World) else open_scene(world)
        try:
            fleet = self.world.fleet
            if vehicle is None and (count := len(fleet.own)) != 1:
                raise Error(f"the world has {count} virtual vehicles; name the one to drive")
            self.vehicle = fleet[vehicle or fleet.own[0]]
            if not (actions or self.vehicle.actuators):
                raise Error(f"give `actions`, among {', '.join(self.vehicle.inputs)}")
        except BaseException:
            self.close()
            raise
        self._seeds = random.Random()
        self._inputs = list(actions or ())
        self._limits = (
            list(actions.values()) if actions else [(-1, 1)] * len(self.vehicle.actuators)
        )
        self._steps = max(1, round(period / fleet.step_length))
        self._time_limit, self._reward, self._terminated = time_limit, reward, terminated
        if gymnasium:
            self.action_space = _box(self._limits)
            ranges = [(0.0, most) for most in self.vehicle.sensors.values()]
            self.observation_space = _box([(-LARGEST, LARGEST)] * 13 + ranges)

    def reset(
        self, *, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """options["pose"] starts the vehicle there. With no seed, the noise is new each time."""
        if gymnasium:
            super().reset(seed=seed)
        if seed is not None:
            self._seeds.seed(seed)
        self.vehicle.stop()
        if options and "pose" in options:
            self.vehicle.place(options["pose"])
        self.world.fleet.restart(self._seeds.getrandbits(63))
        return self._observe(), {"state": self.vehicle.state}

    def step(self, action: Sequence[float]) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if len(action) != len(self._limits):
            raise ValueError(f"an action has {len(self._limits)} numbers, not {len(action)}")
        values = [min(max(float(a), low), high) for a, (low, high) in zip(action, self._limits)]
        if self._inputs:
            self.vehicle.set(dict(zip(self._inputs, values)))
        else:
            self.vehicle.shares(values)
        self.world.fleet.step(self._steps)
        state = self.vehicle.state
        ends = bool(self._terminated(state)), state.time >= self._time_limit - 1e-9
        return self._observe(), float(self._reward(state)), *ends, {"state": state}

    def close(self) -> None:
        if self._owns_world:
            self.world.close()

    def __enter__(self) -> "Env":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _observe(self) -> Any:
        state = self.vehicle.state
        ranges = [
            0.0 if math.isnan(state.ranges[name]) else min(state.ranges[name], most)
            for name, most in self.vehicle.sensors.items()
        ]
        numbers = [*state.pose, *state.velocity, *ranges]
        return _array(numbers) if gymnasium else numbers


def _array(numbers: Sequence[float]) -> Any:
    return importlib.import_module("numpy").array(numbers, "float32")


def _box(limits: Sequence[tuple[float, float]]) -> Any:
    return gymnasium.spaces.Box(*map(_array, zip(*limits)))
