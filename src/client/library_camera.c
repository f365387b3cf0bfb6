// Fusing a camera's frames.
#include "base/clock.h"
#include "client/camera_line.h"
#include "client/library.h"

#include <stdlib.h>
#include <string.h>

_Static_assert((int)GPOOL_PIXEL_GREY == (int)LAYOUT_GREY &&
                   (int)GPOOL_PIXEL_BGRA == (int)LAYOUT_BGRA &&
                   (int)GPOOL_PIXEL_BGR == (int)LAYOUT_BGR && GPOOL_SOURCE_VIRTUAL == 1,
               "the public numbers are ours");

struct gpool_camera {
    LibraryPart part;
    gpool_client *client;
    gpool_camera_info info;
    double latency;
    bool uncollected;
    gpool_frame_result result;
    gpool_seen_thing thing;
    CameraLine line;
};

static void take_reply(LibraryPart *part, const Gpool__Reply *reply) {
    camera_line_take_reply(&((gpool_camera *)part)->line, reply);
}

static double expire(LibraryPart *part, double now) {
    return camera_line_advance(&((gpool_camera *)part)->line, now);
}

static void free_camera(LibraryPart *part) {
    camera_line_clear(&((gpool_camera *)part)->line);
    free(part);
}

// `vehicle` is "" for the robot that was joined.
static gpool_status open_camera(gpool_client *client, const char *vehicle, const char *name,
                                double deadline, double timeout, gpool_camera **camera) {
    if (!(deadline > 0 && deadline < INFINITY))
        return library_misuse(client, "give a deadline above zero");
    Gpool__ListCameras asked = GPOOL__LIST_CAMERAS__INIT;
    asked.robot = (char *)vehicle;
    gpool_status status = library_call(client, ASK(NULL, LIST_CAMERAS, &asked, CAMERAS), timeout);
    if (status != GPOOL_OK)
        return status;
    const Gpool__Cameras *listed = client->connection.answer->cameras;
    size_t index = 0;
    while (name && index < listed->n_cameras && strcmp(listed->cameras[index]->name, name) != 0)
        index++;
    if (index == listed->n_cameras)
        return library_misuse(client, "the robot has no camera%s%s", name ? " named " : "",
                              name ? name : "");
    gpool_camera *self = calloc(1, sizeof *self);
    if (!self)
        return library_misuse(client, "out of memory");
    const Gpool__Camera *found = listed->cameras[index];
    self->part = (LibraryPart){take_reply, expire, free_camera, client->parts};
    self->client = client;
    self->info = (gpool_camera_info){self->line.camera, found->width, found->height,  found->fx,
                                     found->fy,         found->cx,    .cy = found->cy};
    self->latency = found->latency;
    self->line.session = &client->connection.session;
    self->line.deadline = deadline;
    name_copy(self->line.camera, found->name);
    name_copy(self->line.robot, vehicle);
    client->parts = &self->part;
    *camera = self;
    return GPOOL_OK;
}

gpool_status gpool_camera_open(gpool_client *client, const char *name, double deadline,
                               double timeout, gpool_camera **camera) {
    *camera = NULL;
    return client->synthesizer ? open_camera(client, "", name, deadline, timeout, camera)
                               : library_misuse(client, "join first");
}

gpool_status gpool_camera_open_vehicle(gpool_client *client, const char *vehicle, const char *name,
                                       double deadline, double timeout, gpool_camera **camera) {
    *camera = NULL;
    return vehicle && vehicle[0] ? open_camera(client, vehicle, name, deadline, timeout, camera)
                                 : library_misuse(client, "name a vehicle");
}

const gpool_camera_info *gpool_camera_describe(const gpool_camera *camera) {
    return &camera->info;
}

static VideoFrame frame_from_public(const gpool_frame *frame) {
    PixelLayout layout = (PixelLayout)frame->format;
    return (VideoFrame){frame->width,
                        frame->height,
                        frame->stride ? frame->stride : frame->width * layout_size(layout),
                        layout,
                        frame->pixels,
                        frame->depth_millimetres,
                        frame->depth_metres,
                        frame->has_real_depth && !frame->no_real_camera,
                        frame->sources,
                        .ids = frame->ids};
}

