// Controllers of virtual vehicles: their orders, their silence, and their hold on the clock.
#ifndef GHOSTPOOL_HOST_DRIVE_H
#define GHOSTPOOL_HOST_DRIVE_H

#include "host/host_state.h"

enum { MOST_DRIVERS = 256 };

// It outlasts its connection for as long as its orders do.
typedef struct {
    uint64_t number; // as in Vehicle.driver
    Route route;     // its latest
    double patience; // seconds on the world's clock until its vehicles stop
    bool has_orders, holds;
    // A request that waits for steps.
    uint64_t steps_left, request;
    bool describes;
    size_t observed_count, observed_capacity;
    size_t *observed;
} Driver;

typedef struct Drivers {
    size_t count, capacity;
    Driver *items;
} Drivers;

void drivers_clear(Drivers *drivers);

// For a call that has an agent.
void answer_drive(const Call *call, const Gpool__Drive *drive);

// The agent no longer holds the clock. If it has said goodbye, its vehicles stop at once.
void drivers_farewell(Host *host, const Agent *agent, bool said_goodbye);

// Whether the vehicle's present orders are this agent's.
bool driver_owns(const Host *host, const Agent *agent, size_t vehicle);

// Whether any keeps the clock from following the wall's; and then whether all want another step.
bool drivers_hold_clock(const Host *host, bool *ready);

// Answers those whose steps are done, and stops the vehicles of those who have gone silent.
void drivers_after_step(Host *host, double now);

#endif
