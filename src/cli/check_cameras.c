#include "cli/check_cameras.h"

#include "scene/camera.h"

// In degrees, in the water. NaN if the lens has no ray at the picture's sides.
static double view_across(const Lens *lens) {
    Vec3 left, right;
    if (!lens_ray(lens, -0.5, lens->cy, &left) ||
        !lens_ray(lens, (double)lens->width - 0.5, lens->cy, &right))
        return NAN;
    return round((atan2(right.y, right.x) - atan2(left.y, left.x)) / DEGREE * 10) / 10;
}

json_t *json_cameras(const Scene *scene) {
    json_t *list = json_array();
    for (size_t entry = 0; entry < scene->robot_count + scene->group_count; entry++)
        for (size_t i = 0; i < scene->devices[entry].count; i++) {
            const Device *device = &scene->devices[entry].items[i];
            if (device->kind != &CAMERA_KIND)
                continue;
            const Camera *camera = device->settings;
            const Lens *lens = &camera->lens;
            json_array_append_new(
                list, json_pack("{ss ss si si so? s[ffff] si}", "robot", scene->robots[entry].name,
                                "name", device->name, "width", (int)lens->width, "height",
                                (int)lens->height, "fov", json_real(view_across(lens)),
                                "intrinsics", lens->fx, lens->fy, lens->cx, lens->cy, "lamps",
                                (int)camera->lamp_count));
        }
    return list;
}

void print_cameras(const Scene *scene) {
    json_t *list = json_cameras(scene);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *robot = "", *name = "";
        int width = 0, height = 0;
        json_t *fov = NULL;
        json_unpack(json_array_get(list, i), "{ss ss si si so}", "robot", &robot, "name", &name,
                    "width", &width, "height", &height, "fov", &fov);
        printf("camera %s on %s: %dx%d, ", name, robot, width, height);
        if (json_is_real(fov))
            printf("%g degrees across in water\n", json_real_value(fov));
        else
            puts("its distortion folds back before the picture's sides, which will stay real");
    }
    json_decref(list);
}
