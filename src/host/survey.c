#include "host/survey.h"

#include "base/memory.h"
#include "host/rerun.h"
#include "host/rider.h"
#include "net/sonar_messages.h"
#include "protocols/reading_log.h"

#include <string.h>

// Of pings between two poses. More means that a time is wrong.
static const double LONGEST_LEG = 1e5;

typedef struct {
    const Survey *survey;
    World *world;
    const Ghost *ghost;
    bool keeps_time; // the world's clock follows the track's
    bool over;
    uint64_t taken;
    // The last pose, and the seconds of track up to it.
    bool placed;
    Pose pose;
    double time, elapsed;
    uint64_t number; // of the next ping
} Walk;

static void take_ping(Walk *walk, SonarPing *ping, const SonarReal *real, Error *error) {
    const Survey *survey = walk->survey;
    if (survey->fusion >= 0)
        ping->fusion = (FusionMode)survey->fusion;
    Pinging pinging;
    pinging_begin(&pinging, walk->world, walk->ghost, survey->device, ping);
    walk->over = !survey->take(survey->context, &pinging, real, error);
    walk->taken++;
    pinging_end(&pinging);
}

// A clock that goes back starts a new leg.
static void walk_to(Walk *walk, double time, Pose pose, Error *error) {
    const Survey *survey = walk->survey;
    double span = walk->placed ? greater(0, time - walk->time) : 0, rate = survey->device->rate;
    if (span * rate > LONGEST_LEG) {
        error_set(error, ERROR_INPUT,
                  "the track jumps from t = %g to %g; give its times in seconds", walk->time, time);
        walk->over = true;
    }
    for (; !walk->over && (double)walk->number / rate <= walk->elapsed + span + 1e-9;
         walk->number++) {
        double at = (double)walk->number / rate, share = span > 0 ? (at - walk->elapsed) / span : 1;
        if (at < survey->from - 1e-9)
            continue;
        SonarPing ping = {.time = time - (1 - share) * span,
                          .number = walk->number,
                          .pose = pose,
                          .fusion = survey->robot.spec->fusion,
                          .layout = ((const SonarSpec *)survey->device->settings)->layout};
        if (span > 0)
            ping.pose = (Pose){vec_between(walk->pose.position, pose.position, share),
                               quat_between(walk->pose.attitude, pose.attitude, share)};
        if (walk->keeps_time)
            world_set_tick(walk->world, (uint64_t)(at / walk->world->step + 1e-6));
        take_ping(walk, &ping, NULL, error);
    }
    walk->placed = true;
    walk->pose = pose;
    walk->time = time;
    walk->elapsed += span;
}

// False for a row that is another robot's or has no pose, and for a fault.
static bool read_row(const Survey *survey, Csv *csv, Sample *sample, Error *error) {
    Cell cells[POSE_CELLS];
    if (csv_has(csv, POSE_CELLS) && strcmp(csv_text(csv, POSE_CELLS), survey->robot.name) != 0)
        return false;
    if (!reading_log_cells(csv, POSE_CELLS, cells, error))
        return false;
    text_cells_sample(&(TextLayout){.frame = survey->scene->frame}, cells, sample);
    return sample->has_pose && pose_is_sane(sample->pose);
}

static void walk_csv(Walk *walk, Error *error) {
    CsvColumn columns[POSE_CELLS + 1] = {[POSE_CELLS] = {"robot", NULL, true}};
    memcpy(columns, POSE_COLUMNS, sizeof POSE_COLUMNS);
    Csv *csv = csv_open(walk->survey->csv, columns, COUNT_OF(columns), error);
    for (Sample sample; csv && !walk->over && !error->kind && csv_next(csv, error) == CSV_ROW;)
        if (read_row(walk->survey, csv, &sample, error))
            walk_to(walk, sample.time, sample.pose, error);
    csv_close(csv);
}

