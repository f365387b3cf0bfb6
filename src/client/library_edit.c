// Editing a world.
#include "client/library.h"

static gpool_status send_edit(gpool_client *client, Gpool__Edit__Action action, const char *text,
                              const gpool_pose *pose, bool force, double timeout) {
    if (!text)
        return library_misuse(client, "give an obstacle");
    Gpool__Edit edit = GPOOL__EDIT__INIT;
    Gpool__Pose placed = draft_pose(pose ? pose_from_public(pose) : POSE_IDENTITY);
    edit.action = action;
    edit.force = force;
    *(action == GPOOL__EDIT__ACTION__ADD ? &edit.definition : &edit.name) = (char *)text;
    edit.pose = pose ? &placed : NULL;
    return library_call(client, ASK(NULL, EDIT, &edit, EDITED), timeout);
}

gpool_status gpool_add(gpool_client *client, const char *obstacle, bool force, double timeout) {
    return send_edit(client, GPOOL__EDIT__ACTION__ADD, obstacle, NULL, force, timeout);
}

gpool_status gpool_move(gpool_client *client, const char *name, const gpool_pose *pose, bool force,
                        double timeout) {
    return pose ? send_edit(client, GPOOL__EDIT__ACTION__MOVE, name, pose, force, timeout)
                : library_misuse(client, "give a pose");
}

gpool_status gpool_remove(gpool_client *client, const char *name, double timeout) {
    return send_edit(client, GPOOL__EDIT__ACTION__REMOVE, name, NULL, false, timeout);
}

gpool_status gpool_pause(gpool_client *client, bool paused, double timeout) {
    return send_edit(client, paused ? GPOOL__EDIT__ACTION__PAUSE : GPOOL__EDIT__ACTION__RESUME, "",
                     NULL, false, timeout);
}

gpool_status gpool_reset(gpool_client *client, bool force, double timeout) {
    return send_edit(client, GPOOL__EDIT__ACTION__RESET, "", NULL, force, timeout);
}
