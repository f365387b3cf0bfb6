// Carries requests to worlds and their replies back, without packing them again.
#include "base/text.h"
#include "host/bundle.h"
#include "host/host.h"
#include "universe/links.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_WORLD_REQUEST = 64 << 10, LONGEST_DEFINITION = 16 << 10, MOST_STORED_EDITS = 10000 };
enum { MOST_EDIT_BYTES = 16 << 20 };
enum { LARGEST_EDITED = 1 << 20 }; // a reply to the largest request has a quarter of this

static bool send_as(Universe *universe, const HostedWorld *world, const Client *client,
                    const void *bytes, size_t size) {
    Badge badge = {.connection = UINT64_MAX};
    if (client) {
        badge = (Badge){.connection = client->id, .person = (uint64_t)client->person->id};
        memcpy(badge.who, client->person->who, sizeof badge.who);
    }
    return world_send(universe, world, &badge, bytes, size);
}

void tell_world(Universe *universe, const HostedWorld *world, const Client *client,
                Gpool__Request__BodyCase kind) {
    Gpool__Empty empty = GPOOL__EMPTY__INIT;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.version = GPOOL__PROTOCOL__PROTOCOL_VERSION;
    request.body_case = kind;
    request.heartbeat = &empty; // the bodies share one pointer
    uint8_t bytes[16];
    if (world->run)
        send_as(universe, world, client, bytes, gpool__request__pack(&request, bytes));
}

static void forget_world(Client *client) {
    client->world = NULL;
    client->manages = NULL;
    client->robot[0] = '\0';
}

void client_leave_world(Universe *universe, Client *client) {
    if (client->world)
        tell_world(universe, client->world, client, GPOOL__REQUEST__BODY_LEAVE);
    forget_world(client);
}

bool client_is_present(const Universe *universe, const Client *client) {
    return client->world && universe->now < client->present + AGENT_SILENCE;
}

size_t team_agents(const Universe *universe, const Team *team) {
    size_t count = 0;
    for (size_t i = 0; i < universe->clients.count; i++) {
        const Client *client = universe->clients.items[i];
        count += client->person->team == team && client_is_present(universe, client);
    }
    return count;
}

bool team_is_editing(const Universe *universe, const Team *team) {
    for (size_t i = 0; i < universe->clients.count; i++)
        if (universe->clients.items[i]->editing &&
            universe->clients.items[i]->editing->team == team)
            return true;
    return false;
}

static bool enter(const Errand *errand) {
    Client *client = errand->client;
    const Team *team = client->person->team;
    if (client->world == errand->world && client_is_present(errand->universe, client))
        return true;
    if (client->world != errand->world)
        client_leave_world(errand->universe, client);
    if ((double)team_agents(errand->universe, team) + 1 > team->quota.agents) {
        errand_refuse(errand, CAUSE(QUOTA),
                      "your team's quota is %g agents at once; stop one, or ask the admin",
                      team->quota.agents);
        return false;
    }
    if (client->world != errand->world)
        client->asked.count = 0;
    client->world = errand->world;
    client->present = errand->universe->now;
    return true;
}

// Resuming or resetting gives a world that was set aside another chance.
static void revive(const Errand *errand, bool reset) {
    HostedWorld *world = errand->world;
    Change *change = change_new(errand->universe->store);
    world->set_aside = false;
    world->crashes = 0;
    if (reset) // one of them may be what it cannot load
        forget_edits(world, change);
    store_progress(change, world);
    change_commit(change, NULL, NULL);
}

static bool allow_edit(const Errand *errand) {
    const Gpool__Edit *edit = errand->request->edit;
    HostedWorld *world = errand->world;
    if (!errand_check_lock(errand))
        return false;
    if (edit->n_files > 0 && errand->client->person->team != world->team) {
        errand_refuse(errand, CAUSE(FORBIDDEN), "only the team '%s' may add meshes to its world",
                      world->team->name);
        return false;
    }
    bool is_full = world->edits.count >= MOST_STORED_EDITS || world->edit_bytes >= MOST_EDIT_BYTES;
    if (strlen(edit->definition) > LONGEST_DEFINITION || (edit->action == ACTION(ADD) && is_full)) {
        errand_refuse(errand, CAUSE(QUOTA),
                      "a world keeps at most %d edits of %d KiB each, and %d MiB in all; put these "
                      "in its scene",
                      MOST_STORED_EDITS, LONGEST_DEFINITION >> 10, MOST_EDIT_BYTES >> 20);
        return false;
    }
    if (world->files.count + edit->n_files > MOST_BUNDLE_FILES) {
        errand_refuse(errand, CAUSE(QUOTA), "a world may have %d files; remove some meshes",
                      MOST_BUNDLE_FILES);
        return false;
    }
    if (world->set_aside && (edit->action == ACTION(RESUME) || edit->action == ACTION(RESET)))
        revive(errand, edit->action == ACTION(RESET));
    return true;
}

static bool has_asked(const Client *client, const Team *team) {
    for (size_t i = 0; i < client->asked.count; i++)
        if (client->asked.items[i] == team)
            return true;
    return false;
}

