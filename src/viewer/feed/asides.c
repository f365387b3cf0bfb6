#include "viewer/feed/asides.h"

#include "base/random.h"

#include <string.h>

// Far above those of a connection's calls. A peek's also tells whose pictures it asked for.
static const uint64_t DRIVE_ID = FIRST_CALL_ID + (UINT64_C(1) << 60), FIRST_PEEK_ID = DRIVE_ID + 1;

// Seconds after which a vehicle stops if the viewer has gone silent.
static const double DRIVE_TIMEOUT = 2;

static uint64_t peek_id(const Showcase *showcase) {
    return FIRST_PEEK_ID + (random_mix_text(0, showcase->robot) >> 8);
}

void asides_peek(Session *session, const Showcase *showcase, double clock) {
    if (!showcase->sensor[0])
        return;
    Gpool__Peek peek = GPOOL__PEEK__INIT;
    peek.robot = (char *)showcase->robot;
    peek.sensor = (char *)showcase->sensor;
    peek.serial = showcase->serial;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = peek_id(showcase);
    request.body_case = GPOOL__REQUEST__BODY_PEEK;
    request.peek = &peek;
    session_send(session, &request, clock);
}

void asides_drive(Session *session, Gpool__VehicleOrder *order, double clock) {
    Gpool__Drive drive = GPOOL__DRIVE__INIT;
    drive.n_orders = 1;
    drive.orders = &order;
    drive.timeout = DRIVE_TIMEOUT;
    drive.token = session->token;
    Gpool__Request request = GPOOL__REQUEST__INIT;
    request.id = DRIVE_ID;
    request.body_case = GPOOL__REQUEST__BODY_DRIVE;
    request.drive = &drive;
    session->controls = true;
    session_send(session, &request, clock);
}

static void take_pictures(Feed *feed, const Gpool__Pictures *pictures) {
    Showcase *showcase = &feed->showcase;
    if (strcmp(pictures->sensor, showcase->sensor) != 0)
        return;
    showcase->serial = pictures->serial;
    for (size_t i = 0; i < pictures->n_thumbnails; i++) {
        const Gpool__Thumbnail *given = pictures->thumbnails[i];
        Picture picture = {given->width, given->height,
                           given->channels == 1 ? PIXEL_GREY : PIXEL_RGB, given->pixels.data};
        if ((unsigned)given->stage < PICTURE_STAGES && given->pixels.len > 0 &&
            given->width <= LONGEST_PICTURE_SIDE && given->height <= LONGEST_PICTURE_SIDE &&
            given->pixels.len == picture.width * picture.height * pixel_size(picture.kind))
            showcase_hang(showcase, given->stage, &picture, feed->now);
    }
}

void asides_take_reply(void *context, const Gpool__Reply *reply) {
    Feed *feed = context;
    if (reply->id == DRIVE_ID && reply->body_case == GPOOL__REPLY__BODY_REFUSAL)
        SHOWN_TEXT(feed->drive_refusal, reply->refusal->text);
    if (reply->id == peek_id(&feed->showcase) && reply->body_case == GPOOL__REPLY__BODY_PICTURES)
        take_pictures(feed, reply->pictures);
}
