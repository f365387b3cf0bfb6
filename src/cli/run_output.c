#include "cli/run_output.h"

#include "base/text.h"
#include "cli/trial_options.h"
#include "protocols/csv.h"
#include "world/fleet.h"

#include <errno.h>
#include <jansson.h>
#include <string.h>

static const char *const OPTIONS[RUN_FILES] = {"trace", "events", "ranges"};
static const char *const HEADERS[RUN_FILES] = {"t,robot,x,y,z,roll,pitch,yaw\n", "",
                                               "t,robot,sensor,bearing,range\n"};

static bool check_free(const RunOutput *output, size_t index, const Scene *scene, Error *error) {
    const char *path = output->paths[index];
    Error ignored;
    for (size_t i = 0; i < index; i++)
        if (output->paths[i] && (strcmp(path, output->paths[i]) == 0 ||
                                 (strncmp(path, "/dev/", 5) != 0 &&
                                  !check_files_differ(output->paths[i], path, &ignored))))
            return FAIL(error, ERROR_INPUT, "--%s and --%s are both %s; give each its own",
                        OPTIONS[i], OPTIONS[index], path);
    for (size_t i = 0; i < scene->files->count; i++)
        if (!check_files_differ(scene->files->files[i].path, path, error))
            return false;
    return check_files_differ(scene->path, path, error);
}

bool run_output_open(RunOutput *output, const Arguments *arguments, const Scene *scene,
                     Error *error) {
    for (size_t i = 0; i < RUN_FILES; i++) {
        const char *path = output->paths[i] = option_text(arguments, OPTIONS[i]);
        if (!path)
            continue;
        if (!check_free(output, i, scene, error))
            return false;
        output->files[i] = strcmp(path, "-") == 0 ? stdout : fopen(path, "we");
        if (!output->files[i])
            return FAIL(error, ERROR_INPUT, "cannot write %s: %s", path, strerror(errno));
        fputs(HEADERS[i], output->files[i]);
    }
    return true;
}

bool run_output_close(RunOutput *output, Error *error) {
    bool whole = true;
    for (size_t i = 0; i < RUN_FILES; i++) {
        FILE *file = output->files[i];
        if (!file)
            continue;
        bool failed = ferror(file);
        failed |= (file == stdout ? fflush(file) : fclose(file)) != 0;
        if (failed && whole && error)
            error_set(error, ERROR_INPUT, "cannot write all of %s: %s", output->paths[i],
                      strerror(errno));
        whole &= !failed;
    }
    return whole;
}

static void write_number(FILE *file, double number, int most, char after) {
    char text[NUMBER_TEXT_SIZE + 1];
    size_t length = text_from_number(number, 3, most, text);
    text[length] = after;
    fwrite_unlocked(text, 1, length + 1, file);
}

static void write_name(FILE *file, const char *name) {
    csv_write_text(file, name);
    putc_unlocked(',', file);
}

static void write_pose(FILE *file, const World *world, size_t vehicle) {
    WrittenPose pose = frame_write_pose(world->scene->frame, world->fleet->states[vehicle].pose);
    const double numbers[] = {pose.position.x, pose.position.y, pose.position.z,
                              pose.degrees.x,  pose.degrees.y,  pose.degrees.z};
    write_number(file, world_time(world), 6, ',');
    write_name(file, world->fleet->vehicles[vehicle].name);
    for (size_t i = 0; i < 6; i++)
        write_number(file, numbers[i], 6, i < 5 ? ',' : '\n');
}

static void write_ranges(FILE *file, const World *world, size_t index) {
    const Vehicle *vehicle = &world->fleet->vehicles[index];
    const RobotSpec *spec = vehicle->squad->group->spec;
    for (size_t i = 0; i < spec->sensor_count; i++) {
        const double *reading = fleet_reading(world->fleet, index, i);
        size_t parts = vehicle->squad->slots[i].parts;
        for (size_t part = 0;
             part < parts && fleet_reading_is_new(world, &spec->sensors[i], reading); part++) {
            write_number(file, reading[0], 6, ',');
            write_name(file, vehicle->name);
            write_name(file, spec->sensors[i].name);
            write_number(file, fleet_part_bearing(&spec->sensors[i], part, parts) / DEGREE, 3, ',');
            write_number(file, reading[1 + part], 3, '\n');
        }
    }
}

bool run_output_step(const RunOutput *output, const World *world) {
    for (size_t i = 0; output->files[RUN_TRACE] && i < world->fleet->count; i++)
        write_pose(output->files[RUN_TRACE], world, i);
    for (size_t i = 0; output->files[RUN_RANGES] && i < world->fleet->count; i++)
        write_ranges(output->files[RUN_RANGES], world, i);
    for (size_t i = 0; i < RUN_FILES; i++)
        if (output->files[i] && ferror(output->files[i]))
            return false;
    return true;
}

static json_t *json_of_number(double number) {
    if (!isfinite(number))
        return json_null();
    return number == round(number) && fabs(number) < 1e15 ? json_integer((json_int_t)number)
                                                          : json_real(number);
}

void run_output_event(const RunOutput *output, const Happening *happening) {
    FILE *file = output->files[RUN_EVENTS];
    if (!file)
        return;
    json_t *line = json_pack("{sf ss ss?}", "t", happening->time, "event", happening->kind, "robot",
                             happening->robot);
    for (size_t i = 0; i < happening->count; i++) {
        const Particular *each = &happening->particulars[i];
        json_object_set_new(line, each->key,
                            each->text ? json_string(each->text) : json_of_number(each->number));
    }
    json_dumpf(line, file, JSON_REAL_PRECISION(12));
    putc('\n', file);
    json_decref(line);
}
