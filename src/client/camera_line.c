#include "client/camera_line.h"

#include "net/route.h"
#include "net/vision_messages.h"

#include <stdlib.h>

// After this long, a request is taken to have been lost with its world.
static const double PATIENCE = 1;
// After so many late renders in a row, waiting for the next would only make the video stutter.
enum { HOPELESS = 3 };

static void settle(CameraLine *line, StaleCause stale) {
    line->waiting = false;
    line->result.stale = stale;
    if (stale != STALE_NOT)
        frame_leave_real(&line->frame);
    if (stale != STALE_NOT && line->exposure.no_real_camera) // never the last picture again
        video_frame_blacken(&line->frame);
}

static bool ask(CameraLine *line, uint64_t id, double now) {
    const Exposure *exposure = &line->exposure;
    Shot *shot = &line->shot;
    *shot = frame_shot(&line->frame, exposure->placement.fusion, exposure->wants_things);
    shot->pose = exposure->placement.pose;
    shot->pan = exposure->pan;
    shot->tilt = exposure->tilt;
    shot->rescale = exposure->rescale;
    shot->takes_packed = true;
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
    line->overdue = false;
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
    bool still_rendering = line->asked && now < line->asked_at + line->deadline + PATIENCE;
    if (!depth_memory_note(&line->memory, &line->frame, exposure->time))
        settle(line, STALE_OVERFLOW);
    else if (exposure->placement.stale)
        settle(line, exposure->placement.stale);
    else if (!still_rendering && !ask(line, id, now))
        settle(line, STALE_NO_WORLD);
    if (line->waiting && (still_rendering || line->late_renders >= HOPELESS))
        settle(line, STALE_LATE);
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

// Its arrays are then the line's.
static bool unpack_pixels(CameraLine *line, GhostPicture *ghost) {
    size_t count = ghost->tile_count * TILE_PIXELS;
    if (ghost->packed_colours.size == 0)
        return true;
    if (count > line->unpacked_count) {
        free(line->unpacked);
        line->unpacked =
            malloc(count * (sizeof *ghost->colours + sizeof *ghost->depths + sizeof *ghost->marks));
        line->unpacked_count = line->unpacked ? count : 0;
    }
    if (!line->unpacked)
        return false;
    float *depths = line->unpacked;
    ghost->colours = (void *)(depths + count);
    ghost->depths = ghost->packed_depths.size ? depths : NULL;
    ghost->marks = ghost->packed_marks.size ? (void *)(ghost->colours + count) : NULL;
    return packing_unpack(ghost->packed_colours, count, sizeof *ghost->colours, ghost->colours) &&
           (!ghost->depths ||
            packing_unpack(ghost->packed_depths, count, sizeof *depths, depths)) &&
           (!ghost->marks ||
            packing_unpack(ghost->packed_marks, count, sizeof *ghost->marks, ghost->marks));
}

void camera_line_take_reply(CameraLine *line, const Gpool__Reply *reply) {
    if (reply->id != line->asked)
        return;
    line->asked = 0;
    line->late_renders = line->overdue ? line->late_renders + 1 : 0;
    if (!line->waiting)
        return;
    GhostPicture ghost;
    if (reply->body_case == GPOOL__REPLY__BODY_SEEN &&
        read_seen_message(reply->seen, line->result.things, &ghost) &&
        unpack_pixels(line, &ghost) && ghost_picture_answers(&ghost, &line->shot)) {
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
    line->overdue = now >= line->asked_at + line->deadline;
    if (line->waiting && line->overdue)
        settle(line, STALE_LATE);
    return line->asked && !line->overdue ? line->asked_at + line->deadline : INFINITY;
}

void camera_line_clear(CameraLine *line) {
    depth_memory_clear(&line->memory);
    free(line->unpacked);
}
