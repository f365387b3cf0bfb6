// The `world` commands that are one request each.
#include "base/text.h"
#include "cli/server_options.h"
#include "net/roles.h"
#include "net/route.h"

static Gpool__Edit plain_edit(Gpool__Edit__Action action, const char *name, bool force) {
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    edit.action = action;
    edit.name = (char *)name;
    edit.force = force;
    return edit;
}

static bool send_edit(const Arguments *arguments, Gpool__Edit edit, Error *error) {
    return server_ask(arguments, ASK(arguments->operands[0], EDIT, &edit, EDITED), error);
}

static bool move(const Arguments *arguments, Error *error) {
    double numbers[6] = {0};
    if (arguments->count != 5 && arguments->count != 8)
        return FAIL(error, ERROR_INPUT, "give X Y Z, or X Y Z ROLL PITCH YAW");
    for (size_t i = 2; i < arguments->count; i++)
        if (!text_to_number(arguments->operands[i], &numbers[i - 2]) || !isfinite(numbers[i - 2]))
            return FAIL(error, ERROR_INPUT, "'%s' is not a number; give metres and degrees",
                        arguments->operands[i]);
    Vec3 rpy = vec_scale((Vec3){numbers[3], numbers[4], numbers[5]}, DEGREE);
    Gpool__Pose pose = draft_pose((Pose){{numbers[0], numbers[1], numbers[2]}, quat_from_rpy(rpy)});
    Gpool__Edit edit =
        plain_edit(ACTION(MOVE), arguments->operands[1], option_text(arguments, "force"));
    edit.pose = &pose;
    edit.keep_attitude = arguments->count == 5;
    edit.in_scene_frame = true;
    return send_edit(arguments, edit, error);
}

static bool remove_obstacle(const Arguments *arguments, Error *error) {
    return send_edit(arguments, plain_edit(ACTION(REMOVE), arguments->operands[1], false), error);
}

static bool pause_clock(const Arguments *arguments, Error *error) {
    return send_edit(arguments, plain_edit(ACTION(PAUSE), "", false), error);
}

static bool resume(const Arguments *arguments, Error *error) {
    return send_edit(arguments, plain_edit(ACTION(RESUME), "", false), error);
}

static bool reset(const Arguments *arguments, Error *error) {
    Gpool__Edit__Action action =
        option_text(arguments, "keep-edits") ? ACTION(REWIND) : ACTION(RESET);
    return send_edit(arguments, plain_edit(action, "", option_text(arguments, "force")), error);
}

static bool send_share(const Arguments *arguments, Gpool__Role role, Error *error) {
    Gpool__Share share = GPOOL__SHARE__INIT;
    share.team = (char *)arguments->operands[1];
    share.role = role;
    return server_ask(arguments, ASK(arguments->operands[0], SHARE, &share, DONE), error);
}

static bool share(const Arguments *arguments, Error *error) {
    int role = GPOOL__ROLE__ROLE_MEMBER - 1;
    return option_choice(arguments, "role", ROLE_NAMES, &role, error) &&
           send_share(arguments, (Gpool__Role)(role + 1), error);
}

static bool unshare_world(const Arguments *arguments, Error *error) {
    return send_share(arguments, GPOOL__ROLE__ROLE_NONE, error);
}

static bool send_lock(const Arguments *arguments, bool locked, Error *error) {
    Gpool__Lock lock = GPOOL__LOCK__INIT;
    lock.locked = locked;
    lock.force = option_text(arguments, "force") != NULL;
    return server_ask(arguments, ASK(arguments->operands[0], LOCK, &lock, DONE), error);
}

static bool lock(const Arguments *arguments, Error *error) {
    return send_lock(arguments, true, error);
}

static bool unlock(const Arguments *arguments, Error *error) {
    return send_lock(arguments, false, error);
}

static bool delete_world(const Arguments *arguments, Error *error) {
    return server_ask(arguments, ASK(arguments->operands[0], DELETE_WORLD, NULL, DONE), error);
}

const Command WORLD_MOVE_COMMAND = {
    "world move",        "NAME OBSTACLE X Y Z [ROLL PITCH YAW]", 2,   8,
    "Moves an obstacle", {SERVER_OPTIONS, FORCE_OPTION},         move};
const Command WORLD_REMOVE_COMMAND = {
    "world remove",   "NAME OBSTACLE", 2, 2, "Removes an obstacle",
    {SERVER_OPTIONS}, remove_obstacle};
const Command WORLD_PAUSE_COMMAND = {
    "world pause",    "NAME",     1, 1, "Stops a world's clock; robots go on getting readings",
    {SERVER_OPTIONS}, pause_clock};
const Command WORLD_RESUME_COMMAND = {
    "world resume",   "NAME", 1, 1, "Starts a world's clock again, also after it was set aside",
    {SERVER_OPTIONS}, resume};
const Command WORLD_RESET_COMMAND = {
    "world reset",
    "NAME",
    1,
    1,
    "Undoes every edit, and sets the clock to zero",
    {SERVER_OPTIONS, FORCE_OPTION, {"keep-edits", NULL, "only sets the clock to zero"}},
    reset};
const Command WORLD_SHARE_COMMAND = {
    "world share",
    "NAME TEAM",
    2,
    2,
    "Lets another team into a world",
    {SERVER_OPTIONS, {"role", "member|spectator", "the most that they may do (member)"}},
    share};
const Command WORLD_UNSHARE_COMMAND = {
    "world unshare",  "NAME TEAM",  2, 2, "Shuts another team out of a world again",
    {SERVER_OPTIONS}, unshare_world};
const Command WORLD_LOCK_COMMAND = {
    "world lock",
    "NAME",
    1,
    1,
    "Keeps others' edits out of a world",
    {SERVER_OPTIONS, {"force", NULL, "takes another person's lock"}},
    lock};
const Command WORLD_UNLOCK_COMMAND = {
    "world unlock",
    "NAME",
    1,
    1,
    "Lets others edit a world again",
    {SERVER_OPTIONS, {"force", NULL, "ends another person's lock"}},
    unlock};
const Command WORLD_DELETE_COMMAND = {
    "world delete",   "NAME",      1, 1, "Deletes a world with its edits and files",
    {SERVER_OPTIONS}, delete_world};
