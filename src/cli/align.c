#include "localize/align.h"
#include "base/memory.h"
#include "bridge/bridge.h"
#include "bridge/logbook.h"
#include "cli/robot_options.h"
#include "scene/rig_edit.h"

// Dead reckoning counts as true for about this long.
static const double LIVE_SECONDS = 10, LOG_SECONDS = 30;
enum { MOST_OBSERVATIONS = 2000 };

typedef struct {
    Scene *scene;
    Rig *rig;
    RobotSpec robot;
    double duration, first_time;
    bool complete;
    Pose frame; // the pose source's, by the rough start
    size_t count, seen, stride;
    Observation observations[MOST_OBSERVATIONS];
} Survey;

// When there is no more room, every other one goes, so that they still span the whole time.
static void keep(Survey *survey, Observation observation) {
    if (observation.echoes.count == 0 || survey->seen++ % survey->stride != 0)
        return;
    if (survey->count == MOST_OBSERVATIONS) {
        survey->count /= 2;
        survey->stride = 2 * survey->stride + 1; // odd, or it would favour some of the sensors
        for (size_t i = 0; i < survey->count; i++)
            survey->observations[i] = survey->observations[2 * i + i / 8 % 2];
    }
    survey->observations[survey->count++] = observation;
}

static void take_result(void *context, const Result *result) {
    Survey *survey = context;
    if (!result->placed || result->count == 0 || survey->complete)
        return;
    survey->first_time = fmin(survey->first_time, result->time);
    survey->complete = result->time - survey->first_time >= survey->duration;
    for (const FusedReading *each = result->readings; each < result->readings + result->count;
         each++) {
        const SensorSpec *sensor = &survey->robot.sensors[each->sensor];
        SenseBeam beam = {.pose = each->reported,
                          .aim = each->aim,
                          .heard = {reading_is_hit(each->real), {each->real}}};
        if (sensor->type == SENSOR_PING360)
            beam.heard = result->ping.echoes;
        if (sensor->type != SENSOR_DVL) // it hears the floor, which says nothing of x and y
            keep(survey, observation_of_beam(result->time, sensor, &beam));
    }
}

static bool survey_log(Survey *survey, const char *path, Error *error) {
    Logbook *log = memory_new(1, sizeof *log);
    bool opened =
        logbook_open(log, path, survey->scene, survey->rig, &survey->robot, (Notifier){0}, error);
    for (const Result *result; opened && !survey->complete && (result = logbook_next(log, error));)
        take_result(survey, result);
    survey->frame = log->frame;
    logbook_close(log);
    free(log);
    return opened && error->kind == ERROR_NONE;
}

static bool survey_live(Survey *survey, Error *error) {
    const Rig *rig = survey->rig;
    BridgeSetup setup = {.world = &(WorldSource){.scene = survey->scene},
                         .robot = &survey->robot,
                         .rig = rig,
                         .deadline = rig->deadline > 0 ? rig->deadline : DEFAULT_DEADLINE,
                         .pose_timeout = rig->pose_timeout,
                         .fusion_off = true,
                         .observe = take_result,
                         .context = survey,
                         .aligns = true};
    Bridge *bridge = bridge_open(&setup, error);
    BridgeState state = bridge ? BRIDGE_STARTING : BRIDGE_FAILED;
    while (state < BRIDGE_STOPPED && !survey->complete)
        state = bridge_turn(bridge, NULL, error);
    bool done = state != BRIDGE_FAILED;
    if (done && !survey->complete)
        done = FAIL(error, ERROR_TRIAL, "stopped early, so the rig is unchanged");
    else if (done && !bridge_source_frame(bridge, &survey->frame))
        done = FAIL(error, ERROR_TRIAL, "the pose jumped, so the rig is unchanged; try again");
    bridge_close(bridge);
    return done;
}

static Vec3 print_alignment(const Survey *survey, const char *label, Correction correction) {
    Vec3 written = rig_written_alignment(survey->rig, survey->scene->frame,
                                         correction_apply(correction, survey->frame));
    printf("%s: {position: [%.3f, %.3f], yaw: %.2f}\n", label, written.x, written.y, written.z);
    return written;
}

