// The rig's taps for CTDs and magnetometers: their links, and their figures for the person.
#include "base/clock.h"
#include "base/memory.h"
#include "bridge/fitting.h"
#include "bridge/taps/sea.h"

#include <string.h>

typedef struct {
    const Berth *berth;
    // At the last status line.
    double told_at;
    uint64_t told_readings[MOST_SEA_SENSORS], told_stale[MOST_SEA_SENSORS];
    size_t count;
    SeaTap items[];
} SeaTaps;

static bool open_tap(SeaTap *tap, Switchboard *board, Error *error) {
    const ColumnsSpec *spec = tap->spec;
    Line *device = NULL, *client = NULL;
    if (!switchboard_open_end(board, spec->device, spec->sensor, "device", 0, &device, error) ||
        !switchboard_open_end(board, spec->client, spec->sensor, "client", 0, &client, error))
        return false;
    tap->client = line_wire(client);
    line_listen(client, sea_tap_client_listener(tap));
    if (device) {
        tap->device = line_wire(device);
        line_listen(device, sea_tap_device_listener(tap));
    }
    return true;
}

static bool open_taps(void **self, const Berth *berth, Error *error) {
    const ColumnsSpecs *specs = &berth->setup->rig->columns;
    if (specs->count == 0)
        return true;
    SeaTaps *taps = *self = memory_new(1, sizeof *taps + specs->count * sizeof(SeaTap));
    taps->berth = berth;
    for (; taps->count < specs->count; taps->count++) {
        SeaTap *tap = &taps->items[taps->count];
        tap->spec = &specs->items[taps->count];
        tap->synthesizer = berth->rigging->setup.synthesizer;
        if (!open_tap(tap, &berth->rigging->board, error))
            return false;
    }
    return true;
}

static bool start(void *self, double now, Error *error) {
    (void)error;
    SeaTaps *taps = self;
    taps->told_at = now;
    for (SeaTap *tap = taps->items; tap < taps->items + taps->count; tap++) {
        tap->anomalies = world_line_anomalies(taps->berth->world);
        tap->recorder = taps->berth->recorder;
    }
    return true;
}

static void close_taps(void *self) {
    SeaTaps *taps = self;
    for (SeaTap *tap = taps->items; tap < taps->items + taps->count; tap++)
        sea_tap_flush(tap, clock_now());
    free(taps);
}

static double tick(void *self, double now) {
    SeaTaps *taps = self;
    double due = INFINITY;
    for (SeaTap *tap = taps->items; tap < taps->items + taps->count; tap++)
        due = lesser(due, sea_tap_tick(tap, now));
    return due;
}

static void add_status(void *self, double now, char text[STATUS_TEXT_SIZE]) {
    SeaTaps *taps = self;
    for (size_t i = 0; i < taps->count; i++) {
        const SeaTap *tap = &taps->items[i];
        size_t length = strlen(text);
        double readings = (double)(tap->readings - taps->told_readings[i]);
        snprintf(text + length, STATUS_TEXT_SIZE - length, "  %.16s %.1f Hz, %.0f%% stale",
                 tap->spec->sensor, readings / (now - taps->told_at),
                 100 * (double)(tap->stale - taps->told_stale[i]) / greater(1, readings));
        taps->told_readings[i] = tap->readings;
        taps->told_stale[i] = tap->stale;
    }
    taps->told_at = now;
}

static void tell_totals(const void *self) {
    const SeaTaps *taps = self;
    for (const SeaTap *tap = taps->items; tap < taps->items + taps->count; tap++)
        status_tell_counts(tap->spec->sensor,
                           (uint64_t[]){tap->lines, tap->readings, tap->changed, tap->stale},
                           (const char *[]){"lines", "readings", "changed", "stale", NULL},
                           &taps->berth->rigging->setup.notifier);
}

static bool report(const void *self, double now, FILE *output) {
    (void)now;
    const SeaTaps *taps = self;
    bool good = true;
    for (const SeaTap *tap = taps->items; tap < taps->items + taps->count; tap++) {
        bool works = tap->readings > tap->stale;
        fprintf(output, "%s%s: %s\n", works ? "ok    " : "FAIL  ", tap->spec->sensor,
                works ? "its readings are fused"
                : tap->readings > 0
                    ? "its readings are all stale; it needs a pose where the scene has data"
                : tap->lines > 0
                    ? "its lines have no numbers where 'columns' says; check that, and 'starts'"
                    : "no line came; check the cable and the baud rate, and start it sampling");
        good &= works;
    }
    return good;
}

const Fitting SEA_TAPS = {
    open_taps,       start, close_taps, tick, .add_status = add_status, .tell_totals = tell_totals,
    .report = report};
