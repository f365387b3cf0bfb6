// world link and world unlink.
#include "base/memory.h"
#include "cli/server_options.h"
#include "client/transfer.h"
#include "host/bundle.h"
#include "net/region_keys.h"
#include "scene/joint.h"
#include "web/status_json.h"

#include <string.h>

// The worlds that would be linked to each other, by their full names.
typedef struct {
    size_t count;
    char *names[2 * MOST_PROVINCES];
} Members;

static const Gpool__WorldStatus *find_world(const Gpool__Status *status, const char *team,
                                            const char *name) {
    const char *slash = strchr(name, '/');
    for (size_t i = 0; i < status->n_worlds; i++) {
        const Gpool__WorldStatus *world = status->worlds[i];
        size_t length = strlen(world->team);
        bool in_team = slash ? name + length == slash && strncmp(name, world->team, length) == 0
                             : strcmp(team, world->team) == 0;
        if (in_team && strcmp(world->name, slash ? slash + 1 : name) == 0)
            return world;
    }
    return NULL;
}

static void gather(Members *members, const Gpool__Status *status, const Gpool__WorldStatus *first,
                   const Gpool__WorldStatus *second) {
    const Gpool__WorldStatus *found[COUNT_OF(members->names)] = {first, second};
    members->count = 2;
    for (size_t i = 0; i < members->count; i++) {
        members->names[i] = string_format("%s/%s", found[i]->team, found[i]->name);
        for (size_t side = 0; side < found[i]->n_frontiers; side++) {
            const Gpool__WorldStatus *other =
                find_world(status, found[i]->team, found[i]->frontiers[side]->neighbour);
            bool known = !other || members->count == COUNT_OF(found);
            for (size_t j = 0; j < members->count; j++)
                known |= found[j] == other;
            if (!known)
                found[members->count++] = other;
        }
    }
}

static bool scenes_fit(Connection *connection, const Members *members, Error *error) {
    NamedScene scenes[COUNT_OF(members->names)] = {0};
    char *folder = transfer_cache_folder(error);
    bool fit = folder;
    for (size_t i = 0; fit && i < members->count; i++) {
        FileList list = {0};
        scenes[i].world = strchr(members->names[i], '/') + 1;
        if (transfer_down(connection, members->names[i], folder, &list, error))
            scenes[i].scene = bundle_open_scene(list.files, list.count, folder, error);
        fit = scenes[i].scene;
        file_list_clear(&list);
    }
    fit = fit && scenes_may_join(scenes, members->count, error);
    for (size_t i = 0; i < members->count; i++)
        scene_free((Scene *)scenes[i].scene);
    free(folder);
    return fit;
}

// The server reads no scene, so this is checked here. All else it refuses by itself.
static bool check_scenes(const Arguments *arguments, Connection *connection, Error *error) {
    const Gpool__Reply *reply =
        connection_call(connection, ASK(NULL, STATUS, NULL, STATUS), SERVER_PATIENCE, error);
    if (!reply)
        return false;
    const Gpool__Status *status = reply->status;
    if (!status_is_whole(status))
        return FAIL(error, ERROR_LINK, "the server's answer is incomplete");
    const Gpool__WorldStatus *first = find_world(status, status->you->team, arguments->operands[0]);
    const Gpool__WorldStatus *second =
        find_world(status, status->you->team, arguments->operands[1]);
    if (!first || !second || first == second || strcmp(first->team, second->team) != 0)
        return true;
    Members members;
    gather(&members, status, first, second);
    bool fit = scenes_fit(connection, &members, error);
    while (members.count > 0)
        free(members.names[--members.count]);
    return fit;
}

static bool send_link(const Arguments *arguments, Gpool__Frontier frontier, Error *error) {
    Gpool__Link link = GPOOL__LINK__INIT;
    frontier.neighbour = (char *)arguments->operands[1];
    link.frontier = &frontier;
    link.unlink = arguments->command == &WORLD_UNLINK_COMMAND;
    link.force = option_text(arguments, "force") != NULL;
    return server_ask(arguments, ASK(arguments->operands[0], LINK, &link, DONE), error);
}

static bool link_worlds(const Arguments *arguments, Error *error) {
    bool north = option_text(arguments, "north"), east = option_text(arguments, "east");
    if (north == east)
        return FAIL(error, ERROR_INPUT,
                    "say where the border is, with either --north METRES or --east METRES; the "
                    "second world lies beyond it");
    Gpool__Frontier frontier = GPOOL__FRONTIER__INIT;
    frontier.side = north ? GPOOL__FRONTIER__SIDE__NORTH : GPOOL__FRONTIER__SIDE__EAST;
    return option_number(arguments, north ? "north" : "east", -WORLD_REACH, WORLD_REACH,
                         &frontier.at, error) &&
           server_talk(arguments, check_scenes, error) && send_link(arguments, frontier, error);
}

static bool unlink_worlds(const Arguments *arguments, Error *error) {
    return send_link(arguments, (Gpool__Frontier)GPOOL__FRONTIER__INIT, error);
}

// clang-format off
#define RESTART_OPTION {"force", NULL, "even while a real robot is in a world that this restarts"}
// clang-format on

const Command WORLD_LINK_COMMAND = {
    "world link",
    "NAME NEIGHBOUR",
    2,
    2,
    "Gives two worlds a border that vehicles, sonar and messages cross",
    {SERVER_OPTIONS,
     {"north", "METRES", "the neighbour begins this far north of the origin"},
     {"east", "METRES", "or this far east of it"},
     RESTART_OPTION},
    link_worlds};
const Command WORLD_UNLINK_COMMAND = {"world unlink",
                                      "NAME NEIGHBOUR",
                                      2,
                                      2,
                                      "Parts two linked worlds",
                                      {SERVER_OPTIONS, RESTART_OPTION},
                                      unlink_worlds};
