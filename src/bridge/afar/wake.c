#include "bridge/afar/wake.h"

#include "bridge/afar/call_ids.h"

#include <string.h>

enum { LARGEST_BATCH = 32 };
static const double PERIOD = 0.02; // seconds

static void thin(Wake *wake) {
    wake->broken |= wake->samples[wake->first++ % WAKE_LENGTH].jumped;
    wake->thinned++;
    if (wake->answered < wake->first)
        wake->answered = wake->first;
}

void wake_add(Wake *wake, uint64_t id, const SenseRequest *request) {
    if (wake->end - wake->first == WAKE_LENGTH)
        thin(wake);
    size_t slot = wake->end++ % WAKE_LENGTH;
    wake->ids[slot] = id;
    wake->placed[slot] = false;
    memcpy(&wake->samples[slot], request,
           offsetof(SenseRequest, beams) + request->beam_count * sizeof(SenseBeam));
}

void wake_settle(Wake *wake, uint64_t id, const SenseReply *reply) {
    uint64_t found = wake->answered;
    while (found < wake->end && wake->ids[found % WAKE_LENGTH] != id)
        found++;
    if (found == wake->end)
        return;
    wake->answered = found + 1;
    wake->placed[found % WAKE_LENGTH] = !reply->localized || !reply->where.lost;
    if (!reply->localized)
        return;
    SenseRequest *sample = &wake->samples[found % WAKE_LENGTH];
    Quat turn = quat_multiply(reply->where.pose.attitude, quat_inverse(sample->pose.attitude));
    sample->velocity = quat_rotate(turn, sample->velocity);
    sample->pose = reply->where.pose;
    sample->jumped |= reply->where.jumped;
    for (size_t i = 0; i < sample->beam_count; i++) {
        sample->beams[i].pose = reply->cast[i];
        sample->beams[i].heard.count = 0;
    }
}

double wake_advance(Wake *wake, Session *far, double now) {
    if (wake->first == wake->answered)
        return INFINITY;
    if (wake->due == 0) // not at once, as the robot has yet to read its reply
        wake->due = now + PERIOD;
    if (now < wake->due)
        return wake->due;
    while (far && wake->answered - wake->first > LARGEST_BATCH)
        thin(wake);
    for (; wake->first < wake->answered; wake->first++) {
        SenseRequest *sample = &wake->samples[wake->first % WAKE_LENGTH];
        bool placed = wake->placed[wake->first % WAKE_LENGTH];
        SenseDraft draft;
        sample->jumped |= wake->broken;
        wake->broken = !placed || !far ||
                       !afar_ask(far, ID_UNHEEDED, GPOOL__REQUEST__BODY_SENSE,
                                 draft_sense(&draft, sample), now);
        wake->unheard += placed && wake->broken;
    }
    wake->due = 0;
    return INFINITY;
}
