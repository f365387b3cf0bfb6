#include "world/load.h"

#include "base/memory.h"
#include "geometry/mesh_import.h"
#include "geometry/skin.h"
#include "protocols/jpeg.h"
#include "scene/camera.h"
#include "world/conditions.h"
#include "world/load_terrain.h"

#include <string.h>

enum { MOST_SCENE_TRIANGLES = 50 * 1000 * 1000 };

static void locate_error(const Scene *scene, Place place, Error *error) {
    error_prefix(error, "%s:%d:%d: ", scene->path, place.line, place.column);
}

static double longest_side(Bounds bounds) {
    Vec3 size = bounds_size(bounds);
    return greater(size.x, greater(size.y, size.z));
}

static void doubt_units(const Scene *scene, const MeshFile *file, Bounds bounds, double usual,
                        const Notifier *warnings) {
    if (longest_side(bounds) >= 50 * usual)
        notify(warnings,
               "%s:%d:%d: warning: %s is %.0f m long, so its units may be wrong; for millimetres "
               "use 'scale: 0.001'",
               scene->path, file->place.line, file->place.column, file->name, longest_side(bounds));
}

static const double USUAL_POOL_LENGTH = 15;

Pool *load_pool(const Scene *scene, const Notifier *warnings, Error *error) {
    const MeshFile *file = &scene->pool_mesh;
    Mesh mesh = {0};
    Pool *pool = !file->name || mesh_import(scene->files, file->name, file->scale, &mesh, error)
                     ? pool_new(&scene->pool, &mesh, error)
                     : NULL;
    mesh_free(&mesh);
    if (!pool)
        locate_error(scene, file->place, error);
    else if (file->name)
        doubt_units(scene, file, pool->bounds, USUAL_POOL_LENGTH, warnings);
    return pool;
}

Shape *load_shape(Manifest *files, const Obstacle *obstacle, Error *error) {
    Vec3 size = obstacle->size;
    Mesh mesh = {0};
    if (obstacle->shape == SHAPE_SPHERE)
        return shape_new_sphere(size.x / 2);
    if (obstacle->shape == SHAPE_BOX)
        mesh = mesh_box(size);
    else if (obstacle->shape == SHAPE_CYLINDER)
        mesh = mesh_cylinder(size.x / 2, size.y / 2, size.z);
    else if (!mesh_import(files, obstacle->mesh.name, obstacle->mesh.scale, &mesh, error))
        return NULL;
    skin_decode(mesh.skin, picture_decode);
    return shape_new_mesh(mesh);
}

bool same_shape(const Obstacle *a, const Obstacle *b) {
    if (a->shape != b->shape)
        return false;
    if (a->shape == SHAPE_MESH)
        return a->mesh.scale == b->mesh.scale && strcmp(a->mesh.name, b->mesh.name) == 0;
    return vec_distance(a->size, b->size) == 0;
}

// Copies of a thing usually stand together in a file, so looking back a little finds most.
// Returns `index` for one that needs a shape of its own.
static size_t earlier_twin(const Scene *scene, size_t index) {
    for (size_t back = 1; back <= index && back <= 64; back++)
        if (same_shape(&scene->obstacles[index], &scene->obstacles[index - back]))
            return index - back;
    return index;
}

static bool add_triangles(const Scene *scene, const Obstacle *obstacle, size_t count, size_t *total,
                          Error *error) {
    *total += count;
    if (*total <= MOST_SCENE_TRIANGLES)
        return true;
    error_set(error, ERROR_INPUT,
              "with '%s', the obstacles have over %d triangles; simplify the meshes, or list "
              "copies of one shape together, so that they share theirs",
              obstacle->name, MOST_SCENE_TRIANGLES);
    locate_error(scene, obstacle->place, error);
    return false;
}

