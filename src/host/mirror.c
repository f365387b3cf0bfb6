#include "host/mirror.h"

#include "base/memory.h"
#include "host/edits.h"

static void keep_edits(Mirror *mirror, const Gpool__Witness *edits) {
    if (mirror->edits)
        gpool__witness__free_unpacked(mirror->edits, NULL);
    mirror->edits = edits ? message_copy(&edits->base) : NULL;
}

void mirror_clear(Mirror *mirror) {
    keep_edits(mirror, NULL);
    world_free(mirror->world);
    scene_free(mirror->scene);
    *mirror = (Mirror){.loads = mirror->loads};
}

bool mirror_load(Mirror *mirror, Scene *scene, const Notifier *warnings, Error *error) {
    World *world = world_new(scene, warnings, error);
    if (!world) {
        scene_free(scene);
        return false;
    }
    mirror_clear(mirror);
    *mirror = (Mirror){scene, world, mirror->loads + 1, NULL};
    return true;
}

static bool moves_one_on(const Mirror *mirror, const Gpool__Witness *edits) {
    return mirror->edits && edits->latest && edits->latest->action == ACTION(MOVE) &&
           edits->revision == mirror->edits->revision + 1;
}

bool mirror_take_edits(Mirror *mirror, const Gpool__Witness *edits, const char *folder,
                       Error *error) {
    World *world = mirror->world;
    bool taken = true;
    if (!edits)
        world_set_view(world, view_retain(world->first_view));
    else if (moves_one_on(mirror, edits)) // so that a drag loads no mesh again
        taken = apply_edits_to(&(EditSite){world, folder, NULL, NULL}, world->view, &edits->latest,
                               1, edits->revision, error);
    else
        taken = apply_edits(world, folder, edits->edits, edits->n_edits, edits->revision, error);
    keep_edits(mirror, edits);
    return taken;
}

int mirror_pick(const Mirror *mirror, Ray ray, double time, double *distance) {
    const View *view = mirror->world->view;
    int picked = -1;
    *distance = 4 * WORLD_REACH;
    for (size_t i = 0; i < view->count; i++) {
        Vec3 normal;
        Ray own = ray_unapply(obstacle_pose_at(&view->obstacles[i], time), ray);
        double met = shape_cast(view->bodies[i].shape, own, *distance, &normal);
        if (met < *distance) {
            *distance = met;
            picked = (int)i;
        }
    }
    return picked;
}
