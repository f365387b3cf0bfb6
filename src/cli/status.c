// status and world list.
#include "cli/server_options.h"
#include "net/roles.h"

#include <inttypes.h>
#include <jansson.h>

static const char *state_name(const Gpool__WorldStatus *world) {
    static const char *const names[] = {"dormant", "starting", "running", "set aside"};
    return (unsigned)world->state < 4 ? names[world->state] : "unknown";
}

static json_t *json_world(const Gpool__WorldStatus *world) {
    json_t *shares = json_array(), *agents = json_array();
    for (size_t i = 0; i < world->n_shares; i++)
        json_array_append_new(shares, json_pack("{ss ss}", "team", world->shares[i]->team, "role",
                                                role_name(world->shares[i]->role)));
    for (size_t i = 0; i < world->n_agents; i++)
        json_array_append_new(agents, json_pack("{ss ss}", "person", world->agents[i]->person,
                                                "robot", world->agents[i]->robot));
    const Gpool__FleetStatus *fleet = world->fleet;
    json_t *vehicles = fleet ? json_pack("{sI sI sf sb}", "count", (json_int_t)fleet->vehicles,
                                         "diverged", (json_int_t)fleet->diverged, "lost",
                                         fleet->lost, "lockstep", fleet->lockstep)
                             : NULL;
    return json_pack("{ss ss ss ss sb sf sI ss so so si so?}", "name", world->name, "team",
                     world->team, "state", state_name(world), "cause", world->cause, "paused",
                     world->paused, "time", world->time, "revision", (json_int_t)world->revision,
                     "locked_by", world->locked_by, "shares", shares, "agents", agents, "process",
                     (int)world->process, "vehicles", vehicles);
}

static json_t *json_worlds(const Gpool__Status *status) {
    json_t *worlds = json_array();
    for (size_t i = 0; i < status->n_worlds; i++)
        json_array_append_new(worlds, json_world(status->worlds[i]));
    return worlds;
}

static json_t *json_person(const Gpool__Person *person) {
    return json_pack("{ss ss ss ss si}", "name", person->name, "team", person->team, "role",
                     role_name(person->role), "key", person->key, "connections",
                     (int)person->connections);
}

static json_t *json_quota(const Gpool__Quota *quota) {
    return json_pack("{sf sf sf sf sf}", "worlds", quota->worlds, "agents", quota->agents, "disk",
                     quota->disk, "cpu", quota->cpu, "rate", quota->rate);
}

static json_t *json_status(const Gpool__Status *status) {
    json_t *teams = json_array(), *people = json_array(), *drops = json_object();
    for (size_t i = 0; i < status->n_teams; i++)
        json_array_append_new(teams, json_pack("{ss so so}", "name", status->teams[i]->name,
                                               "quota", json_quota(status->teams[i]->quota), "used",
                                               json_quota(status->teams[i]->used)));
    for (size_t i = 0; i < status->n_people; i++)
        json_array_append_new(people, json_person(status->people[i]));
    for (size_t i = 0; i < status->n_drops; i++)
        json_object_set_new(drops, status->drops[i]->cause,
                            json_integer((json_int_t)status->drops[i]->count));
    return json_pack("{ss so so so so so}", "version", status->version, "you",
                     json_person(status->you), "worlds", json_worlds(status), "teams", teams,
                     "people", people, "drops", drops);
}

static void print_json(json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(10));
    putchar('\n');
    json_decref(value);
}

static void print_line(void *context, const char *line) {
    (void)context;
    puts(line);
}

// A server's text cannot steer the terminal through this.
static const Notifier OUTPUT = {print_line, NULL};

