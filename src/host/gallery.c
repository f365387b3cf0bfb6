#include "host/gallery.h"

#include "base/memory.h"
#include "host/vehicle_pictures.h"
#include "scene/any_robot.h"
#include "scene/camera.h"
#include "scene/read_sonar.h"

#include <string.h>

enum { MOST_WATCHED = 32, WATERFALL_ROWS = 200, STAGES = GPOOL__THUMBNAIL__STAGE__FUSED + 1 };

// Seconds.
static const double INTEREST = 2, LEAST_GAP = 0.1;

typedef struct {
    char robot[NAME_SIZE];
    const Device *device; // the scene's
    double asked, promised, time;
    double driven; // when its robot's driver last used it
    uint64_t serial;
    Picture pictures[STAGES];
} Exhibit;

struct Gallery {
    uint64_t serial;
    Exhibit exhibits[MOST_WATCHED];
};

static void take_down(Exhibit *exhibit) {
    for (size_t i = 0; i < STAGES; i++)
        free(exhibit->pictures[i].pixels);
    *exhibit = (Exhibit){0};
}

void gallery_free(struct Gallery *gallery) {
    for (size_t i = 0; gallery && i < MOST_WATCHED; i++)
        take_down(&gallery->exhibits[i]);
    free(gallery);
}

static const Device *device_named(const Devices *devices, const char *name) {
    for (size_t i = 0; i < devices->count; i++)
        if (strcmp(devices->items[i].name, name) == 0 &&
            (devices->items[i].kind == &CAMERA_KIND || devices->items[i].kind == &SONAR_DEVICE))
            return &devices->items[i];
    return NULL;
}

// Also takes down what nobody watches any more. A NULL device of the robot "" finds a free place.
static Exhibit *exhibit_of(const Call *call, const char *robot, const Device *device) {
    for (size_t i = 0; call->host->gallery && i < MOST_WATCHED; i++) {
        Exhibit *exhibit = &call->host->gallery->exhibits[i];
        if (exhibit->device && call->now > exhibit->asked + INTEREST)
            take_down(exhibit);
        if (exhibit->device == device && strcmp(exhibit->robot, robot) == 0)
            return exhibit;
    }
    return NULL;
}

static Exhibit *callers_exhibit(const Call *call, const char *sensor) {
    const Ghost *ghost = call->agent ? call->agent->ghost : NULL;
    const Device *device = ghost ? device_named(ghost->devices, sensor) : NULL;
    return device ? exhibit_of(call, ghost->spec.name, device) : NULL;
}

bool gallery_is_watched(const Call *call, const char *sensor) {
    return callers_exhibit(call, sensor);
}

static bool promise(Exhibit *exhibit, double now) {
    if (now < exhibit->promised + LEAST_GAP)
        return false;
    exhibit->promised = now;
    return true;
}

bool gallery_wants(const Call *call, const char *sensor) {
    Exhibit *exhibit = callers_exhibit(call, sensor);
    if (exhibit)
        exhibit->driven = call->now;
    return exhibit && promise(exhibit, call->now);
}

// `exhibit` may be NULL.
static void hang(struct Gallery *gallery, Exhibit *exhibit, double time,
                 Gpool__Thumbnail__Stage stage, Picture picture) {
    if (!exhibit) {
        free(picture.pixels);
        return;
    }
    free(exhibit->pictures[stage].pixels);
    exhibit->pictures[stage] = picture;
    exhibit->time = time;
    exhibit->serial = ++gallery->serial;
}

void gallery_hang(const Call *call, const char *sensor, double time, Gpool__Thumbnail__Stage stage,
                  Picture picture) {
    hang(call->host->gallery, callers_exhibit(call, sensor), time, stage, picture);
}

static Picture scrolled(const Exhibit *exhibit, Gpool__Thumbnail__Stage stage, Picture row) {
    const Picture *last = exhibit ? &exhibit->pictures[stage] : NULL;
    size_t size = row.width * pixel_size(row.kind);
    Picture next = {row.width, WATERFALL_ROWS, row.kind, memory_new(WATERFALL_ROWS, size)};
    memcpy(next.pixels, row.pixels, size);
    if (last && last->width == next.width && last->height == next.height && last->kind == next.kind)
        memcpy(next.pixels + size, last->pixels, (WATERFALL_ROWS - 1) * size);
    free(row.pixels);
    return next;
}

void gallery_scroll(const Call *call, const char *sensor, double time,
                    Gpool__Thumbnail__Stage stage, Picture row) {
    gallery_hang(call, sensor, time, stage, scrolled(callers_exhibit(call, sensor), stage, row));
}

