// The orders of one Drive, all checked before any is carried out.
#ifndef GHOSTPOOL_HOST_DRIVE_ORDERS_H
#define GHOSTPOOL_HOST_DRIVE_ORDERS_H

#include "host/watch.h"
#include "world/orders.h"

typedef struct {
    const Gpool__Drive *drive; // borrowed
    size_t count;
    size_t *vehicles; // for each order, and then for each that is only observed
    Directive *plans;
    uint8_t
        *motions; // for each of the fleet, 1 more than the one that these give it, or 0; or NULL
    Scratch scratch;
} DriveOrders;

// Fails with ERROR_INPUT. Call drive_orders_clear whatever happens.
bool drive_orders_read(DriveOrders *orders, const World *world, const Gpool__Drive *drive,
                       Error *error);
void drive_orders_clear(DriveOrders *orders);

// The vehicles become that driver's.
void drive_orders_obey(const DriveOrders *orders, World *world, uint64_t driver);

// Stops it, and returns it to the scene's motion and commands.
void vehicle_give_back(const World *world, size_t vehicle);

#endif
