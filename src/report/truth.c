#include "report/truth.h"

#include "base/memory.h"

// Seconds. Rows farther apart than this leave a hole, and the ends reach out by the second.
static const double LONGEST_STEP = 1, OVERHANG = 0.25;

static const CsvColumn COLUMNS[] = {
    {"t", "s", false}, {"x", "m", false}, {"y", "m", false}, {"z", "m", false}};

bool truth_open(Truth *truth, const char *path, Frame frame, double offset, Error *error) {
    *truth = (Truth){csv_open(path, COLUMNS, COUNT_OF(COLUMNS), error), frame, offset,
                     .after.time = -INFINITY};
    return truth->csv && truth_step(truth, error);
}

void truth_close(Truth *truth) {
    csv_close(truth->csv);
}

bool truth_step(Truth *truth, Error *error) {
    truth->before = truth->after;
    CsvStatus status;
    while ((status = csv_next(truth->csv, error)) == CSV_ROW) {
        double cells[COUNT_OF(COLUMNS)] = {NAN, NAN, NAN, NAN};
        for (size_t i = 0; i < COUNT_OF(COLUMNS); i++)
            if (csv_text(truth->csv, i)[0] && !csv_number(truth->csv, i, &cells[i], error))
                return false;
        if (!isfinite(cells[0]))
            return csv_fail(truth->csv, 0, error, "this row has no time; give 't' in seconds");
        if (cells[0] + truth->offset < truth->before.time)
            return csv_fail(truth->csv, 0, error, "the time goes back; sort the rows by 't'");
        Vec3 position = frame_convert(truth->frame, (Vec3){cells[1], cells[2], cells[3]});
        if (isnan(vec_length(position))) // the marker was out of sight
            continue;
        if (vec_length(position) > WORLD_REACH)
            return csv_fail(truth->csv, 1, error, "this position is absurd; give metres");
        truth->after = (TruthPoint){cells[0] + truth->offset, position};
        return true;
    }
    truth->after.time = INFINITY;
    return status == CSV_END;
}

bool truth_has_hole(const Truth *truth) {
    double step = truth->after.time - truth->before.time;
    return isfinite(step) && step > LONGEST_STEP + 1e-6;
}

bool truth_at(const Truth *truth, double time, Vec3 *position) {
    double since = time - truth->before.time, until = truth->after.time - time;
    if (isfinite(since + until) && !truth_has_hole(truth)) {
        *position = vec_between(truth->before.position, truth->after.position,
                                since > 0 ? since / (since + until) : 0);
        return true;
    }
    *position = since < until ? truth->before.position : truth->after.position;
    return lesser(since, until) <= (truth_has_hole(truth) ? 0 : OVERHANG);
}
