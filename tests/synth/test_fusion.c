#include "base/memory.h"
#include "base/text.h"
#include "protocols/csv.h"
#include "support/suite.h"
#include "synth/fusion.h"

// The vectors restate the table in docs/fusion.md. Every client is held to them.
TEST(the_table_holds) {
    enum { CASE, MODE, REAL, GHOST, POOL, RECENT, GUARD, NEAR, FAR, FUSED, SOURCE };
    const CsvColumn columns[] = {{.name = "case"},  {.name = "mode"},      {.name = "real"},
                                 {.name = "ghost"}, {.name = "pool"},      {.name = "recent_hit"},
                                 {.name = "guard"}, {.name = "wall_near"}, {.name = "wall_far"},
                                 {.name = "fused"}, {.name = "source"}};
    Error error = {0};
    Csv *csv = csv_open("tests/synth/fusion_vectors.csv", columns, COUNT_OF(columns), &error);
    ck_assert_msg(csv, "%s", error.text);
    int rows = 0;
    for (; csv_next(csv, &error) == CSV_ROW; rows++) {
        double value[SOURCE] = {0};
        for (size_t i = REAL; i < SOURCE; i++)
            text_to_number(csv_text(csv, i), &value[i]);
        FusionRules rules = {.mode = (FusionMode)text_find(csv_text(csv, MODE), FUSION_MODE_NAMES),
                             .has_pool = strcmp(csv_text(csv, POOL), "none") != 0,
                             .recent_hit = value[RECENT],
                             .guard = value[GUARD]};
        Fused fused = fuse_reading(
            value[REAL], (GhostReading){value[GHOST], value[POOL], {value[NEAR], value[FAR]}},
            &rules);
        ck_assert_msg(
            (fused.range == value[FUSED] || (isnan(fused.range) && isnan(value[FUSED]))) &&
                strcmp(SOURCE_NAMES[fused.source], csv_text(csv, SOURCE)) == 0,
            "%s: got %g, %s", csv_text(csv, CASE), fused.range, SOURCE_NAMES[fused.source]);
    }
    ck_assert_int_ge(rows, 26);
    ck_assert_int_eq(error.kind, ERROR_NONE);
    csv_close(csv);
}