// Before anything is built, since one line of a scene can ask for 65,000 triangles.
static bool count_cylinders(const Scene *scene, size_t *total, Error *error) {
    for (size_t i = 0; i < scene->obstacle_count; i++) {
        const Obstacle *each = &scene->obstacles[i];
        if (each->shape == SHAPE_CYLINDER && earlier_twin(scene, i) == i &&
            !add_triangles(scene, each, mesh_cylinder_triangles(each->size.x / 2, each->size.y / 2),
                           total, error))
            return false;
    }
    return true;
}

static Shape *load_counted_shape(const Scene *scene, const Obstacle *obstacle, size_t *total,
                                 Error *error) {
    Shape *shape = load_shape(scene->files, obstacle, error);
    if (!shape) {
        locate_error(scene, obstacle->mesh.place, error);
    } else if (obstacle->shape == SHAPE_MESH &&
               !add_triangles(scene, obstacle, shape->mesh.triangle_count, total, error)) {
        shape_release(shape);
        return NULL;
    }
    return shape;
}

static void doubt_places(const Scene *scene, const View *view, const Notifier *warnings) {
    for (size_t i = 0, told = 0; i < scene->robot_count && told < 3; i++) {
        const RobotSpec *robot = &scene->robots[i];
        double depth = 0;
        const char *trouble = ground_trouble(ground_at(view, robot->start.position, &depth));
        if (!trouble && view->terrain.bed.shape && robot->start.position.z > depth)
            trouble = "is under the seabed";
        if (trouble)
            notify(warnings, "warning: the place where '%s' starts %s", robot->name, trouble);
        told += trouble != NULL;
    }
}

View *load_view(const Scene *scene, const Pool *pool, const Notifier *warnings, Error *error) {
    double usual = pool->side_count ? longest_side(pool->bounds) : USUAL_POOL_LENGTH;
    size_t count = 0, triangles = 0;
    if (!count_cylinders(scene, &triangles, error))
        return NULL;
    Body *bodies = memory_new(scene->obstacle_count, sizeof *bodies);
    for (; count < scene->obstacle_count; count++) {
        const Obstacle *obstacle = &scene->obstacles[count];
        size_t twin = earlier_twin(scene, count);
        Shape *shape = twin < count ? shape_retain(bodies[twin].shape)
                                    : load_counted_shape(scene, obstacle, &triangles, error);
        if (!shape)
            break;
        bodies[count] = (Body){shape, obstacle->pose, (uint32_t)(FIRST_BODY_ID + count)};
        if (obstacle->shape == SHAPE_MESH)
            doubt_units(scene, &obstacle->mesh, shape->bounds, usual, warnings);
        const Skin *skin = shape->mesh.skin;
        if (skin && skin->trouble.kind && !obstacle->has_colour && shape->references == 1 &&
            scene_has_camera(scene))
            notify(warnings, "%s:%d:%d: warning: %s: %s", scene->path, obstacle->mesh.place.line,
                   obstacle->mesh.place.column, obstacle->mesh.name, skin->trouble.text);
    }
    Terrain terrain = {0};
    View *view = count == scene->obstacle_count && load_terrain(scene, warnings, &terrain, error)
                     ? view_new(1, scene->seabed, &terrain, scene->obstacles, bodies, count)
                     : NULL;
    if (view)
        doubt_places(scene, view, warnings);
    shape_release(terrain.bed.shape);
    shape_release(terrain.ice.shape);
    for (size_t i = 0; i < count; i++)
        shape_release(bodies[i].shape);
    free(bodies);
    return view;
}

bool load_devices(const Scene *scene, Error *error) {
    const Devices *end =
        scene->devices + scene->robot_count + scene->group_count - scene->guest_count;
    for (const Devices *devices = scene->devices; devices < end; devices++)
        for (size_t i = 0; i < devices->count; i++) {
            Device *device = &devices->items[i];
            if (device->kind->load && !device->kind->load(scene->files, device, error)) {
                locate_error(scene, device->place, error);
                return false;
            }
        }
    return true;
}
