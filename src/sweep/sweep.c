#include "sweep/sweep.h"

#include "base/maths.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>

enum { MOST_ERRORS_TOLD = 10 };

const char *const RUN_STATE_NAMES[] = {"pass", "fail", "inconclusive", "error", "not run", NULL};

void sweep_start(Sweep *sweep) {
    size_t runs = sweep->tally[RUN_WAITING] = design_run_count(&sweep->design);
    sweep->rows = memory_new(runs, sizeof(Row));
    for (size_t run = 0; run < runs; run++)
        sweep->rows[run].state = RUN_WAITING;
    sweep->figures = json_array();
}

void sweep_clear(Sweep *sweep) {
    for (size_t run = 0; sweep->rows && run < design_run_count(&sweep->design); run++) {
        free(sweep->rows[run].robot);
        free(sweep->rows[run].missed);
        free(sweep->rows[run].note);
        free(sweep->rows[run].figures);
    }
    free(sweep->rows);
    json_decref(sweep->figures);
    json_decref(sweep->stamps);
    design_clear(&sweep->design);
}

void sweep_run_words(const Sweep *sweep, size_t run, const char *words[MOST_RUN_WORDS]) {
    const Design *design = &sweep->design;
    const char *const options[][2] = {{"--duration", sweep->duration},
                                      {"--step", sweep->step[0] ? sweep->step : NULL},
                                      {"--robot", sweep->robot},
                                      {"--seed", design_value(design, design->count, run)->text}};
    size_t count = 0;
    words[count++] = "run";
    words[count++] = "--fast";
    words[count++] = "--json";
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (options[i][1]) {
            words[count++] = options[i][0];
            words[count++] = options[i][1];
        }
    }
    if (sweep->scene[0] == '-')
        words[count++] = "--";
    words[count++] = sweep->scene;
    for (size_t axis = 0; axis < design->count; axis++)
        words[count++] = design_value(design, axis, run)->setting;
    words[count] = NULL;
}

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void join(char **list, const char *between, const char *item) {
    if (!item[0])
        return;
    char *before = *list;
    *list = before ? string_format("%s%s%s", before, between, item) : string_copy(item);
    text_make_printable(*list);
    free(before);
}

const char *sweep_figure_name(const Sweep *sweep, size_t figure) {
    return json_string_value(json_array_get(sweep->figures, figure));
}

static void set_figure(Sweep *sweep, Row *row, const char *name, double value) {
    size_t figure = 0, known = json_array_size(sweep->figures);
    while (figure < known && strcmp(sweep_figure_name(sweep, figure), name) != 0)
        figure++;
    if (figure == known)
        json_array_append_new(sweep->figures, json_string(name));
    row->figures = memory_checked(realloc(row->figures, (row->count + 1) * sizeof(Measured)));
    row->figures[row->count++] = (Measured){figure, value};
}

static double number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static void take_verdict(Sweep *sweep, Row *row, const json_t *verdict) {
    const json_t *checks = json_object_get(verdict, "checks");
    const json_t *zones = json_object_get(verdict, "zones");
    join(&row->robot, "", text_at(verdict, "track"));
    join(&row->note, "; ", text_at(verdict, "doubt"));
    set_figure(sweep, row, "collisions", number_at(verdict, "collisions"));
    set_figure(sweep, row, "least_clearance", number_at(verdict, "least_clearance"));
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        if (strcmp(text_at(check, "check"), "reach") == 0)
            set_figure(sweep, row, "zones_reached", number_at(check, "value"));
        if (!json_is_true(json_object_get(check, "passed"))) {
            join(&row->missed, " ", text_at(check, "check"));
            join(&row->note, "; ", text_at(check, "text"));
        }
    }
    for (size_t i = 0; i < json_array_size(zones); i++) {
        char *name = string_format("time_to_%s", text_at(json_array_get(zones, i), "name"));
        set_figure(sweep, row, name, number_at(json_array_get(zones, i), "reached"));
        free(name);
    }
}

static void tell_error(Sweep *sweep, size_t run) {
    if (sweep->errors_told++ >= MOST_ERRORS_TOLD)
        return;
    char *which = NULL;
    for (size_t axis = 0; axis <= sweep->design.count; axis++)
        join(&which, " ", design_value(&sweep->design, axis, run)->setting);
    notify(&sweep->notifier, "run %zu (%s) gave no verdict: %s", run + 1, which,
           sweep->rows[run].note);
    free(which);
}

bool sweep_take(Sweep *sweep, size_t run, const json_t *result) {
    Row *row = &sweep->rows[run];
    const json_t *verdict = json_object_get(result, "verdict");
    int state = text_find(text_at(verdict, "verdict"), RUN_STATE_NAMES);
    if (state >= 0 && state < RUN_ERROR) {
        row->state = (RunState)state;
        take_verdict(sweep, row, verdict);
    } else if (text_at(result, "error")[0]) {
        row->state = RUN_ERROR;
        join(&row->note, "", text_at(result, "error"));
        tell_error(sweep, run);
    } else {
        return false;
    }
    sweep->tally[RUN_WAITING]--;
    sweep->tally[row->state]++;
    return true;
}

double sweep_figure(const Sweep *sweep, size_t run, size_t figure) {
    const Row *row = &sweep->rows[run];
    for (size_t i = 0; i < row->count; i++)
        if (row->figures[i].which == figure)
            return row->figures[i].value;
    return NAN;
}

void sweep_describe_tally(const Sweep *sweep, char *text, size_t size) {
    text[0] = '\0';
    for (size_t state = 0, used = 0; state < RUN_STATES; state++, used = strlen(text))
        if (sweep->tally[state] > 0)
            snprintf(text + used, size - used, "%s%zu %s", used ? ", " : "", sweep->tally[state],
                     RUN_STATE_NAMES[state]);
}

void sweep_tell_progress(Sweep *sweep, double now, const char *remark) {
    double spent = now - sweep->began;
    size_t runs = design_run_count(&sweep->design), left = sweep->tally[RUN_WAITING];
    if (now < sweep->tell_at || spent < 1 || left == 0)
        return;
    sweep->tell_at = now + greater(1, lesser(spent / 10, 60));
    char tally[128], forecast[64] = "";
    sweep_describe_tally(sweep, tally, sizeof tally);
    if (runs - left > sweep->kept) {
        double seconds = spent * (double)left / (double)(runs - left - sweep->kept);
        snprintf(forecast, sizeof forecast, "; about %.0f %s left",
                 ceil(seconds < 120 ? seconds : seconds / 60), seconds < 120 ? "s" : "min");
    }
    notify(&sweep->notifier, "%zu of %zu runs: %s%s%s%s", runs - left, runs, tally, forecast,
           remark[0] ? "; " : "", remark);
}
