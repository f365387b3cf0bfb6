#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/trial_options.h"
#include "host/survey.h"
#include "managers/sonar/imaging.h"
#include "protocols/png.h"
#include "report/point_cloud.h"
#include "report/waterfall.h"
#include "scene/read_sonar.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { LARGEST_PNG = 64 << 20 };

typedef enum { FORM_FAN, FORM_RAW, FORM_WATERFALL, FORM_XYZ, FORM_PLY } Form;

typedef struct {
    Recording *scene_source;
    Scene *scene;
    Survey survey;
    Crew *crew;
    const char *out;
    Form form;
    int stage;
    double size, until;
    bool one_ping;
    Picture real; // from --real
    uint64_t pings;
    double first_time;
    Picture picture;
    double rings, reach;
    Waterfall waterfall;
    PointCloud cloud;
} Export;

static bool open_sources(const Arguments *arguments, Export *self, Error *error) {
    const char *scene = arguments->operands[0];
    bool is_recorded = path_is_recording(scene);
    const char *track = arguments->count > 1 ? arguments->operands[1] : is_recorded ? scene : NULL;
    if (track && !path_is_recording(track))
        self->survey.csv = track;
    else if (track && !(self->survey.recording = recording_open(track, &NOTIFY_STDERR, error)))
        return false;
    if (!is_recorded)
        self->scene = scene_load(scene, error);
    else if (track == scene)
        self->scene = recording_scene(self->survey.recording, error);
    else if ((self->scene_source = recording_open(scene, &(Notifier){0}, error)))
        self->scene = recording_scene(self->scene_source, error);
    self->survey.scene = self->scene;
    return self->scene;
}

static bool pick_sonar(const Arguments *arguments, Survey *survey, Error *error) {
    const char *name = option_text(arguments, "sensor"), *names[MOST_SENSORS + 1] = {0};
    if (!scene_pick_any_robot(survey->scene, option_text(arguments, "robot"), &survey->robot,
                              error))
        return false;
    const Devices *devices = survey->robot.devices;
    size_t count = 0;
    for (size_t i = 0; i < devices->count && count < MOST_SENSORS; i++)
        if (devices->items[i].kind == &SONAR_DEVICE)
            names[count++] = devices->items[i].name;
    survey->device = name || count == 1 ? devices_find(devices, &SONAR_DEVICE, name) : NULL;
    if (survey->device)
        return true;
    if (count == 0)
        return FAIL(error, ERROR_INPUT,
                    "'%s' has no imaging sonar; give it a sensor of type multibeam, imaging, "
                    "sidescan or profiler",
                    survey->robot.name);
    char advice[512];
    text_suggest(name ? name : "", names, advice, sizeof advice);
    return name ? FAIL(error, ERROR_INPUT, "there is no sonar '%s'; %s", name, advice)
                : FAIL(error, ERROR_INPUT, "say which sonar with --sensor; %s", advice);
}

static bool choose_form(const Arguments *arguments, Export *self, Error *error) {
    const char *ending = strrchr(self->out, '.');
    SonarKind kind = (SonarKind)self->survey.device->type;
    bool raw = option_text(arguments, "raw"), moves = self->survey.csv || self->survey.recording;
    self->one_ping = !moves || option_text(arguments, "at") || self->real.pixels;
    if (ending && !raw && (strcasecmp(ending, ".ply") == 0 || strcasecmp(ending, ".xyz") == 0)) {
        self->form = strcasecmp(ending, ".ply") == 0 ? FORM_PLY : FORM_XYZ;
        return self->stage != STAGE_REAL || !sonar_gives_pictures(kind) ||
               FAIL(error, ERROR_INPUT, "a real picture holds no heights, so it gives no points");
    }
    if (!ending || strcasecmp(ending, ".png") != 0)
        return FAIL(error, ERROR_INPUT, "cannot tell what to write to %s; end it with .png%s",
                    self->out, raw ? "" : ", .ply or .xyz");
    if (raw && !sonar_gives_pictures(kind))
        return FAIL(error, ERROR_INPUT, "a %s gives ranges, so --raw has no picture; write .xyz",
                    SONAR_KIND_NAMES[kind]);
    if (!raw && kind == SONAR_SIDESCAN && self->one_ping)
        return FAIL(error, ERROR_INPUT,
                    "a side-scan's picture is made of many pings; give a track, or --raw for one");
    self->one_ping |= raw || kind == SONAR_IMAGING;
    self->form = raw ? FORM_RAW : self->one_ping ? FORM_FAN : FORM_WATERFALL;
    return true;
}