static void print_worlds(const Gpool__Status *status) {
    for (size_t i = 0; i < status->n_worlds; i++) {
        const Gpool__WorldStatus *world = status->worlds[i];
        notify(&OUTPUT, "%s/%s: %s%s, clock %.1f s, revision %" PRIu64 "%s%s", world->team,
               world->name, state_name(world), world->paused ? ", paused" : "", world->time,
               world->revision, world->locked_by[0] ? ", locked by " : "", world->locked_by);
        if (world->fleet)
            notify(&OUTPUT, "  virtual vehicles: %u (%u diverged), %.1f s lost to overload%s",
                   world->fleet->vehicles, world->fleet->diverged, world->fleet->lost,
                   world->fleet->lockstep ? ", in lockstep" : "");
        if (world->cause[0])
            notify(&OUTPUT, "  last crash: %s", world->cause);
        for (size_t j = 0; j < world->n_shares; j++)
            notify(&OUTPUT, "  shared with %s, as %s", world->shares[j]->team,
                   role_name(world->shares[j]->role));
        for (size_t j = 0; j < world->n_agents; j++)
            notify(&OUTPUT, "  %s %s%s", world->agents[j]->person,
                   world->agents[j]->robot[0] ? "drives " : "watches", world->agents[j]->robot);
    }
}

static void print_status(const Gpool__Status *status) {
    notify(&OUTPUT, "Ghostpool %s; you are %s/%s (%s)", status->version, status->you->team,
           status->you->name, role_name(status->you->role));
    puts(status->n_worlds ? "\nWorlds" : "\nNo worlds");
    print_worlds(status);
    puts("\nTeams");
    for (size_t i = 0; i < status->n_teams; i++) {
        const Gpool__Quota *used = status->teams[i]->used, *most = status->teams[i]->quota;
        notify(
            &OUTPUT,
            "%s: %g/%g worlds, %g/%g agents, %.1f/%g MB, %.2f/%g cores, %.0f/%g requests a second",
            status->teams[i]->name, used->worlds, most->worlds, used->agents, most->agents,
            used->disk, most->disk, used->cpu, most->cpu, used->rate, most->rate);
    }
    puts("\nPeople");
    for (size_t i = 0; i < status->n_people; i++) {
        const Gpool__Person *person = status->people[i];
        notify(&OUTPUT, "%s/%s: %s%s", person->team, person->name, role_name(person->role),
               person->connections ? ", connected" : "");
    }
    for (size_t i = 0, shown = 0; i < status->n_drops; i++) {
        if (status->drops[i]->count > 0 && !shown++)
            puts("\nDropped");
        if (status->drops[i]->count > 0)
            notify(&OUTPUT, "%s: %" PRIu64, status->drops[i]->cause, status->drops[i]->count);
    }
}

static bool show(const Arguments *arguments, Connection *connection, Error *error) {
    const Gpool__Reply *reply =
        connection_call(connection, ASK(NULL, STATUS, NULL, STATUS), 10, error);
    if (!reply)
        return false;
    const Gpool__Status *status = reply->status;
    bool whole = status->you, only_worlds = arguments->command == &WORLD_LIST_COMMAND;
    for (size_t i = 0; i < status->n_teams; i++)
        whole = whole && status->teams[i]->quota && status->teams[i]->used;
    if (!whole)
        return FAIL(error, ERROR_LINK, "the server's answer is incomplete");
    if (option_text(arguments, "json"))
        print_json(only_worlds ? json_worlds(status) : json_status(status));
    else
        (only_worlds ? print_worlds : print_status)(status);
    return true;
}

static bool run(const Arguments *arguments, Error *error) {
    return server_talk(arguments, show, error);
}

const Command STATUS_COMMAND = {"status",
                                "",
                                0,
                                0,
                                "Shows a server's worlds, teams and people",
                                {SERVER_OPTIONS, {"json", NULL, "prints JSON"}},
                                run};
const Command WORLD_LIST_COMMAND = {"world list",
                                    "",
                                    0,
                                    0,
                                    "Lists the worlds that you can see",
                                    {SERVER_OPTIONS, {"json", NULL, "prints JSON"}},
                                    run};
