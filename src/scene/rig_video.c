#include "scene/rig_video.h"

#include "base/file.h"
#include "scene/camera.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_BITRATE = 8000 };

typedef struct {
    Yaml *yaml;
    const YamlNode *map;
    bool (*check)(const char *link, Error *error);
} Entry;

static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static void keep(const Entry *entry, const char *key, const char *text,
                 char kept[VIDEO_TEXT_SIZE]) {
    if (!text[0] || snprintf(kept, VIDEO_TEXT_SIZE, "%s", text) >= VIDEO_TEXT_SIZE)
        yaml_complain(entry->yaml, field_place(entry->map, key), "'%s' is empty or too long", key);
}

static void keep_path(const Entry *entry, const char *key, const char *name,
                      char kept[VIDEO_TEXT_SIZE]) {
    if (!name)
        return;
    char *path = with_forward_slashes(path_beside(entry->yaml->path, name));
    keep(entry, key, name[0] ? path : "", kept);
    free(path);
}

static void read_end(const Entry *entry, const char *key, bool is_device, VideoEnd *end) {
    const char *text = field_text(entry->yaml, entry->map, key);
    if (!text)
        return;
    Error error;
    if (after(text, is_device ? "udpin:" : "udpout:")) {
        end->kind = VIDEO_UDP;
        keep(entry, key, text, end->text);
        if (!entry->check(text, &error))
            yaml_complain(entry->yaml, field_place(entry->map, key), "%s", error.text);
    } else if (after(text, "gst:")) {
        end->kind = VIDEO_GSTREAMER;
        keep(entry, key, after(text, "gst:"), end->text);
    } else if (is_device && (after(text, "v4l2:") || after(text, "file:"))) {
        end->kind = text[0] == 'v' ? VIDEO_V4L2 : VIDEO_FILE;
        keep_path(entry, key, strchr(text, ':') + 1, end->text);
    } else {
        yaml_complain(entry->yaml, field_place(entry->map, key), "video cannot %s '%s'; use %s",
                      is_device ? "come from" : "go to", text,
                      is_device ? "udpin:HOST:PORT, v4l2:PATH, file:PATH or gst:PIPELINE"
                                : "udpout:HOST:PORT or gst:PIPELINE, or 'record' for a file");
    }
}

static void read_camera(const Entry *entry, const Scene *scene, const char *robot,
                        const VideoSpecs *others, VideoSpec *spec) {
    Error error;
    Place place = field_place(entry->map, "sensor");
    const char *name = field_text(entry->yaml, entry->map, "sensor");
    const Device *device = camera_pick(scene_devices(scene, robot), robot, name, &error);
    if (!device) {
        yaml_complain(entry->yaml, place, "%s", error.text);
        return;
    }
    for (size_t i = 0; i < others->count; i++)
        if (strcmp(others->items[i].camera, device->name) == 0)
            yaml_complain(entry->yaml, place, "'%s' has a tap already; keep one", device->name);
    memcpy(spec->camera, device->name, NAME_SIZE);
    spec->latency = device->latency;
    spec->rate = device->rate;
    spec->width = ((const Camera *)device->settings)->lens.width;
    spec->height = ((const Camera *)device->settings)->lens.height;
}

bool read_video_tap(Yaml *yaml, const YamlNode *map, const Scene *scene, const char *robot,
                    bool (*check)(const char *link, Error *error), VideoSpecs *specs) {
    const YamlNode *protocol = yaml_find(map, "protocol"), *sensor = yaml_find(map, "sensor");
    bool is_video = protocol && strcmp(protocol->text, "video") == 0;
    if (!is_video && !(sensor && sensor->text[0] &&
                       devices_find(scene_devices(scene, robot), &CAMERA_KIND, sensor->text)))
        return false;
    if (!is_video)
        yaml_complain(yaml, field_place(map, "protocol"),
                      "'%s' is a camera; give 'protocol: video'", sensor->text);
    Entry entry = {yaml, map, check};
    VideoSpec spec = {.label_rate = 1, .bitrate = USUAL_BITRATE};
    fields_allow(yaml, map, "a video tap",
                 WORDS("sensor", "protocol", "device", "client", "record", "labels", "label_rate",
                       "deadline", "bitrate", "servo"));
    fields_require(yaml, map, "sensor", "cam");
    read_camera(&entry, scene, robot, specs, &spec);
    if (!yaml_find(map, "record") && !yaml_find(map, "labels"))
        fields_require(yaml, map, "client", "\"udpout:127.0.0.1:5601\"");
    read_end(&entry, "device", true, &spec.device);
    read_end(&entry, "client", false, &spec.client);
    keep_path(&entry, "record", field_text(yaml, map, "record"), spec.record);
    const char *ending = strrchr(spec.record, '.');
    if (spec.record[0] && (!ending || strcmp(ending, ".ts") != 0))
        yaml_complain(yaml, field_place(map, "record"),
                      "video is kept as an MPEG transport stream; end its name with .ts");
    keep_path(&entry, "labels", field_text(yaml, map, "labels"), spec.labels);
    field_number(yaml, map, "label_rate", (Span){1e-3, 1000}, &spec.label_rate);
    field_number(yaml, map, "deadline", (Span){1e-3, 5}, &spec.deadline);
    field_whole(yaml, map, "bitrate", (Span){10, 200000}, &spec.bitrate);
    spec.follows_tilt = field_numbers(yaml, map, "servo", (Span){-180, 180}, 2, 2, spec.tilt_range);
    for (size_t i = 0; i < 2; i++)
        spec.tilt_range[i] *= DEGREE;
    if (specs->count == MOST_VIDEO_TAPS)
        yaml_complain(yaml, map->place, "a rig may have %d video taps; take one out",
                      MOST_VIDEO_TAPS);
    else
        specs->items[specs->count++] = spec;
    return true;
}
