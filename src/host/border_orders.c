// A controller stays with its world. Its orders follow its vehicles: each is sent until the vehicle
// is seen to have obeyed it, and a vehicle remembers which it has, so each is obeyed once.
#include "base/memory.h"
#include "host/border_state.h"
#include "net/messages.h"
#include "net/traffic.h"

enum { ORDER_BYTES = 16 << 10 };

bool border_lets_drive(const Call *call, size_t vehicle, Error *error) {
    const Border *border = call->host->border;
    if (!border || !border->region->joint)
        return true;
    const Berth *berth = &border->berths[vehicle];
    const Vehicle *own = &border->fleet->vehicles[vehicle];
    const Province *provinces = border->region->provinces;
    if (berth->is_real)
        return FAIL(error, ERROR_LINK, "'%s' is a real robot in '%s'", own->name,
                    provinces[key_home(berth->key)].name);
    return !own->driver || own->away == AWAY_UNKNOWN || berth->command.run == border->run ||
           berth->command.person == call->route->badge.person ||
           FAIL(error, ERROR_LINK, "'%s' is being driven by someone in '%s'", own->name,
                provinces[berth->command.province % border->region->count].name);
}

static void discard(Border *border, PendingOrder *order) {
    free(order->message.order.data);
    border->berths[order->vehicle].unanswered--;
}

void orders_forget(Border *border, size_t vehicle, uint64_t number) {
    if (border->berths[vehicle].unanswered == 0)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < border->order_count; i++) {
        PendingOrder *order = &border->orders[i];
        if (order->vehicle == vehicle && order->message.number <= number)
            discard(border, order);
        else
            border->orders[kept++] = *order;
    }
    border->order_count = kept;
}

static void relay(Border *border, size_t vehicle, Gpool__VehicleOrder order, uint64_t driver,
                  uint64_t person) {
    Berth *berth = &border->berths[vehicle];
    berth->command = (Command){border->run, border->region->own, person, ++border->orders_given};
    if (!border->fleet->vehicles[vehicle].away)
        return;
    if (border->order_count == MOST_RELAYED_ORDERS) {
        orders_forget(border, border->orders[0].vehicle, border->orders[0].message.number);
        border->dropped++;
    }
    order.vehicle = (char *)border->fleet->vehicles[vehicle].name;
    PendingOrder *pending = &border->orders[border->order_count++];
    *pending = (PendingOrder){vehicle, GPOOL__RELAYED_ORDER__INIT};
    pending->message.key = berth->key;
    pending->message.number = border->orders_given;
    pending->message.driver = driver;
    pending->message.person = person;
    uint8_t *bytes = memory_new(gpool__vehicle_order__get_packed_size(&order), 1);
    pending->message.order =
        (ProtobufCBinaryData){gpool__vehicle_order__pack(&order, bytes), bytes};
    berth->unanswered++;
    border_hurry(border);
}

void border_relay_orders(const Call *call, const DriveOrders *orders, uint64_t driver) {
    Border *border = call->host->border;
    if (!border || !border->region->joint)
        return;
    const Gpool__Drive *drive = orders->drive;
    uint64_t person = call->route->badge.person;
    for (size_t i = 0; i < orders->count + drive->n_observe; i++)
        border->berths[orders->vehicles[i]].watched_until = call->now + AGENT_SILENCE;
    for (size_t i = 0; i < orders->count; i++)
        relay(border, orders->vehicles[i], *drive->orders[i], driver, person);
    for (size_t i = 0; i < traffic_count(drive->place); i++) {
        Gpool__Pose pose = draft_pose(border->fleet->states[drive->place->first + i].pose);
        Gpool__VehicleOrder order = GPOOL__VEHICLE_ORDER__INIT;
        order.motion = GPOOL__MOTION__MOTION_REPORTED;
        order.pose = &pose;
        relay(border, drive->place->first + i, order, driver, person);
    }
}

void border_give_back(Host *host, size_t vehicle) {
    Gpool__VehicleOrder order = GPOOL__VEHICLE_ORDER__INIT;
    order.release = true;
    if (host->border && host->border->region->joint)
        relay(host->border, vehicle, order, 0, 0);
}

static void obey(Border *border, size_t vehicle, const Gpool__RelayedOrder *relayed, uint64_t run,
                 uint64_t province) {
    World *world = border->host->world;
    Berth *berth = &border->berths[vehicle];
    if (berth->command.run == run && relayed->number <= berth->command.obeyed)
        return;
    berth->command = (Command){run, province, relayed->person, relayed->number};
    berth->checkpoint_due = -INFINITY; // so that the order outlasts this world's process
    Gpool__VehicleOrder *order =
        gpool__vehicle_order__unpack(NULL, relayed->order.len, relayed->order.data);
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.n_orders = order != NULL;
    drive.orders = &order;
    DriveOrders orders;
    if (drive_orders_read(&orders, world, &drive, &(Error){0}) && order &&
        orders.vehicles[0] == vehicle)
        drive_orders_obey(&orders, world, relayed->driver);
    else
        border->dropped++;
    drive_orders_clear(&orders);
    gpool__vehicle_order__free_unpacked(order, NULL);
}

void orders_take(Border *border, const Gpool__Dispatch *dispatch) {
    for (size_t i = 0, vehicle = 0; i < dispatch->n_orders; i++) {
        if (!border_find(border, dispatch->orders[i]->key, &vehicle) ||
            border->fleet->vehicles[vehicle].away)
            continue;
        obey(border, vehicle, dispatch->orders[i], dispatch->run, dispatch->sender);
        border->berths[vehicle].owes_answer = true;
        border->busy = true;
    }
}

void orders_catch_up(Border *border, size_t vehicle) {
    for (size_t i = 0; i < border->order_count; i++)
        if (border->orders[i].vehicle == vehicle)
            obey(border, vehicle, &border->orders[i].message, border->run, border->region->own);
    orders_forget(border, vehicle, UINT64_MAX);
}

// The world that its controller was in has ended, so nobody else would stop it.
void orders_stop_orphans(Border *border, double now) {
    for (size_t i = 0; i < border->fleet->count; i++) {
        const Vehicle *vehicle = &border->fleet->vehicles[i];
        const Command *command = &border->berths[i].command;
        if (vehicle->away || !vehicle->driver || command->run == border->run)
            continue;
        size_t province = command->province % border->region->count;
        const Peer *peer = &border->peers[province];
        double heard = peer->run ? peer->heard : border->greeted;
        if (province != border->region->own && peer->run <= command->run &&
            now < heard + 2 * BORDER_SILENCE)
            continue;
        vehicle_give_back(border->host->world, i);
        host_note_event(border->host, "stopped", vehicle->name,
                        "its controller's world went silent");
    }
}

void orders_draft(Border *border, Outgoing *out) {
    Gpool__Dispatch *message = &out->message;
    message->orders = scratch_new(&out->scratch, border->order_count, sizeof(void *));
    for (size_t i = 0, bytes = 0; i < border->order_count && bytes < ORDER_BYTES; i++) {
        PendingOrder *order = &border->orders[i];
        const Berth *berth = &border->berths[order->vehicle];
        if (berth->afresh)
            continue;
        message->orders[message->n_orders++] = &order->message;
        bytes += gpool__relayed_order__get_packed_size(&order->message);
    }
}
