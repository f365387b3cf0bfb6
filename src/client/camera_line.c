#include "client/camera_line.h"

#include "net/route.h"
#include "net/vision_messages.h"

// After this long, a request is taken to have been lost with its world.
static const double PATIENCE = 1;

static void settle(CameraLine *line, StaleCause stale) {
    line->waiting = false;
    line->result.stale = stale;
    if (stale != STALE_NOT)
        frame_leave_real(&line->frame);
}

static bool ask(CameraLine *line, uint64_t id, double now) {
    const Exposure *exposure = &line->exposure;
    Shot *shot = &line->shot;
    *shot = frame_shot(&line->frame, exposure->placement.fusion, exposure->wants_things);
    shot->pose = exposure->placement.pose;
    shot->pan = exposure->pan;
    shot->tilt = exposure->tilt;
    shot->rescale = exposure->rescale;
    LookDraft draft;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = id;
    request.body_case = GPOOL__REQUEST__BODY_LOOK;
    request.look = draft_look(&draft, shot);
    request.look->pose = exposure->where_it_is ? NULL : request.look->pose;
    request.look->robot = line->robot;
    request.look->camera = line->camera;
    line->asked = session_send(line->session, &request, now) ? id : 0;
    line->asked_at = now;
    return line->asked;
}

void camera_line_submit(CameraLine *line, const VideoFrame *frame, const Exposure *exposure,
                        uint64_t id, double now) {
    FrameResult *result = &line->result;
    result->refusal.kind = ERROR_NONE;
    result->revision = result->virtual_pixels = result->thing_count = 0;
    line->frame = *frame;
    line->exposure = *exposure;
    line->waiting = true;
    if (frame->has_depth && !depth_memory_note(&line->memory, frame, exposure->time))
        settle(line, STALE_OVERFLOW);
    else if (exposure->placement.stale)
        settle(line, exposure->placement.stale);
    else if (line->asked && now < line->asked_at + line->deadline + PATIENCE)
        settle(line, STALE_LATE);
    else if (!ask(line, id, now))
        settle(line, STALE_NO_WORLD);
}

static void keep_what_shows(FrameResult *result, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (result->boxes[i].pixels > 0) {
            result->boxes[result->thing_count] = result->boxes[i];
            result->things[result->thing_count++] = result->things[i];
        }
}

static void fuse(CameraLine *line, const GhostPicture *ghost, bool watched) {
    const Exposure *exposure = &line->exposure;
    const Placement *placement = &exposure->placement;
    FrameRules rules = {
        placement->fusion, exposure->has_pool,
        guard_widened(placement->guard, placement->speed, exposure->latency + line->deadline),
        placement->to_walls.position, &line->memory};
    if (watched)
        thumbnail_of_frame(&line->frame, &line->thumbnails[GPOOL__THUMBNAIL__STAGE__REAL]);
    line->result.virtual_pixels = frame_fuse(&line->frame, ghost, &rules, line->result.boxes);
    keep_what_shows(&line->result, ghost->thing_count);
    if (watched) {
        thumbnail_of_ghost(ghost, &line->thumbnails[GPOOL__THUMBNAIL__STAGE__GHOST]);
        thumbnail_of_frame(&line->frame, &line->thumbnails[GPOOL__THUMBNAIL__STAGE__FUSED]);
    }
    line->has_thumbnails = watched;
}

void camera_line_take_reply(CameraLine *line, const Gpool__Reply *reply) {
    if (reply->id != line->asked)
        return;
    line->asked = 0;
    if (!line->waiting)
        return;
    GhostPicture ghost;
    if (reply->body_case == GPOOL__REPLY__BODY_SEEN &&
        read_seen_message(reply->seen, line->result.things, &ghost) &&
        ghost_picture_answers(&ghost, &line->shot)) {
        fuse(line, &ghost, reply->seen->watched);
        line->result.revision = reply->revision;
        settle(line, STALE_NOT);
        return;
    }
    if (reply->body_case == GPOOL__REPLY__BODY_REFUSAL &&
        reply->refusal->cause != CAUSE(NOT_JOINED))
        refusal_to_error(reply->refusal, &line->result.refusal);
    settle(line, STALE_NO_WORLD);
}

// One to a request, since together they are too large.
static void show_thumbnails(CameraLine *line, double now) {
    for (int stage = 0; stage <= GPOOL__THUMBNAIL__STAGE__FUSED; stage++) {
        Thumbnail *small = &line->thumbnails[stage];
        Gpool__Thumbnail thumbnail = GPOOL__THUMBNAIL__INIT, *list = &thumbnail;
        thumbnail.stage = (Gpool__Thumbnail__Stage)stage;
        thumbnail.width = (uint32_t)small->width;
        thumbnail.height = (uint32_t)small->height;
        thumbnail.channels = 3;
        thumbnail.pixels =
            (ProtobufCBinaryData){3 * small->width * small->height, small->pixels[0]};
        Gpool__Pictures pictures = GPOOL__PICTURES__INIT;
        pictures.sensor = line->camera;
        pictures.time = line->exposure.time;
        pictures.n_thumbnails = 1;
        pictures.thumbnails = &list;
        Gpool__Request request = GPOOL__REQUEST__INIT;
        request.id = FIRST_CALL_ID; // which nobody waits for
        request.body_case = GPOOL__REQUEST__BODY_SHOW;
        request.show = &pictures;
        session_send(line->session, &request, now);
    }
}

double camera_line_advance(CameraLine *line, double now) {
    if (line->has_thumbnails) {
        line->has_thumbnails = false;
        show_thumbnails(line, now);
        return now; // a send can swallow the sign that a reply has come
    }
    if (line->waiting && now >= line->asked_at + line->deadline)
        settle(line, STALE_LATE);
    return line->waiting ? line->asked_at + line->deadline : INFINITY;
}

void camera_line_clear(CameraLine *line) {
    depth_memory_clear(&line->memory);
}
