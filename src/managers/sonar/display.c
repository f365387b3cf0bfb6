#include "managers/sonar/display.h"

#include "base/memory.h"
#include "synth/sonar_fusion.h"

#include <string.h>

const char *const PING_STAGE_NAMES[] = {"real", "ghost", "fused", NULL};

static const uint8_t OUTSIDE[3] = {24, 27, 32}, RING[3] = {70, 80, 92};
static const uint8_t REAL_HIT[3] = {110, 200, 255}, VIRTUAL_HIT[3] = {255, 180, 60};

// Bearings are looked up in this many steps of a turn.
enum { TURN_STEPS = 8192, NO_BEAM = UINT16_MAX };

static void make_ranges(Scan *scan, const Pinging *pinging, const SonarEcho *echo,
                        const SonarReal *real, PingStage stage) {
    Fused fused[MOST_BEAMS];
    bool fuses = real && stage == STAGE_FUSED;
    if (fuses)
        sonar_fuse_ranges(&pinging->ping, real, echo,
                          pinging->outlook.pool->spec.shape != POOL_NONE, fused);
    scan->levels = memory_new(scan->layout.beams, 1);
    for (size_t i = 0; i < scan->layout.beams; i++) {
        bool is_virtual = fuses ? fused[i].source == SOURCE_VIRTUAL : stage != STAGE_REAL;
        scan->is_virtual[i] = is_virtual;
        scan->ranges[i] = is_virtual ? echo->ranges[i] : real ? real->ranges[i] : READING_INVALID;
        scan->levels[i] = is_virtual ? echo->levels[i] : 0;
    }
}

void scan_make(Scan *scan, const Pinging *pinging, const SonarEcho *echo, const SonarReal *real,
               PingStage stage) {
    scan->sonar = pinging->sonar;
    scan->layout = pinging->ping.layout;
    size_t count = scan->layout.beams * scan->layout.bins;
    if (count == 0) {
        make_ranges(scan, pinging, echo, real, stage);
        return;
    }
    scan->levels = memory_new(count, 1);
    if (real && stage == STAGE_FUSED)
        sonar_fuse_picture(&pinging->ping, real, echo, scan->levels);
    else if (real || stage != STAGE_REAL)
        memcpy(scan->levels, stage == STAGE_REAL ? real->levels : echo->levels, count);
}

// From black through amber to white.
static void colour_level(uint8_t level, uint8_t *pixel) {
    double share = level / 255.0;
    pixel[0] = (uint8_t)(255 * lesser(1, 1.35 * share * sqrt(share) + 0.1 * share));
    pixel[1] = (uint8_t)(245 * share * share);
    pixel[2] = (uint8_t)(210 * share * share * share * share);
}

// The brightest of the bins that a pixel covers, so that a thin echo is not lost.
static uint8_t brightest(const Scan *scan, size_t beam, double near, double far) {
    const SonarLayout *layout = &scan->layout;
    size_t first = sonar_bin_at(layout, near), end = sonar_bin_at(layout, far);
    uint8_t level = 0;
    for (size_t bin = first; bin < layout->bins && (bin == first || bin < end); bin++) {
        uint8_t own = scan->levels[beam * layout->bins + bin];
        level = own > level ? own : level;
    }
    return far > layout->start ? level : 0;
}

double scan_ring_spacing(const SonarLayout *layout) {
    double decade = pow(10, floor(log10(layout->end / 3))), share = layout->end / 3 / decade;
    return decade * (share < 2 ? 1 : share < 5 ? 2 : 5);
}

static size_t step_of(double bearing) {
    return (size_t)lround((bearing / (2 * PI) + 2) * TURN_STEPS) % TURN_STEPS;
}

// Gives each bearing its beam, and returns the box round the fan for a range of one.
static Bounds share_bearings(const Scan *scan, uint16_t beams[TURN_STEPS]) {
    const float *bearings = scan->layout.bearings;
    size_t count = scan->layout.beams;
    Bounds box = {{0, 0, 0}, {0, 0, 0}};
    memset(beams, 0xff, TURN_STEPS * sizeof *beams);
    for (size_t i = 0; i < count; i++) {
        double gap = greater(i > 0 ? fabsf(bearings[i] - bearings[i - 1]) : 0,
                             i + 1 < count ? fabsf(bearings[i + 1] - bearings[i]) : 0);
        double half = count > 1 ? lesser(gap / 2, PI) : greater(scan->sonar->width, DEGREE) / 2;
        size_t first = step_of(bearings[i] - half), steps = (size_t)(half / PI * TURN_STEPS) + 1;
        for (size_t step = first; step <= first + steps; step++) {
            double bearing = 2 * PI * (double)step / TURN_STEPS;
            beams[step % TURN_STEPS] = (uint16_t)i;
            box = bounds_include(box, (Vec3){cos(bearing), sin(bearing), 0});
        }
    }
    return box;
}

