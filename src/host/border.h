// A linked world's side of its borders. Each vehicle is moved by one world at a time, and the
// others only show it. Worlds tell each other how things stand, through the universe, in dispatches
// of which any may be lost or repeated; the universe's ledger says who holds each vehicle.
//
// All but border_open and border_receive do nothing in a world that is not linked.
#ifndef GHOSTPOOL_HOST_BORDER_H
#define GHOSTPOOL_HOST_BORDER_H

#include "host/drive_orders.h"
#include "host/host_state.h"
#include "host/region.h"

// For a new host whose world was made from the region's scene. It borrows the region.
void border_open(Host *host, Region *region);
void border_close(Host *host);

void border_receive(const Call *call, const Gpool__BorderNews *news);
// Sends a dispatch if one is due, and returns when the next is.
double border_advance(Host *host, double now);

// A new view has none of what moves across the borders, until this puts it back.
void border_after_edit(Host *host, double now);
void border_before_step(Host *host, double now);
void border_after_step(Host *host, double now);
// Guests keep their state, and the world's own vehicles are called home.
void border_before_rewind(Host *host, double now);
// Whether a step in lockstep should wait for a vehicle that is on its way.
bool border_awaits_vehicle(const Host *host, double now);

// Fails with ERROR_LINK if it is a real robot, or another person drives it from another world.
bool border_lets_drive(const Call *call, size_t vehicle, Error *error);
// Each passes on what is being done here to vehicles that are away.
void border_relay_orders(const Call *call, const DriveOrders *orders, uint64_t driver);
void border_give_back(Host *host, size_t vehicle);

void border_hear(Host *host, const struct Fate *fate);

// It borrows from the host.
void border_draft_frontiers(const Host *host, Gpool__Snapshot *snapshot);

#endif
