// The facts of the reference grids, over all of their cells.
#include "base/memory.h"
#include "base/progress.h"
#include "ocean/grids/grid.h"
#include "support/suite.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    size_t count, fills;
    double least, most, sum;
} Tally;

// False, and it says so, if the reference data is absent.
static bool load(const char *name, Quantity quantity, double latitude, double longitude,
                 Grid *grid) {
    const char *folder = getenv("GHOSTPOOL_DATA");
    GridSource source = {.sense = SENSE_UNKNOWN};
    snprintf(source.file, sizeof source.file, "%s/ocean/%s", folder ? folder : "../shared/data",
             name);
    if (access(source.file, R_OK) != 0) {
        ck_assert_msg(!getenv("GHOSTPOOL_NEED_DATA"), "no %s", source.file);
        fprintf(stderr, "skipped: no %s\n", source.file);
        return false;
    }
    SeaSpec sea = sea_spec_default();
    sea.has_origin = true;
    sea.origin = (GeoPoint){latitude * DEGREE, longitude * DEGREE};
    Manifest *files = manifest_new("");
    Error error = {0};
    bool loaded =
        grid_load(&(GridRequest){&source, quantity, &sea, files, 4, &(Notifier){0}}, grid, &error);
    manifest_free(files);
    ck_assert_msg(loaded, "%s", error.text);
    return true;
}

static Tally tally(const Grid *grid) {
    Tally all = {grid->depths.count * grid->rows.count * grid->columns.count, 0, INFINITY,
                 -INFINITY, 0};
    for (size_t i = 0; i < all.count; i++) {
        all.fills += isnan(grid->values[i]) != 0;
        all.least = fmin(all.least, grid->values[i]);
        all.most = fmax(all.most, grid->values[i]);
        all.sum += grid->values[i];
    }
    return all;
}

TEST(each_oresund_file_has_every_cell) {
    const char *const names[] = {"gebco_oresund.nc", "gebco_oresund.tif",
                                 "gebco_oresund_f32_deflate.tif"};
    Grid grid;
    for (size_t i = 0; i < COUNT_OF(names) && load(names[i], QUANTITY_SEABED, 55.7, 12.6, &grid);
         i++) {
        Tally all = tally(&grid);
        ck_assert(grid.rows.count == 264 && grid.columns.count == 216);
        ck_assert(all.least == -185 && all.most == 43 && all.sum == -388353);
        ASSERT_NEAR(grid.rows.values[0], 55.202083, 1e-6);
        ASSERT_NEAR(grid.columns.values[215], 13.097917, 1e-6);
        grid_clear(&grid);
    }
}

TEST(the_california_file_has_every_cell) {
    Grid grid;
    if (!load("gebco_socal.asc", QUANTITY_SEABED, 32.7, -118, &grid))
        return;
    Tally all = tally(&grid);
    ck_assert(grid.rows.count == 160 && grid.columns.count == 607);
    ck_assert(all.least == -576 && all.most == 3221 && all.sum == 77906072);
    ck_assert(grid.values[(159 - 70) * 607 + 484] == 531);
    grid_clear(&grid);
}

TEST(the_hycom_file_has_its_fills_its_span_and_its_time) {
    Grid grid;
    if (!load("hycom_socal_ts.nc", QUANTITY_TEMPERATURE, 33, -118, &grid))
        return;
    Tally all = tally(&grid);
    ck_assert(all.count == 50160 && all.fills == 20849);
    ASSERT_NEAR(all.least, 2.575, 1e-4);
    ASSERT_NEAR(all.most, 19.941, 1e-4);
    ck_assert(grid.times.values[0] == 1698742800); // 2023-10-31 09:00 UTC
    ck_assert(grid.depths.values[39] == 5000);
    grid_clear(&grid);
}

TEST(dates_are_read_with_their_zones) {
    const char *const same[] = {"2023-10-31 09:00:00", "2023-10-31T09:00Z",
                                "2023-10-31 9:00:00.0 UTC", "2023-10-31T10:30:00+01:30",
                                "2023-10-31 03:00 -0600"};
    double seconds = 0;
    for (size_t i = 0; i < COUNT_OF(same); i++)
        ck_assert_msg(date_parse(same[i], &seconds) && seconds == 1698742800, "%s", same[i]);
    ck_assert(!date_parse("31/10/2023", &seconds) && !date_parse("2023-13-01", &seconds));
}

static void keep_line(void *kept, const char *line) {
    snprintf(kept, 64, "%s", line);
}

TEST(a_long_load_tells_its_progress) {
    char said[64] = "";
    const Notifier notifier = {keep_line, said};
    Progress progress = progress_start(&notifier, "reading", "bed.nc");
    progress.due = INFINITY;
    progress_tell(&progress, 0.1);
    ck_assert_str_eq(said, "");
    progress.due = 0;
    progress_tell(&progress, 0.4);
    ck_assert_str_eq(said, "reading bed.nc: 40 %");
}