// Where the fan's plane lies on a picture.
typedef struct {
    Picture picture;
    double scale;       // pixels a metre
    double column, row; // of the sonar
    double upwards;     // 1 or -1
} Screen;

static void draw_hits(const Scan *scan, const Screen *screen) {
    const Picture *picture = &screen->picture;
    for (size_t i = 0; i < scan->layout.beams; i++) {
        double reach = scan->ranges[i] * screen->scale, bearing = scan->layout.bearings[i];
        for (int dot = 0; scan->ranges[i] <= scan->layout.end && dot < 9; dot++) {
            div_t place = div(dot, 3);
            double column = screen->column + reach * sin(bearing) + place.rem - 1;
            double row = screen->row - screen->upwards * reach * cos(bearing) + place.quot - 1;
            if (column >= 0 && column < (double)picture->width && row >= 0 &&
                row < (double)picture->height)
                memcpy(picture->pixels + 3 * ((size_t)row * picture->width + (size_t)column),
                       scan->is_virtual[i] ? VIRTUAL_HIT : REAL_HIT, 3);
        }
    }
}

Picture scan_draw_fan(const Scan *scan, size_t size, bool downwards) {
    const SonarLayout *layout = &scan->layout;
    uint16_t beams[TURN_STEPS];
    Bounds box = share_bearings(scan, beams);
    Vec3 extent = bounds_size(box);
    double radius = (double)size / greater(extent.x, extent.y), rings = scan_ring_spacing(layout);
    Screen screen = {{(size_t)greater(1, round(extent.y * radius)),
                      (size_t)greater(1, round(extent.x * radius)), PIXEL_RGB, NULL},
                     radius / layout->end,
                     -box.low.y * radius,
                     (downwards ? -box.low.x : box.high.x) * radius,
                     downwards ? -1 : 1};
    uint8_t *pixel = screen.picture.pixels =
        memory_new(screen.picture.width * screen.picture.height, 3);
    double half = 0.5 / screen.scale; // a pixel
    for (size_t row = 0; row < screen.picture.height; row++) {
        for (size_t column = 0; column < screen.picture.width; column++, pixel += 3) {
            double x = screen.upwards * (screen.row - (double)row - 0.5);
            double y = (double)column + 0.5 - screen.column,
                   range = sqrt(x * x + y * y) / screen.scale;
            uint16_t beam = range < layout->end ? beams[step_of(atan2(y, x))] : NO_BEAM;
            if (beam == NO_BEAM) {
                memcpy(pixel, OUTSIDE, 3);
                continue;
            }
            if (layout->bins > 0)
                colour_level(brightest(scan, beam, range - half, range + half), pixel);
            for (size_t i = 0; i < 3 && fabs(range - rings * round(range / rings)) < half; i++)
                pixel[i] = pixel[i] > RING[i] ? pixel[i] : RING[i];
        }
    }
    if (layout->bins == 0)
        draw_hits(scan, &screen);
    return screen.picture;
}

Picture scan_draw_row(const Scan *scan, size_t width) {
    const SonarLayout *layout = &scan->layout;
    Picture row = {width, 1, PIXEL_RGB, memory_new(width, 3)};
    size_t side = width / layout->beams;
    double length = layout->end / (double)side;
    for (size_t beam = 0; beam < layout->beams; beam++) {
        bool port = sinf(layout->bearings[beam]) < 0;
        for (size_t i = 0; i < side; i++) {
            // A hair inwards, so that rounding does not move a pixel to the bin before its own.
            double near = ((double)i + 1e-6) * length;
            colour_level(brightest(scan, beam, near, near + length),
                         row.pixels + 3 * (port ? side - 1 - i : width - side + i));
        }
    }
    return row;
}
