#include "host/drive.h"

#include "base/memory.h"
#include "base/random.h"
#include "host/border.h"
#include "host/drive_orders.h"
#include "host/fleet_messages.h"
#include "host/managers.h"
#include "host/pacing.h"

static const double USUAL_PATIENCE = 1; // seconds
enum { MOST_STEPS = 1000000, LARGEST_REPORTS = 48 << 20 };

void drivers_clear(Drivers *drivers) {
    for (size_t i = 0; i < drivers->count; i++)
        free(drivers->items[i].observed);
    free(drivers->items);
}

static Driver *driver_numbered(const Host *host, uint64_t number) {
    const Drivers *drivers = &host->pacing->drivers;
    for (size_t i = 0; i < drivers->count; i++)
        if (drivers->items[i].number == number)
            return &drivers->items[i];
    return NULL;
}

bool driver_owns(const Host *host, const Agent *agent, size_t vehicle) {
    const Driver *driver = driver_numbered(host, host->world->fleet->vehicles[vehicle].driver);
    return driver && route_equal(&driver->route, &agent->route);
}

static void forget_the_idle(Host *host) {
    Drivers *drivers = &host->pacing->drivers;
    for (size_t i = drivers->count; i-- > 0;) {
        Driver *driver = &drivers->items[i];
        bool lapses = driver->has_orders &&
                      (driver->patience < INFINITY || host_agent_at(host, &driver->route));
        if (lapses || driver->holds || driver->steps_left > 0)
            continue;
        free(driver->observed);
        *driver = drivers->items[--drivers->count];
    }
}

static uint64_t number_of(const Route *route, uint64_t token) {
    uint64_t number = random_mix(route->badge.person, token);
    for (size_t i = 0; !token && i < route->size; i++)
        number = random_mix(number, route->peer[i] + (route->badge.connection << 8));
    return number | 1;
}

static Driver *enrol(Host *host, uint64_t number) {
    Drivers *drivers = &host->pacing->drivers;
    Driver *driver = driver_numbered(host, number);
    if (driver)
        return driver;
    forget_the_idle(host);
    if (drivers->count == MOST_DRIVERS)
        return NULL;
    drivers->items =
        memory_reserve(drivers->items, &drivers->capacity, drivers->count + 1, sizeof(Driver));
    drivers->items[drivers->count] = (Driver){.number = number};
    return &drivers->items[drivers->count++];
}

static void report(Host *host, Driver *driver, double now) {
    const World *world = host->world;
    Scratch scratch = {0};
    Gpool__Driven driven = GPOOL__DRIVEN__INIT;
    driven.time = world_time(world);
    driven.step = world->step;
    driven.n_vehicles = driver->observed_count;
    driven.vehicles = scratch_new(&scratch, driven.n_vehicles, sizeof(void *));
    for (size_t i = 0; i < driven.n_vehicles; i++)
        driven.vehicles[i] = draft_report(world, driver->observed[i], &scratch);
    if (driver->describes) {
        driven.n_groups = world->fleet->squad_count;
        driven.groups = draft_groups(world, &scratch);
    }
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_DRIVEN;
    reply.driven = &driven;
    call_answer(&(Call){host, &driver->route, NULL, driver->request, now}, &reply);
    scratch_clear(&scratch);
    driver->steps_left = 0;
}

// A person's newer program may take a vehicle from their older one, but nobody else's may.
static bool may_take(const Call *call, size_t vehicle, Error *error) {
    const Vehicle *own = &call->host->world->fleet->vehicles[vehicle];
    const Driver *driver = driver_numbered(call->host, own->driver);
    if (!border_lets_drive(call, vehicle, error))
        return false;
    return !driver || driver->route.badge.person == call->route->badge.person ||
           !host_agent_at(call->host, &driver->route) ||
           FAIL(error, ERROR_LINK, "'%s' is being driven by %s", own->name,
                driver->route.badge.who);
}

static bool may_take_all(const Call *call, const DriveOrders *orders, Error *error) {
    for (size_t i = 0; i < orders->count; i++)
        if (!may_take(call, orders->vehicles[i], error))
            return false;
    const Gpool__Traffic *place = orders->drive->place;
    for (size_t i = 0; i < traffic_count(place); i++)
        if (!may_take(call, place->first + i, error))
            return false;
    return true;
}