void relay_request(const Errand *errand) {
    Universe *universe = errand->universe;
    HostedWorld *world = errand->world;
    Client *client = errand->client;
    Gpool__Request__BodyCase kind = errand->request->body_case;
    if (zmq_msg_size(errand->message) > LARGEST_WORLD_REQUEST) {
        errand_refuse(errand, CAUSE(MALFORMED), "a request for a world may be %d KiB at most",
                      LARGEST_WORLD_REQUEST >> 10);
        return;
    }
    if (kind == GPOOL__REQUEST__BODY_EDIT && !allow_edit(errand))
        return;
    const Gpool__Drive *drive = kind == GPOOL__REQUEST__BODY_DRIVE ? errand->request->drive : NULL;
    if (drive && (drive->restart || drive->hold || drive->steps) && !errand_check_lock(errand))
        return;
    if (world->set_aside || !world_wake(universe, world)) {
        errand_refuse(errand, CAUSE(FAILED),
                      "the world is set aside (%s); try `world resume`, or `world reset`",
                      world->cause);
        return;
    }
    if ((drive || kind == GPOOL__REQUEST__BODY_JOIN || kind == GPOOL__REQUEST__BODY_SUBSCRIBE ||
         kind == GPOOL__REQUEST__BODY_MANAGE) &&
        !enter(errand))
        return;
    if (kind == GPOOL__REQUEST__BODY_MANAGE)
        client->manages =
            errand->request->manage->kind == GPOOL__MANAGE__KIND__SONAR ? "sonar" : "vision";
    if (!has_asked(client, world->team))
        LIST_ADD(client->asked, world->team);
    if (client->world == world && client_is_present(universe, client))
        client->present = universe->now;
    if (client->world == world && kind == GPOOL__REQUEST__BODY_LEAVE)
        forget_world(client);
    if (!send_as(universe, world, client, zmq_msg_data(errand->message),
                 zmq_msg_size(errand->message))) {
        universe->drops[DROP_WORLD_BUSY]++;
        errand_refuse(errand, CAUSE(QUOTA), "the world has too many requests waiting");
        return;
    }
    if (kind == GPOOL__REQUEST__BODY_EDIT) {
        world->run->edits_allowed++;
        client->editing = world;
        client->edit_request = errand->request->id;
    }
}

static HostedWorld *world_on_route(const Universe *universe, uint64_t route) {
    for (size_t i = 0; i < universe->worlds.count; i++)
        if (universe->worlds.items[i]->run && universe->worlds.items[i]->run->route == route)
            return universe->worlds.items[i];
    return NULL;
}

static void note_joined(Universe *universe, const HostedWorld *world, Client *client,
                        const Gpool__Joined *joined) {
    if (joined->robot && client->world == world && text_is_printable(joined->robot->name) &&
        strcmp(client->robot, joined->robot->name) != 0 &&
        name_copy(client->robot, joined->robot->name))
        audit(universe, client->person->who, "join", world->full_name, client->robot);
}

// These are frequent or large, and the universe needs nothing in them.
static bool passes_unread(uint64_t body) {
    return body == GPOOL__REPLY__BODY_SENSED || body == GPOOL__REPLY__BODY_SNAPSHOT ||
           body == GPOOL__REPLY__BODY_DRIVEN || body == GPOOL__REPLY__BODY_SEEN ||
           body == GPOOL__REPLY__BODY_SONAR_ECHO || body == GPOOL__REPLY__BODY_PICTURES ||
           body == GPOOL__REPLY__BODY_TASK;
}

bool relay_reply(Universe *universe, zmq_msg_t *message) {
    uint64_t route = 0;
    Badge badge;
    if (!world_socket_receive(universe->to_worlds, &route, &badge, message))
        return false;
    HostedWorld *world = world_on_route(universe, route);
    if (world)
        relay_from_world(universe, world, badge, zmq_msg_data(message), zmq_msg_size(message));
    return true;
}

// Rights may have been taken away while the world was thinking. And a team's own node can write any
// badge, so only those who have asked that team hear it.
static bool may_hear(const Client *client, const HostedWorld *world) {
    return has_asked(client, world->team) && world_role_of(world, client->person);
}

static void note_totals(HostedWorld *world, const Gpool__Reply *reply) {
    if (reply->fleet) {
        world->fleet = *reply->fleet;
        world->fleet.base.n_unknown_fields = 0;
    }
    if (reply->packets) {
        world->packets = *reply->packets;
        world->packets.base.n_unknown_fields = 0;
    }
}

static void take_edited(Universe *universe, HostedWorld *world, const Client *client, Badge badge,
                        Gpool__Reply *reply, size_t size) {
    if (world->run->edits_allowed == 0 || size > LARGEST_EDITED) {
        universe->drops[DROP_MALFORMED]++;
        return;
    }
    world->run->edits_allowed--;
    badge.connection = client ? client->id : 0;
    if (client)
        memcpy(badge.who, client->person->who, sizeof badge.who);
    store_edit(universe, world, &badge, reply);
}

void relay_from_world(Universe *universe, HostedWorld *world, Badge badge, const uint8_t *bytes,
                      size_t size) {
    world->tick = badge.tick;
    badge.who[sizeof badge.who - 1] = '\0';
    world_heard(universe, world);
    Client *asker = gate_find(universe->gate, badge.connection);
    Client *client = asker && may_hear(asker, world) ? asker : NULL;
    Gpool__Reply *reply = passes_unread(badge.body)
                              ? NULL
                              : unpack(&universe->unpacker, &gpool__reply__descriptor, bytes, size);
    if (reply && reply->body_case == GPOOL__REPLY__BODY_DISPATCH) {
        region_take_dispatch(universe, world, reply->dispatch);
        return;
    }
    if (reply)
        note_totals(world, reply);
    if (reply && asker && asker->editing == world && asker->edit_request == reply->id) {
        asker->editing = NULL;
        // Without an id, it may be some other request that was refused.
        if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL && reply->id != 0 &&
            world->run->edits_allowed > 0)
            world->run->edits_allowed--;
    }
    if (reply && reply->body_case == GPOOL__REPLY__BODY_EDITED) {
        take_edited(universe, world, client, badge, reply, size);
        return;
    }
    if (!client)
        return;
    if (reply && reply->body_case == GPOOL__REPLY__BODY_JOINED)
        note_joined(universe, world, client, reply->joined);
    gate_send(universe->gate, client->id, bytes, size);
}