static Exposure expose(const gpool_camera *camera, const gpool_frame *frame, double now) {
    const Session *session = &camera->client->connection.session;
    Exposure exposure = {.time = frame->time,
                         .has_pool = session->robot.pool.shape != POOL_NONE,
                         .latency = camera->latency,
                         .pan = frame->is_aimed ? frame->pan : NAN,
                         .tilt = frame->is_aimed ? frame->tilt : NAN,
                         .rescale = frame->rescale,
                         .wants_things = frame->wants_things,
                         .where_it_is = camera->line.robot[0],
                         .no_real_camera = frame->no_real_camera};
    if (!exposure.where_it_is)
        exposure.placement = session->joined ? synthesizer_place(camera->client->synthesizer,
                                                                 frame->time - camera->latency, now)
                                             : (Placement){.stale = STALE_NO_WORLD};
    if (frame->no_real_camera)
        exposure.placement.fusion = FUSION_VIRTUAL;
    return exposure;
}

gpool_status gpool_camera_submit(gpool_camera *camera, const gpool_frame *frame) {
    gpool_client *client = camera->client;
    gpool_frame given = GPOOL_FRAME_DEFAULTS;
    if (!library_take_struct(client, &given, frame, "GPOOL_FRAME_DEFAULTS"))
        return GPOOL_BAD_INPUT;
    if (camera->uncollected)
        return library_misuse(client, "collect the last frame with gpool_camera_next_result");
    if (!isfinite(given.time) || (given.is_aimed && !isfinite(given.pan + given.tilt)))
        return library_misuse(client, "the frame's time, pan or tilt is not a number");
    given.no_real_camera |= camera->line.robot[0] != '\0';
    VideoFrame own = frame_from_public(&given);
    if (!video_frame_check(&own, &client->error))
        return GPOOL_BAD_INPUT;
    gpool_process(client); // a late reply may be here, which frees the line
    double now = clock_now();
    Exposure exposure = expose(camera, &given, now);
    camera_line_submit(&camera->line, &own, &exposure, library_request_id(client), now);
    camera->uncollected = true;
    return GPOOL_OK;
}

const gpool_frame_result *gpool_camera_next_result(gpool_camera *camera) {
    if (!camera->uncollected || camera->line.waiting)
        return NULL;
    camera->uncollected = false;
    const FrameResult *own = &camera->line.result;
    gpool_status status = own->refusal.kind == ERROR_INPUT ? GPOOL_BAD_INPUT
                          : own->refusal.kind              ? GPOOL_REFUSED
                                                           : GPOOL_OK;
    if (status != GPOOL_OK)
        camera->client->error = own->refusal;
    camera->info.frames++;
    camera->info.stale += own->stale != STALE_NOT;
    camera->result = (gpool_frame_result){camera->line.exposure.time,
                                          own->stale ? STALE_CAUSE_NAMES[own->stale] : NULL,
                                          status,
                                          own->revision,
                                          own->virtual_pixels,
                                          own->thing_count};
    return &camera->result;
}

static bool is_settled(const void *camera) {
    return !((const gpool_camera *)camera)->line.waiting;
}

const gpool_frame_result *gpool_camera_fuse(gpool_camera *camera, const gpool_frame *frame) {
    if (gpool_camera_submit(camera, frame) != GPOOL_OK)
        return NULL;
    library_process_until(camera->client, is_settled, camera, INFINITY);
    const gpool_frame_result *result = gpool_camera_next_result(camera);
    return result->status == GPOOL_BAD_INPUT ? NULL : result;
}

const gpool_seen_thing *gpool_camera_thing(gpool_camera *camera, size_t index) {
    const FrameResult *own = &camera->line.result;
    if (index >= own->thing_count)
        return NULL;
    Box box = own->boxes[index];
    camera->thing = (gpool_seen_thing){
        own->things[index].name,  own->things[index].id,   box.pixels, box.left, box.top,
        box.right - box.left + 1, box.bottom - box.top + 1};
    return &camera->thing;
}
