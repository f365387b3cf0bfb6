#include "bridge/fittings.h"

#include "base/memory.h"

#include <assert.h>

extern const Fitting VIDEO_TAPS, SEA_TAPS, MODEM_EXCHANGE, POOLSIDE_PAGE;

static const Fitting *const KINDS[] = {&VIDEO_TAPS, &SEA_TAPS, &MODEM_EXCHANGE, &POOLSIDE_PAGE};
_Static_assert(COUNT_OF(KINDS) <= MOST_FITTINGS, "raise MOST_FITTINGS");

bool fittings_open(Fittings *fittings, const Berth *berth, Error *error) {
    bool opened = true;
    for (size_t i = 0; opened && i < COUNT_OF(KINDS); i++) {
        void *self = NULL;
        opened = KINDS[i]->open(&self, berth, error);
        if (self)
            fittings->fitted[fittings->count++] = (Fitted){.kind = KINDS[i], .self = self};
    }
    return opened;
}

bool fittings_start(Fittings *fittings, double now, Error *error) {
    for (Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++)
        if (each->kind->start && !each->kind->start(each->self, now, error))
            return false;
    return true;
}

void fittings_close(Fittings *fittings) {
    while (fittings->count > 0) {
        const Fitted *last = &fittings->fitted[--fittings->count];
        last->kind->close(last->self);
    }
}

double fittings_tick(Fittings *fittings, double now) {
    double due = INFINITY;
    for (Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++)
        if (each->kind->tick)
            due = lesser(due, each->kind->tick(each->self, now));
    return due;
}

size_t fittings_prepare(Fittings *fittings, struct pollfd polls[MOST_FITTING_POLLS]) {
    size_t count = 0;
    for (Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++) {
        each->first_poll = count;
        if (each->kind->prepare)
            count += each->kind->prepare(each->self, polls + count);
    }
    assert(count <= MOST_FITTING_POLLS);
    return count;
}

void fittings_service(Fittings *fittings, const struct pollfd *polls, double now) {
    for (Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++)
        if (each->kind->service)
            each->kind->service(each->self, polls + each->first_poll, now);
}

void fittings_take(Fittings *fittings, const Result *result, double now) {
    for (Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++)
        if (each->kind->take)
            each->kind->take(each->self, result, now);
}

bool fittings_are_ready(const Fittings *fittings) {
    for (const Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++)
        if (each->kind->is_ready && !each->kind->is_ready(each->self))
            return false;
    return true;
}

void fittings_add_status(Fittings *fittings, double now, char text[STATUS_TEXT_SIZE]) {
    for (Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++)
        if (each->kind->add_status)
            each->kind->add_status(each->self, now, text);
}

uint64_t fittings_count_drops(const Fittings *fittings) {
    uint64_t dropped = 0;
    for (const Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++)
        if (each->kind->count_drops)
            dropped += each->kind->count_drops(each->self);
    return dropped;
}

void fittings_tell_totals(const Fittings *fittings) {
    for (const Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++)
        if (each->kind->tell_totals)
            each->kind->tell_totals(each->self);
}

bool fittings_report(const Fittings *fittings, double now, FILE *output) {
    bool good = true;
    for (const Fitted *each = fittings->fitted; each < fittings->fitted + fittings->count; each++)
        if (each->kind->report)
            good &= each->kind->report(each->self, now, output);
    return good;
}
