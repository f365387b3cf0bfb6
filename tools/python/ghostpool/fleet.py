"""Drives a world's virtual vehicles, in real time or in lockstep."""

import secrets
from time import monotonic
from typing import Iterator, Mapping

from . import ghostpool_pb2 as pb
from .errors import Cause, Refused
from .fleet_pb2 import Drive, Driven, VehicleOrder
from .session import Session
from .traffic import Roll
from .vehicle import Vehicle, read_state

# A fast controller runs into its team's request rate, and is slowed to it.
QUOTA_PAUSE, LONGEST_QUOTA_WAIT = 0.01, 1.0


class Fleet(Mapping[str, Vehicle]):
    """World.fleet. Each exchange sends the orders given since the last one, all or none of them,
    and renews the state of every vehicle that has been looked up."""

    def __init__(self, session: Session) -> None:
        self.patience = 1.0  # seconds on the world's clock with no exchange; then they stop
        self._session = session
        self._token = secrets.randbits(64)
        self._holds = False
        self._orders: list[VehicleOrder] = []
        self._vehicles: dict[str, Vehicle] = {}
        driven = self._ask(Drive(describe=True))
        self.time, self.step_length = driven.time, driven.step
        self._roll = Roll(driven.groups)
        # The names of those that are not from a linked world's scene.
        self.own = [name for name, (_, group) in self._roll.places.items() if not group.guest]

    def __len__(self) -> int:
        return len(self._roll.places)

    def __iter__(self) -> Iterator[str]:
        return iter(self._roll.places)

    def __contains__(self, name: object) -> bool:
        return name in self._roll.places

    def __getitem__(self, name: str) -> Vehicle:
        if name not in self._vehicles:
            if name not in self:
                some = ", ".join(list(self)[:8]) or "none"
                raise KeyError(f"there is no virtual vehicle {name!r}; the world has {some}")
            group = self._roll.places[name][1]
            driven = self._ask(Drive(observe=[name], hold=self._holds))
            state = read_state(driven.vehicles[0], group, driven.time)
            self._vehicles[name] = Vehicle(name, group, state, self._orders.append)
        return self._vehicles[name]

    def drive(self) -> None:
        """An exchange in real time: the world's clock does not wait for you."""
        self._exchange(Drive())

    def step(self, steps: int = 1) -> None:
        """In lockstep: the world takes these steps, even if it is paused, then waits for you."""
        self._exchange(Drive(hold=True, steps=steps))

    def restart(self, seed: int | None = None) -> None:
        """First puts the vehicles at their starts and the clock at zero; it then waits for you."""
        self._exchange(Drive(hold=True, restart=True, seed=seed))

    def _exchange(self, drive: Drive) -> None:
        drive.timeout = self.patience
        drive.orders.extend(self._orders)
        self._orders.clear()
        ordered = {order.vehicle for order in drive.orders}
        drive.observe.extend(name for name in self._vehicles if name not in ordered)
        driven = self._ask(drive)
        self._holds, self.time = drive.hold, driven.time
        for name, report in {report.name: report for report in driven.vehicles}.items():
            self._vehicles[name].state = read_state(report, self._roll.places[name][1], self.time)

    def _ask(self, drive: Drive) -> Driven:
        drive.token = self._token
        limit = monotonic() + LONGEST_QUOTA_WAIT
        while True:
            try:
                return self._session.ask(pb.Request(drive=drive)).driven
            except Refused as refusal:
                if refusal.cause != Cause.QUOTA or monotonic() > limit:
                    raise
            self._session.until(lambda: None, QUOTA_PAUSE)
