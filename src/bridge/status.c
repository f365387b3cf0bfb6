#include "bridge/status.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void status_count(StatusWindow *window, const Result *result) {
    window->scans += result->count > 0;
    window->readings += result->count;
    for (size_t i = 0; i < result->count; i++)
        window->virtual_readings += result->readings[i].fused.source == SOURCE_VIRTUAL;
    window->latencies[window->latency_count++ % LATENCY_SAMPLES] = result->waited;
    window->worst_latency = greater(window->worst_latency, result->waited);
}

void status_line(StatusWindow *window, const char *state, const SynthesizerTotals *totals,
                 uint64_t dropped, double now, char text[STATUS_TEXT_SIZE]) {
    size_t count =
        window->latency_count < LATENCY_SAMPLES ? window->latency_count : LATENCY_SAMPLES;
    double span = now - window->since;
    int length = snprintf(
        text, STATUS_TEXT_SIZE,
        "%s  pose %.0f Hz  ranges %.0f Hz  virtual %.0f%%  stale %" PRIu64 "  latency %.1f/%.1f ms",
        state, (double)(totals->poses - window->poses) / span, (double)window->scans / span,
        100.0 * (double)window->virtual_readings / greater(1, (double)window->readings),
        totals->readings[SOURCE_STALE], quantile(window->latencies, count, 0.5) * 1000,
        window->worst_latency * 1000);
    if (dropped > 0)
        snprintf(text + length, STATUS_TEXT_SIZE - (size_t)length, "  dropped %" PRIu64, dropped);
    *window = (StatusWindow){.since = now, .poses = totals->poses};
}

void status_add_uncertainty(Uncertainty uncertainty, char text[STATUS_TEXT_SIZE]) {
    size_t length = strlen(text);
    snprintf(text + length, STATUS_TEXT_SIZE - length, "  within %.2f m %.1f deg",
             uncertainty.position, uncertainty.heading / DEGREE);
}

void status_tell_counts(const char *what, const uint64_t *counts, const char *const *names,
                        const Notifier *notifier) {
    char text[STATUS_TEXT_SIZE];
    size_t length = 0;
    for (size_t i = 0; names[i] && length < sizeof text; i++)
        if (counts[i] > 0)
            length += (size_t)snprintf(text + length, sizeof text - length, "%s%" PRIu64 " %s",
                                       length ? ", " : "", counts[i], names[i]);
    if (length > 0)
        notify(notifier, "%s: %s", what, text);
}

void status_summarise(const SynthesizerTotals *totals, const Notifier *notifier) {
    status_tell_counts("readings", totals->readings, SOURCE_NAMES, notifier);
    status_tell_counts("stale samples", totals->stale + 1, STALE_CAUSE_NAMES + 1, notifier);
    if (totals->least_clearance < INFINITY)
        notify(notifier, "contacts: %" PRIu64 "; least clearance: %.3f m", totals->contacts,
               totals->least_clearance);
}