static void print_what_is_open(const Survey *survey, const Alignment *found) {
    Vec3 slide = frame_convert(survey->scene->frame, found->slide);
    Vec3 pivot = frame_convert(survey->scene->frame, found->pivot);
    if (found->open == ALIGN_OPEN_SLIDE)
        printf("open: the position along [%.2f, %.2f] is only the rough start's; let the sensors "
               "hear a wall across that way\n",
               slide.x, slide.y);
    else if (found->open == ALIGN_OPEN_ROTATION)
        printf("open: rotation about [%.2f, %.2f] is unobservable, and is only the rough start's\n",
               pivot.x, pivot.y);
    else if (found->open == ALIGN_OPEN_MORE)
        puts("open: the echoes leave more than one direction free, and those are only the rough "
             "start's; turn the robot so that it hears more walls");
    for (size_t i = 0; i < found->alternative_count; i++)
        print_alignment(
            survey, found->settled_by_start ? "ruled out only by the rough start" : "fits as well",
            found->alternatives[i]);
}

// No robot waits on this process now, so it may load the pool.
static bool conclude(const Survey *survey, const char *rig_path, Error *error) {
    World *world = world_new(survey->scene, &NOTIFY_STDERR, error);
    Ghost *ghost = world ? world_add_ghost(world, &survey->robot, error) : NULL;
    Alignment found;
    bool done = ghost && align(ghost->pool, survey->observations, survey->count, (Correction){0},
                               ROUGH_START, &found, error);
    world_free(world);
    if (!done)
        return false;
    Vec3 written = print_alignment(survey, "alignment", found.correction);
    printf("within %.2f m and %.1f degrees; %.0f%% of %zu echoes fit, to %.3f m\n",
           found.uncertainty.position, found.uncertainty.heading / DEGREE, 100 * found.inlier_share,
           survey->count, found.residual);
    print_what_is_open(survey, &found);
    fflush(stdout);
    if (!found.settled_by_start)
        return FAIL(error, ERROR_TRIAL,
                    "the rough start does not settle the answer, so the rig is unchanged; give it "
                    "a 'start' within 0.5 m and 15 degrees of the robot");
    if (rig_path && !rig_write_alignment(rig_path, written, error))
        return false;
    if (rig_path)
        fprintf(stderr, "wrote %s\n", rig_path);
    return true;
}

static bool prepare(Survey *survey, const Arguments *arguments, Error *error) {
    if (arguments->count < 2 && !option_text(arguments, "rig"))
        return FAIL(error, ERROR_INPUT, "give a log, or --rig rig.yaml to listen to the robot");
    survey->scene = scene_load(arguments->operands[0], error);
    if (!survey->scene ||
        !(survey->rig = read_robot_options(arguments, survey->scene, &survey->robot, error)))
        return false;
    if (survey->robot.pool.shape == POOL_NONE)
        return FAIL(error, ERROR_INPUT,
                    "there is no pool to align to; give the scene or the rig one");
    survey->robot.fusion = FUSION_MIN;
    survey->robot.localize = LOCALIZE_NONE;
    survey->rig->has_alignment &= !survey->rig->has_start; // an old one may be for an old boot
    survey->duration = arguments->count < 2 ? LIVE_SECONDS : LOG_SECONDS;
    survey->first_time = INFINITY;
    survey->stride = 1;
    return option_seconds(arguments, "duration", 3600, &survey->duration, error);
}

static bool run(const Arguments *arguments, Error *error) {
    Survey *survey = memory_new(1, sizeof *survey);
    bool done =
        prepare(survey, arguments, error) &&
        (arguments->count < 2 ? survey_live(survey, error)
                              : survey_log(survey, arguments->operands[1], error)) &&
        conclude(survey, option_text(arguments, "dry-run") ? NULL : option_text(arguments, "rig"),
                 error);
    free(survey->rig);
    scene_free(survey->scene);
    free(survey);
    return done;
}

const Command ALIGN_COMMAND = {
    "align",
    "SCENE [LOG]",
    1,
    2,
    "Finds where the robot's frame lies in the pool",
    {RIG_OPTIONS,
     POSE_TIMEOUT_OPTION,
     {"duration", "SECONDS", "how long to listen (10), or how much of a log to read (30)"},
     {"dry-run", NULL, "leaves the rig as it is"}},
    run};
