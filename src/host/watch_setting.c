// The parts of a detailed snapshot that change only with the scene.
#include "base/memory.h"
#include "base/random.h"
#include "host/watch.h"
#include "net/messages.h"

#include <string.h>

static double *draft_vector(Vec3 vector, size_t *count, Scratch *scratch) {
    double *numbers = scratch_new(scratch, *count = 3, sizeof(double));
    numbers[0] = vector.x;
    numbers[1] = vector.y;
    numbers[2] = vector.z;
    return numbers;
}

static Gpool__Pool *draft_scene_pool(const Pool *pool, Scratch *scratch) {
    RobotSpec bearer = {.pool = pool->spec, .start = POSE_IDENTITY};
    if (pool->spec.shape == POOL_MESH) {
        bearer.pool.size = bounds_size(pool->bounds);
        bearer.pool.place = (Pose){bounds_centre(pool->bounds), {.w = 1}};
        bearer.pool.place.position.z = 0;
    }
    Gpool__Pool *message = draft_robot(scratch_new(scratch, 1, sizeof(RobotDraft)), &bearer)->pool;
    message->file = ""; // it was the bearer's
    return message;
}

static double *draft_relief_bounds(const Body *body, size_t *count, Scratch *scratch) {
    if (!body->shape)
        return NULL;
    Bounds own = relief_bounds(body->shape->relief);
    const Vec3 corners[] = {pose_apply(body->pose, own.low), pose_apply(body->pose, own.high)};
    return memcpy(scratch_new(scratch, *count = 6, sizeof(double)), corners, sizeof corners);
}

static double *draft_waves(const Waves *waves, size_t *count, Scratch *scratch) {
    double *numbers = scratch_new(scratch, *count = 5 * waves->count, sizeof(double));
    for (size_t i = 0; i < waves->count; i++) {
        const Wave *wave = &waves->parts[i];
        const double own[] = {wave->amplitude, wave->number * wave->heading.x,
                              wave->number * wave->heading.y, wave->frequency, wave->phase};
        memcpy(numbers + 5 * i, own, sizeof own);
    }
    return numbers;
}

Gpool__Setting *draft_setting(const World *world, bool with_text, Scratch *scratch) {
    const Scene *scene = world->scene;
    Gpool__Setting *setting = scratch_new(scratch, 1, sizeof *setting);
    gpool__setting__init(setting);
    setting->name = (char *)scene->name;
    setting->frame = (Gpool__Frame)scene->frame;
    setting->pool = draft_scene_pool(world->pool, scratch);
    setting->seabed = world->view->seabed;
    const Terrain *terrain = &world->view->terrain;
    setting->bed_bounds = draft_relief_bounds(&terrain->bed, &setting->n_bed_bounds, scratch);
    setting->ice_bounds = draft_relief_bounds(&terrain->ice, &setting->n_ice_bounds, scratch);
    setting->waves = draft_waves(sea_waves(world->sea), &setting->n_waves, scratch);
    setting->fingerprint = random_mix_text(0, scene->text);
    if (with_text && scene->files->beside)
        setting->text = scene->text;
    setting->n_zones = scene->checks.zone_count;
    setting->zones = scratch_new(scratch, setting->n_zones, sizeof(Gpool__Setting__Zone *));
    for (size_t i = 0; i < setting->n_zones; i++) {
        const Zone *zone = &scene->checks.zones[i];
        Gpool__Setting__Zone *message = setting->zones[i] =
            scratch_new(scratch, 1, sizeof *message);
        gpool__setting__zone__init(message);
        message->name = (char *)zone->name;
        message->centre = draft_vector(zone->centre, &message->n_centre, scratch);
        message->size = draft_vector(zone->size, &message->n_size, scratch);
        message->radius = zone->radius;
    }
    return setting;
}

void draft_extents(const World *world, Gpool__Snapshot *snapshot, Scratch *scratch) {
    const View *view = world->view;
    snapshot->extents = scratch_new(scratch, view->count, sizeof(Gpool__Extent *));
    for (size_t i = 0; i < view->count; i++) {
        if (view->obstacles[i].shape < SHAPE_MESH)
            continue;
        Gpool__Extent *extent = snapshot->extents[snapshot->n_extents++] =
            scratch_new(scratch, 1, sizeof *extent);
        gpool__extent__init(extent);
        extent->id = view->bodies[i].id;
        extent->low = draft_vector(view->bodies[i].shape->bounds.low, &extent->n_low, scratch);
        extent->high = draft_vector(view->bodies[i].shape->bounds.high, &extent->n_high, scratch);
    }
}