static bool load_real(const char *path, Export *self, Error *error) {
    const SonarLayout *layout = &((const SonarSpec *)self->survey.device->settings)->layout;
    if (layout->bins == 0)
        return FAIL(error, ERROR_INPUT, "--real is a picture, but '%s' gives ranges",
                    self->survey.device->name);
    size_t size = 0;
    char *bytes = file_read(path, LARGEST_PNG, &size, error);
    bool read = bytes && png_decode((uint8_t *)bytes, size, PIXEL_GREY, &self->real, error);
    if (bytes && !read)
        error_prefix(error, "%s: ", path);
    free(bytes);
    return read && ((self->real.width == layout->bins && self->real.height == layout->beams) ||
                    FAIL(error, ERROR_INPUT,
                         "%s is %zu by %zu; '%s' needs %zu by %zu, with a row for each beam and a "
                         "column for each bin",
                         path, self->real.width, self->real.height, self->survey.device->name,
                         layout->bins, layout->beams));
}

static void add_ghost_point(void *cloud, Vec3 point, uint8_t level) {
    point_cloud_add(cloud, point, level, true);
}

static bool add_scan(Export *self, const Pinging *pinging, const Scan *scan, Error *error) {
    const SonarLayout *layout = &scan->layout;
    if (self->form == FORM_WATERFALL)
        return waterfall_add(&self->waterfall, pinging, scan, error);
    if (self->form == FORM_RAW) {
        self->picture = (Picture){layout->bins, layout->beams, PIXEL_GREY,
                                  memory_copy(scan->levels, layout->beams * layout->bins)};
    } else if (self->form == FORM_FAN) {
        self->picture =
            scan_draw_fan(scan, (size_t)self->size, looks_down(self->survey.device->mount));
        self->rings = scan_ring_spacing(layout);
    }
    for (size_t i = 0; self->form >= FORM_XYZ && i < layout->beams; i++)
        if (reading_is_hit(scan->ranges[i]))
            point_cloud_add(&self->cloud, scan_point(scan, pinging, i), scan->levels[i],
                            scan->is_virtual[i]);
    return true;
}

static bool take(void *context, const Pinging *pinging, const SonarReal *real, Error *error) {
    Export *self = context;
    if (self->pings == 0)
        self->first_time = pinging->ping.time;
    if (self->survey.from + pinging->ping.time - self->first_time > self->until + 1e-9)
        return false;
    self->pings++;
    self->reach = pinging->ping.layout.end;
    if (self->form >= FORM_XYZ && pinging->ping.layout.bins > 0) {
        imaging_each_point(pinging, add_ghost_point, &self->cloud);
        return !self->one_ping;
    }
    SonarReal still = {.levels = self->real.pixels};
    for (size_t i = 0; still.levels && i < self->real.height; i++)
        still.guards[i] = DEFAULT_GUARD;
    const SonarLayout *layout = &pinging->ping.layout;
    if (still.levels && (layout->beams != self->real.height || layout->bins != self->real.width))
        return FAIL(error, ERROR_INPUT,
                    "the recorded ping has %zu beams of %zu bins, unlike --real", layout->beams,
                    layout->bins);
    real = still.levels ? &still : real;
    if (!real && self->stage == STAGE_REAL && self->pings == 1)
        return FAIL(error, ERROR_INPUT, "there is no real ping; give --real or a recording of one");
    SonarEcho echo = pinging_listen(pinging, self->crew);
    Scan scan;
    scan_make(&scan, pinging, &echo, real, (PingStage)self->stage);
    bool added = add_scan(self, pinging, &scan, error);
    free(scan.levels);
    sonar_echo_clear(&echo);
    return added && !self->one_ping;
}

