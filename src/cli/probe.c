#include "base/text.h"
#include "cli/check_sea.h"
#include "cli/command.h"
#include "world/conditions.h"

static bool read_numbers(const Arguments *arguments, double numbers[3], Error *error) {
    bool geo = option_text(arguments, "geo");
    const char *const *names =
        geo ? (const char *[]){"LAT", "LON", "DEPTH"} : (const char *[]){"X", "Y", "Z"};
    const double *limits =
        geo ? (double[]){90, 360, 12000} : (double[]){WORLD_REACH, WORLD_REACH, 12000};
    for (size_t i = 0; i < 3; i++)
        if (!text_to_number(arguments->operands[i + 1], &numbers[i]) ||
            !(fabs(numbers[i]) <= limits[i]))
            return FAIL(error, ERROR_INPUT, "%s is '%s'; it must be a number from -%.0f to %.0f",
                        names[i], arguments->operands[i + 1], limits[i], limits[i]);
    return true;
}

static bool find_place(const Arguments *arguments, const Scene *scene, const double numbers[3],
                       Vec3 *at, Error *error) {
    *at = frame_convert(scene->frame, (Vec3){numbers[0], numbers[1], numbers[2]});
    if (!option_text(arguments, "geo"))
        return true;
    if (!scene->sea.has_origin)
        return FAIL(error, ERROR_INPUT,
                    "%s has no origin, which --geo needs; add 'origin: {lat: %g, lon: %g}'",
                    scene->path, numbers[0], numbers[1]);
    *at = geo_to_local(scene->sea.origin, (GeoPoint){numbers[0] * DEGREE, numbers[1] * DEGREE});
    if (!(vec_length(*at) <= WORLD_REACH))
        return FAIL(error, ERROR_INPUT,
                    "this place is outside the scene, over %.0f km from its origin; "
                    "give the latitude first",
                    WORLD_REACH / 1000);
    at->z = numbers[2];
    *at = siting_to_world(&scene->sea.siting, *at);
    return true;
}

static json_t *describe(const World *world, const Conditions *found, Vec3 at, double time) {
    const Scene *scene = world->scene;
    const Water *water = &found->water;
    Frame frame = scene->frame;
    json_t *whole =
        json_pack("{so so so so so so so so so so so so so}", "seabed",
                  json_measure(found->ground == GROUND_SEA ? found->seabed : NAN), "temperature",
                  json_measure(water->temperature), "salinity", json_measure(water->salinity),
                  "sound_speed", json_measure(water->sound_speed), "current",
                  json_vector(frame, found->current), "density", json_measure(water->density),
                  "pressure", json_measure(10 * water->pressure), "ice", json_measure(found->ice),
                  "wave", json_measure(-found->surface), "wind", json_vector(frame, found->wind),
                  "magnetic_field", json_vector(frame, vec_scale(found->magnetic_field, 1e9)),
                  "position", json_vector(frame, at), "time", json_measure(time));
    if (scene->sea.has_origin) {
        GeoPoint place =
            geo_from_local(scene->sea.origin, siting_from_world(&scene->sea.siting, at));
        json_object_set_new(whole, "lat", json_measure(place.latitude / DEGREE));
        json_object_set_new(whole, "lon", json_measure(place.longitude / DEGREE));
    }
    if (found->ground == GROUND_LAND)
        json_object_set_new(whole, "land", json_measure(-found->seabed));
    return whole;
}

static bool report(const World *world, Vec3 at, double time, Error *error) {
    Conditions found = conditions_at(world->view, world->sea, at, time);
    const char *trouble = data_trouble(world->view, world->sea, at, time);
    const char *doubt = place_trouble(world->view, world->sea, at, time);
    const char *note = doubt                             ? doubt
                       : at.z > found.seabed             ? "is below the seabed"
                       : at.z < found.ice                ? "is in the ice"
                       : at.z < lesser(found.surface, 0) ? "is above the surface"
                                                         : NULL;
    json_t *whole = describe(world, &found, at, time);
    if (note)
        json_object_set_new(whole, "note", json_sprintf("this place %s", note));
    json_dumpf(whole, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(13));
    putchar('\n');
    json_decref(whole);
    return !trouble || FAIL(error, ERROR_INPUT,
                            "this place %s, so what is not known is null; "
                            "`ghostpool check` tells what the scene covers",
                            trouble);
}

static bool run(const Arguments *arguments, Error *error) {
    double numbers[3], time = 0;
    if (!read_numbers(arguments, numbers, error) ||
        !option_number(arguments, "time", 0, 1e9, &time, error))
        return false;
    Vec3 at;
    Scene *scene = scene_load(arguments->operands[0], error);
    World *world = scene && find_place(arguments, scene, numbers, &at, error)
                       ? world_new(scene, &NOTIFY_STDERR, error)
                       : NULL;
    bool known = world && report(world, at, time, error);
    world_free(world);
    scene_free(scene);
    return known;
}

const Command PROBE_COMMAND = {"probe",
                               "SCENE X Y Z",
                               4,
                               4,
                               "Prints the seabed and the water at a place, as JSON",
                               {{"geo", NULL, "the place is LAT LON DEPTH on the site"},
                                {"time", "SECONDS", "after the scene starts (0)"}},
                               run};
