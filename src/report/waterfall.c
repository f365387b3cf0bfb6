#include "report/waterfall.h"

#include "base/memory.h"

#include <string.h>

Vec3 scan_point(const Scan *scan, const Pinging *pinging, size_t beam) {
    return pose_apply(pinging_beam(pinging, beam), (Vec3){scan->ranges[beam], 0, 0});
}

bool waterfall_add(Waterfall *waterfall, const Pinging *pinging, const Scan *scan, Error *error) {
    if (waterfall->count == LONGEST_PICTURE_SIDE)
        return FAIL(error, ERROR_INPUT,
                    "a waterfall holds %d pings; choose a part with --from and --to, or lower "
                    "the sonar's 'rate'",
                    LONGEST_PICTURE_SIDE);
    waterfall->of_depths = scan->layout.bins == 0;
    size_t width = waterfall->width, size = width * (waterfall->of_depths ? sizeof(float) : 3);
    waterfall->rows =
        memory_reserve(waterfall->rows, &waterfall->capacity, waterfall->count + 1, size);
    void *row = (uint8_t *)waterfall->rows + size * waterfall->count++;
    if (!waterfall->of_depths) {
        Picture drawn = scan_draw_row(scan, width);
        memcpy(row, drawn.pixels, size);
        free(drawn.pixels);
        return true;
    }
    for (size_t i = 0; i < width; i++) {
        size_t beam = i * scan->layout.beams / width;
        ((float *)row)[i] =
            reading_is_hit(scan->ranges[beam]) ? (float)scan_point(scan, pinging, beam).z : NAN;
    }
    return true;
}

// From red in the shallows, through yellow and green, to blue.
static void colour_depth(double share, uint8_t *pixel) {
    static const double STOPS[][3] = {
        {200, 50, 40}, {250, 215, 90}, {90, 190, 130}, {50, 130, 190}, {35, 45, 120}};
    const size_t last = COUNT_OF(STOPS) - 1;
    double place = share * (double)last;
    size_t stop = place < (double)last ? (size_t)place : last - 1;
    for (size_t i = 0; i < 3; i++)
        pixel[i] = (uint8_t)(STOPS[stop][i] +
                             (STOPS[stop + 1][i] - STOPS[stop][i]) * (place - (double)stop));
}

Picture waterfall_draw(Waterfall *waterfall) {
    size_t width = waterfall->width, count = waterfall->count;
    Picture picture = {width, count, PIXEL_RGB, memory_new(width * count, 3)};
    const float *depths = waterfall->rows;
    waterfall->shallowest = waterfall->deepest = NAN;
    for (size_t i = 0; waterfall->of_depths && i < width * count; i++) {
        waterfall->shallowest = fmin(waterfall->shallowest, depths[i]);
        waterfall->deepest = fmax(waterfall->deepest, depths[i]);
    }
    double span = fmax(waterfall->deepest - waterfall->shallowest, 0.01);
    for (size_t row = 0; row < count; row++) {
        uint8_t *pixels = picture.pixels + 3 * width * (count - 1 - row);
        if (!waterfall->of_depths)
            memcpy(pixels, (uint8_t *)waterfall->rows + 3 * width * row, 3 * width);
        for (size_t i = 0; waterfall->of_depths && i < width; i++)
            if (!isnan(depths[width * row + i]))
                colour_depth((depths[width * row + i] - waterfall->shallowest) / span,
                             pixels + 3 * i);
    }
    return picture;
}