static const Gpool__RecordedPing *own_ping(const Survey *survey, const Record *record) {
    const Gpool__RecordedPing *kept = (const Gpool__RecordedPing *)record->message;
    bool own = record->message->descriptor == &gpool__recorded_ping__descriptor && kept->ping &&
               strcmp(kept->robot, survey->robot.name) == 0 &&
               strcmp(kept->ping->sensor, survey->device->name) == 0;
    return own ? kept : NULL;
}

static bool has_pings(const Survey *survey) {
    bool found = false;
    for (Record record; !found && recording_next(survey->recording, &record);)
        found = own_ping(survey, &record);
    recording_seek(survey->recording, 0);
    return found;
}

static void ping_again(Walk *walk, const Gpool__RecordedPing *kept, Error *error) {
    SonarPing ping;
    if (!read_sonar_ping(kept->ping, (SonarKind)walk->survey->device->type, &ping, error)) {
        error_prefix(error, "%s does not fit the scene's sonar: ", walk->survey->recording->path);
        walk->over = true;
        return;
    }
    walk->elapsed += walk->placed ? greater(0, ping.time - walk->time) : 0;
    walk->placed = true;
    walk->time = ping.time;
    if (walk->elapsed < walk->survey->from - 1e-9)
        return;
    SonarReal real;
    uint8_t *levels = memory_new(ping.layout.beams * ping.layout.bins + 1, 1);
    world_set_tick(walk->world, kept->tick);
    take_ping(walk, &ping, read_sonar_real(kept->ping, levels, &real) ? &real : NULL, error);
    free(levels);
}

static void walk_recording(Walk *walk, Error *error) {
    const Survey *survey = walk->survey;
    Recording *recording = survey->recording;
    RerunSetup setup = {survey->scene, recording, 0,
                        recording->scene_text &&
                            strcmp(recording->scene_text, survey->scene->text) == 0,
                        survey->notifier};
    Rerun rerun = {0};
    if (recording_pick_robot(recording, survey->robot.name, &setup.robot, error) &&
        rerun_open(&rerun, &setup, error)) {
        walk->world = rerun.world;
        Ghost *rider = rider_new(rerun.world, survey->robot.name);
        walk->ghost = rider ? rider : rerun.ghost;
        bool pinged = has_pings(survey);
        for (Record record; !walk->over && recording_next(recording, &record);) {
            const Result *result = rerun_take(&rerun, &record);
            const Gpool__RecordedPing *kept = own_ping(survey, &record);
            if (kept)
                ping_again(walk, kept, error);
            else if (!pinged && result && result->placed && result->stale != STALE_LOST)
                walk_to(walk, result->time, result->pose, error);
        }
        if (rider)
            world_remove_ghost(rerun.world, rider);
    }
    rerun_close(&rerun);
}

static void walk_scene(Walk *walk, Error *error) {
    const Survey *survey = walk->survey;
    walk->world = world_new(survey->scene, &survey->notifier, error);
    if (!walk->world)
        return;
    Ghost *rider = rider_new(walk->world, survey->robot.name);
    walk->ghost = rider ? rider : world_add_ghost(walk->world, survey->robot.spec, error);
    walk->keeps_time = true;
    if (walk->ghost && survey->csv) {
        walk_csv(walk, error);
    } else if (walk->ghost) { // it waits at its start until the first ping that is wanted
        walk->number = (uint64_t)ceil(survey->from * survey->device->rate - 1e-9);
        walk->elapsed = (double)walk->number / survey->device->rate;
        walk_to(walk, walk->elapsed, walk->ghost->spec.start, error);
    }
    if (rider)
        world_remove_ghost(walk->world, rider);
    world_free(walk->world);
}

bool survey_run(const Survey *survey, Error *error) {
    Walk walk = {.survey = survey};
    error->kind = ERROR_NONE;
    (survey->recording ? walk_recording : walk_scene)(&walk, error);
    if (error->kind || walk.taken > 0)
        return !error->kind;
    if (!walk.placed)
        return FAIL(error, ERROR_INPUT, "the track has no pose of '%s'", survey->robot.name);
    return FAIL(error, ERROR_INPUT, "there is no ping from %g s on; the track lasts %g s",
                survey->from, walk.elapsed);
}
