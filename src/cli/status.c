// status and world list.
#include "cli/server_options.h"
#include "net/frontier.h"
#include "net/roles.h"
#include "web/status_json.h"

#include <inttypes.h>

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

static void print_links(const Gpool__WorldStatus *world) {
    for (size_t i = 0; i < world->n_frontiers; i++) {
        const Gpool__Frontier *frontier = world->frontiers[i];
        notify(&OUTPUT, "  linked to %s, %s of the line %g m %s", frontier->neighbour,
               side_name((int)frontier->side), frontier->at, side_name((int)frontier->side | 1));
    }
    const Gpool__BorderStatus *border = world->border;
    if (border)
        notify(&OUTPUT,
               "  vehicles here: %u (%u from other worlds); %" PRIu64 " departed, %" PRIu64
               " arrived, %" PRIu64 " messages dropped",
               border->vehicles, border->guests, border->departed, border->arrived,
               border->dropped);
    if (border && border->trouble[0])
        notify(&OUTPUT, "  trouble with its links: %s", border->trouble);
}

static void print_worlds(const Gpool__Status *status) {
    for (size_t i = 0; i < status->n_worlds; i++) {
        const Gpool__WorldStatus *world = status->worlds[i];
        notify(&OUTPUT, "%s/%s: %s%s, clock %.1f s, revision %" PRIu64 "%s%s", world->team,
               world->name, world_state_name(world), world->paused ? ", paused" : "", world->time,
               world->revision, world->locked_by[0] ? ", locked by " : "", world->locked_by);
        if (world->node[0])
            notify(&OUTPUT, "  on the node %s", world->node);
        if (world->fleet)
            notify(&OUTPUT, "  virtual vehicles: %u (%u diverged), %.1f s lost to overload%s",
                   world->fleet->vehicles, world->fleet->diverged, world->fleet->lost,
                   world->fleet->lockstep ? ", in lockstep" : "");
        if (world->packets)
            notify(&OUTPUT,
                   "  packets: %" PRIu64 " sent, %" PRIu64 " received, %" PRIu64 " lost, %" PRIu64
                   " refused",
                   world->packets->sent, world->packets->received, world->packets->lost,
                   world->packets->refused);
        print_links(world);
        if (world->cause[0])
            notify(&OUTPUT, "  last crash: %s", world->cause);
        for (size_t j = 0; j < world->n_shares; j++)
            notify(&OUTPUT, "  shared with %s, as %s", world->shares[j]->team,
                   role_name(world->shares[j]->role));
        for (size_t j = 0; j < world->n_agents; j++) {
            const Gpool__Presence *agent = world->agents[j];
            if (agent->manages[0])
                notify(&OUTPUT, "  %s runs a %s manager", agent->person, agent->manages);
            else
                notify(&OUTPUT, "  %s %s%s", agent->person, agent->robot[0] ? "drives " : "watches",
                       agent->robot);
        }
    }
}

static void print_node(const Gpool__NodeStatus *node) {
    if (node->connected)
        notify(&OUTPUT, "%s/%s: %u/%u worlds, %.2f/%u cores, %.1f ms away", node->team, node->name,
               node->worlds, node->capacity, node->cpu, node->cores, node->round_trip * 1000);
    else
        notify(&OUTPUT, "%s/%s: not connected", node->team, node->name);
    if (node->losses > 0 || node->dropped > 0)
        notify(&OUTPUT, "  times lost: %" PRIu64 "; messages dropped: %" PRIu64, node->losses,
               node->dropped);
}

static void print_status(const Gpool__Status *status) {
    notify(&OUTPUT, "Ghostpool %s; you are %s/%s (%s)", status->version, status->you->team,
           status->you->name, role_name(status->you->role));
    if (status->page[0])
        notify(&OUTPUT, "The page is at %s", status->page);
    puts(status->n_worlds ? "\nWorlds" : "\nNo worlds");
    print_worlds(status);
    if (status->n_nodes > 0)
        puts("\nNodes");
    for (size_t i = 0; i < status->n_nodes; i++)
        print_node(status->nodes[i]);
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
    bool only_worlds = arguments->command == &WORLD_LIST_COMMAND;
    if (!status_is_whole(status))
        return FAIL(error, ERROR_LINK, "the server's answer is incomplete");
    if (only_worlds && status->n_worlds == 0 && !option_text(arguments, "json"))
        notify(&NOTIFY_STDERR, "there are none; `ghostpool world create` makes one");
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
                                "Shows a server's worlds, nodes, teams and people",
                                {SERVER_OPTIONS, {"json", NULL, "prints JSON"}},
                                run};
const Command WORLD_LIST_COMMAND = {"world list",
                                    "",
                                    0,
                                    0,
                                    "Lists the worlds that you can see",
                                    {SERVER_OPTIONS, {"json", NULL, "prints JSON"}},
                                    run};
