#include "bridge/afar/picture_relay.h"

#include "bridge/afar/call_ids.h"

static const double PERIOD = 0.2; // seconds

void picture_relay_ask(PictureRelay *relay, const Gpool__Audience *audience, Session *near,
                       double now) {
    if (now < relay->due || !near->joined)
        return;
    relay->due = now + PERIOD;
    for (size_t i = 0; i < audience->n_watched && i < MOST_SENSORS; i++) {
        Gpool__Peek peek = GPOOL__PEEK__INIT;
        peek.robot = near->robot.name;
        peek.sensor = audience->watched[i];
        peek.serial = relay->serials[i];
        afar_ask(near, ID_OF_PEEKS + i, GPOOL__REQUEST__BODY_PEEK, &peek, now);
    }
}

void picture_relay_take(PictureRelay *relay, const Gpool__Reply *reply, Session *far, double now) {
    if (reply->id - ID_OF_PEEKS >= MOST_SENSORS || reply->body_case != GPOOL__REPLY__BODY_PICTURES)
        return;
    relay->serials[reply->id - ID_OF_PEEKS] = reply->pictures->serial;
    Gpool__Pictures one = *reply->pictures; // together they would be more than a server relays
    one.n_thumbnails = 1;
    for (size_t i = 0; far->joined && i < reply->pictures->n_thumbnails; i++) {
        one.thumbnails = &reply->pictures->thumbnails[i];
        afar_ask(far, ID_UNHEEDED, GPOOL__REQUEST__BODY_SHOW, &one, now);
    }
}