static void carry_out(const Call *call, Driver *driver, const DriveOrders *orders) {
    const Gpool__Drive *drive = orders->drive;
    Host *host = call->host;
    if (driver->steps_left > 0) // an older request gets what there is
        report(host, driver, call->now);
    if (drive->restart) {
        if (drive->reseed_case == GPOOL__DRIVE__RESEED_SEED)
            host->world->fleet->seed = drive->seed;
        host_rewind_halfway(host, call->now);
        host_note_event(host, "reset", "", call->route->badge.who);
    }
    drive_orders_obey(orders, host->world, driver->number);
    border_relay_orders(call, orders, driver->number);
    managers_advance(host->world, host->world->tick);
    driver->route = *call->route;
    driver->has_orders |= drive->n_orders > 0 || drive->place;
    if (drive->timeout > 0)
        driver->patience = drive->timeout;
    else if (drive->n_orders > 0 || drive->place || drive->steps > 0 || drive->restart)
        driver->patience = USUAL_PATIENCE;
    driver->holds = drive->hold;
    driver->steps_left = drive->steps;
    driver->request = call->id;
    driver->describes = drive->describe;
    driver->observed_count = orders->count + drive->n_observe;
    driver->observed = memory_reserve(driver->observed, &driver->observed_capacity,
                                      driver->observed_count + 1, sizeof(size_t));
    for (size_t i = 0; i < driver->observed_count; i++)
        driver->observed[i] = orders->vehicles[i];
    host->pacing->in_use = true;
    if (drive->steps == 0)
        report(host, driver, call->now);
}

static bool reports_fit(const World *world, const DriveOrders *orders, Error *error) {
    size_t count = orders->count + orders->drive->n_observe, bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += report_size(world, orders->vehicles[i]);
    return bytes <= LARGEST_REPORTS ||
           FAIL(error, ERROR_INPUT,
                "the states of %zu such vehicles would take %zu MiB, and the most is %d; ask for "
                "fewer at a time",
                count, bytes >> 20, LARGEST_REPORTS >> 20);
}

void answer_drive(const Call *call, const Gpool__Drive *drive) {
    Error error;
    Driver *driver = NULL;
    DriveOrders orders;
    if (!drive_orders_read(&orders, call->host->world, drive, &error) ||
        !reports_fit(call->host->world, &orders, &error))
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
    else if (drive->steps > MOST_STEPS)
        call_refuse(call, CAUSE(BAD_INPUT), "that is too many steps; ask for a million at most");
    else if (!may_take_all(call, &orders, &error))
        call_refuse(call, CAUSE(BUSY), error.text);
    else if (drive->restart && !host_may_rewind(call->host, &error))
        call_refuse(call, CAUSE(UNSAFE), error.text);
    else if (!(driver = enrol(call->host, number_of(call->route, drive->token))))
        call_refuse(call, CAUSE(QUOTA),
                    "the world has 256 controllers, which is the limit; stop one");
    else
        carry_out(call, driver, &orders);
    drive_orders_clear(&orders);
}

static void stop_vehicles(Host *host, Driver *driver, bool silent) {
    World *world = host->world;
    for (size_t i = 0; i < world->fleet->count; i++) {
        if (world->fleet->vehicles[i].driver != driver->number)
            continue;
        border_give_back(host, i);
        vehicle_give_back(world, i);
        if (silent)
            host_note_event(host, "stopped", world->fleet->vehicles[i].name,
                            "its controller went silent");
    }
    driver->has_orders = false;
}

void drivers_farewell(Host *host, const Agent *agent, bool said_goodbye) {
    Drivers *drivers = &host->pacing->drivers;
    for (size_t i = 0; i < drivers->count; i++) {
        Driver *driver = &drivers->items[i];
        if (!route_equal(&driver->route, &agent->route))
            continue;
        driver->holds = false;
        driver->steps_left = 0;
        if (said_goodbye && driver->has_orders && driver->patience < INFINITY)
            stop_vehicles(host, driver, false);
    }
}

bool drivers_hold_clock(const Host *host, bool *ready) {
    const Drivers *drivers = &host->pacing->drivers;
    bool held = false;
    *ready = true;
    for (size_t i = 0; i < drivers->count; i++) {
        const Driver *driver = &drivers->items[i];
        held |= driver->holds || driver->steps_left > 0;
        *ready &= !driver->holds || driver->steps_left > 0;
    }
    return held;
}

void drivers_after_step(Host *host, double now) {
    Drivers *drivers = &host->pacing->drivers;
    for (size_t i = 0; i < drivers->count; i++) {
        Driver *driver = &drivers->items[i];
        if (driver->steps_left > 0) { // it is waiting for us, so it is not silent
            Agent *agent = host_agent_at(host, &driver->route);
            if (agent)
                agent->heard = now;
            if (--driver->steps_left == 0)
                report(host, driver, now);
        } else if (driver->has_orders && (driver->patience -= host->world->step) < 1e-9) {
            stop_vehicles(host, driver, true);
        }
    }
}