static void send_pictures(const Call *call, const Exhibit *exhibit, uint64_t known) {
    Gpool__Thumbnail thumbnails[STAGES], *list[STAGES];
    Gpool__Pictures pictures = GPOOL__PICTURES__INIT;
    pictures.sensor = (char *)exhibit->device->name;
    pictures.time = exhibit->time;
    pictures.serial = exhibit->serial;
    pictures.thumbnails = list;
    for (size_t i = 0; i < STAGES && known != exhibit->serial; i++) {
        const Picture *picture = &exhibit->pictures[i];
        if (!picture->pixels)
            continue;
        Gpool__Thumbnail *thumbnail = list[pictures.n_thumbnails++] = &thumbnails[i];
        gpool__thumbnail__init(thumbnail);
        thumbnail->stage = (Gpool__Thumbnail__Stage)i;
        thumbnail->width = (uint32_t)picture->width;
        thumbnail->height = (uint32_t)picture->height;
        thumbnail->channels = (uint32_t)pixel_size(picture->kind);
        thumbnail->pixels = (ProtobufCBinaryData){
            picture->width * picture->height * thumbnail->channels, picture->pixels};
    }
    Gpool__Reply reply = GPOOL__REPLY__INIT;
    reply.body_case = GPOOL__REPLY__BODY_PICTURES;
    reply.pictures = &pictures;
    call_answer(call, &reply);
}

static void show_vehicles(const Call *call, const VehiclePicture *made) {
    const Gpool__Thumbnail__Stage stage = GPOOL__THUMBNAIL__STAGE__GHOST;
    Exhibit *exhibit = exhibit_of(call, made->robot, made->device);
    hang(call->host->gallery, exhibit, made->time, stage,
         made->is_row ? scrolled(exhibit, stage, made->picture) : made->picture);
    send_pictures(call, exhibit ? exhibit : &(Exhibit){.device = made->device}, 0);
}

// Nobody need be driving a virtual vehicle, so its pictures are made for whoever asks.
static bool needs_making(const Call *call, Exhibit *exhibit, WorldRobot *robot) {
    return world_robot_named(call->host->world, exhibit->robot, robot) && !robot->ghost &&
           call->agent && call->agent->errands == 0 && call->now > exhibit->driven + INTEREST &&
           promise(exhibit, call->now);
}

void answer_peek(const Call *call, const Gpool__Peek *peek) {
    Error error;
    AnyRobot robot;
    bool found = scene_pick_any_robot(call->host->world->scene, peek->robot, &robot, &error);
    const Device *device = found ? device_named(robot.devices, peek->sensor) : NULL;
    if (found && !device)
        error_set(&error, ERROR_INPUT, "'%s' has no camera or imaging sonar '%s'", robot.name,
                  peek->sensor);
    if (!device) {
        call_refuse(call, CAUSE(BAD_INPUT), error.text);
        return;
    }
    if (!call->host->gallery)
        call->host->gallery = memory_new(1, sizeof(struct Gallery));
    Exhibit *exhibit = exhibit_of(call, robot.name, device);
    if (!exhibit && (exhibit = exhibit_of(call, "", NULL))) {
        *exhibit = (Exhibit){.device = device, .promised = -INFINITY, .driven = -INFINITY};
        name_copy(exhibit->robot, robot.name);
    }
    if (!exhibit) {
        error_set(&error, ERROR_LINK,
                  "too many sensors are being watched (the most is %d); close a picture",
                  MOST_WATCHED);
        call_refuse(call, CAUSE(QUOTA), error.text);
        return;
    }
    exhibit->asked = call->now;
    WorldRobot vehicle;
    if (needs_making(call, exhibit, &vehicle))
        vehicle_picture_begin(call, &vehicle, device, show_vehicles);
    else
        send_pictures(call, exhibit, peek->serial);
}

static bool is_whole(const Gpool__Thumbnail *shown) {
    return (unsigned)shown->stage < STAGES && (shown->channels == 1 || shown->channels == 3) &&
           shown->width <= LONGEST_PICTURE_SIDE && shown->height <= LONGEST_PICTURE_SIDE &&
           shown->pixels.len > 0 &&
           shown->pixels.len == (size_t)shown->width * shown->height * shown->channels;
}

void answer_show(const Call *call, const Gpool__Pictures *pictures) {
    for (size_t i = 0; i < pictures->n_thumbnails; i++) {
        const Gpool__Thumbnail *shown = pictures->thumbnails[i];
        if (!is_whole(shown)) {
            call_refuse(call, CAUSE(MALFORMED), "a picture's size does not match its pixels");
            return;
        }
        gallery_hang(call, pictures->sensor, pictures->time, shown->stage,
                     (Picture){shown->width, shown->height,
                               shown->channels == 1 ? PIXEL_GREY : PIXEL_RGB,
                               memory_copy(shown->pixels.data, shown->pixels.len)});
    }
    PlainReply room;
    call_answer(call, reply_done(&room, ""));
}