static bool read_options(const Arguments *arguments, Export *self, Error *error) {
    if (!self->out)
        return FAIL(error, ERROR_INPUT,
                    "say where it goes, as in --out sonar.png or --out bed.ply");
    if (!option_text(arguments, "overwrite") && access(self->out, F_OK) == 0)
        return FAIL(error, ERROR_INPUT,
                    "%s already exists; choose another name or give --overwrite", self->out);
    if (option_text(arguments, "at") &&
        (option_text(arguments, "from") || option_text(arguments, "to")))
        return FAIL(error, ERROR_INPUT, "--at is one ping; leave out --from and --to");
    return option_choice(arguments, "fusion", FUSION_MODE_NAMES, &self->survey.fusion, error) &&
           option_choice(arguments, "show", PING_STAGE_NAMES, &self->stage, error) &&
           option_number(arguments, "size", 16, 8192, &self->size, error) &&
           option_number(arguments, "at", 0, 1e7, &self->survey.from, error) &&
           option_number(arguments, "from", 0, 1e7, &self->survey.from, error) &&
           option_number(arguments, "to", self->survey.from, 1e7, &self->until, error);
}

static bool save_picture(Export *self, Error *error) {
    if (self->form == FORM_WATERFALL)
        self->picture = waterfall_draw(&self->waterfall);
    if (!png_save(&self->picture, self->out, error))
        return false;
    if (self->waterfall.of_depths)
        notify(&NOTIFY_STDERR, "wrote %s: %" PRIu64 " pings; red is %.2f m deep and blue %.2f m",
               self->out, self->pings, self->waterfall.shallowest, self->waterfall.deepest);
    else if (self->form == FORM_FAN)
        notify(&NOTIFY_STDERR, "wrote %s: %g m of range, with a ring every %g m", self->out,
               self->reach, self->rings);
    else
        notify(&NOTIFY_STDERR, "wrote %s: %zu rows, %g m of range", self->out, self->picture.height,
               self->reach);
    return true;
}

static bool write_out(Export *self, Error *error) {
    self->waterfall.width = (size_t)self->size;
    if (self->form < FORM_XYZ)
        return survey_run(&self->survey, error) && save_picture(self, error);
    bool done = point_cloud_open(&self->cloud, self->out, self->form == FORM_PLY,
                                 self->scene->frame, error) &&
                survey_run(&self->survey, error);
    if (!point_cloud_close(&self->cloud, done, error))
        return false;
    notify(&NOTIFY_STDERR, "wrote %s: %" PRIu64 " points from %" PRIu64 " pings", self->out,
           self->cloud.count, self->pings);
    return true;
}

static bool run(const Arguments *arguments, Error *error) {
    Export self = {
        .survey = {.fusion = -1, .notifier = NOTIFY_STDERR, .take = take, .context = &self},
        .crew = crew_new(0),
        .out = option_text(arguments, "out"),
        .stage = STAGE_FUSED,
        .size = 800,
        .until = INFINITY};
    const char *real = option_text(arguments, "real");
    bool done =
        read_options(arguments, &self, error) && open_sources(arguments, &self, error) &&
        pick_sonar(arguments, &self.survey, error) &&
        (!real || (check_files_differ(real, self.out, error) && load_real(real, &self, error))) &&
        choose_form(arguments, &self, error) && write_out(&self, error);
    free(self.real.pixels);
    free(self.picture.pixels);
    free(self.waterfall.rows);
    crew_free(self.crew);
    scene_free(self.scene);
    recording_close(self.scene_source);
    recording_close(self.survey.recording);
    return done;
}

const Command SONAR_COMMAND = {
    "sonar",
    "SCENE [TRACK]",
    1,
    2,
    "Writes what an imaging sonar hears, as a PNG or a point cloud",
    {{"out", "FILE", "a .png, .ply or .xyz"},
     {"robot", "NAME", "if the scene has several"},
     {"sensor", "NAME", "if the robot has several such sonars"},
     {"fusion", "min|open|virtual", "in place of the scene's or the recorded one"},
     {"at", "SECONDS", "only the ping this far into the track (a CSV of poses, or a recording)"},
     {"from", "SECONDS", "only the pings from this far into the track"},
     {"to", "SECONDS", "only those up to here"},
     {"real", "PNG", "a real ping to fuse with, laid out as by --raw"},
     {"show", "real|ghost|fused", "which of them it writes (fused)"},
     {"raw", NULL, "one ping's levels in grey, with a row for each beam"},
     {"size", "PIXELS", "a fan's longer side, or a waterfall's width (800)"},
     OVERWRITE_OPTION},
    run};
