// A ray is known by the speed at which it would run level: Snell's law keeps that the same all
// along it. In a layer it is an arc of a circle, so its range and time have closed forms.
#include "ocean/sound_path.h"

#include "base/maths.h"
#include "ocean/link_budget.h"

static const double FIT = 0.1;         // m/s
static const double SHADOW_EDGE = 0.1; // decibels for each metre into a shadow
static const double BED_BOUNCE = 6;    // decibels
static const double CLOSE = 2e-3;      // of the range; the time's error goes with its square

// A column of water, from one end of a path outwards or to the other end.
typedef struct {
    size_t count;
    double speeds[MOST_SOUND_LAYERS + 3];
    double heights[MOST_SOUND_LAYERS + 3]; // each from the speed before
} Column;

SoundLayers sound_layers_fit(const double *depths, const double *speeds, size_t count,
                             bool has_bed) {
    size_t kept[MOST_SOUND_LAYERS + 1] = {0, count - 1}, kept_count = count > 1 ? 2 : 1;
    while (kept_count <= MOST_SOUND_LAYERS) {
        size_t worst = 0, place = 0;
        double worst_error = FIT;
        for (size_t k = 1; k < kept_count; k++) {
            size_t a = kept[k - 1], b = kept[k];
            double gradient = (speeds[b] - speeds[a]) / (depths[b] - depths[a]);
            for (size_t i = a + 1; i < b; i++) {
                double error = fabs(speeds[a] + gradient * (depths[i] - depths[a]) - speeds[i]);
                if (error > worst_error)
                    worst_error = error, worst = i, place = k;
            }
        }
        if (!worst)
            break;
        for (size_t k = kept_count++; k > place; k--)
            kept[k] = kept[k - 1];
        kept[place] = worst;
    }
    bool uniform = kept_count == 2 && speeds[0] == speeds[count - 1];
    SoundLayers layers = {.count = uniform ? 1 : kept_count, .has_bed = has_bed};
    for (size_t k = 0; k < layers.count; k++) {
        layers.depths[k] = depths[kept[k]];
        layers.speeds[k] = speeds[kept[k]];
    }
    return layers;
}

double sound_layers_speed(const SoundLayers *layers, double depth) {
    const double *z = layers->depths, *c = layers->speeds;
    for (size_t i = 1; i < layers->count; i++)
        if (depth < z[i])
            return c[i - 1] + (c[i] - c[i - 1]) * greater(depth - z[i - 1], 0) / (z[i] - z[i - 1]);
    return c[layers->count - 1];
}

static void cut_column(const SoundLayers *layers, double from, double to, Column *column) {
    column->speeds[0] = sound_layers_speed(layers, from);
    column->count = 1;
    double at = from;
    for (size_t k = 0; k < layers->count; k++) {
        size_t i = from < to ? k : layers->count - 1 - k;
        if ((layers->depths[i] - from) * (to - layers->depths[i]) <= 0) {
            if (column->count > 1)
                break;
            continue;
        }
        column->heights[column->count] = fabs(layers->depths[i] - at);
        column->speeds[column->count++] = layers->speeds[i];
        at = layers->depths[i];
    }
    if (to != at) {
        column->heights[column->count] = fabs(to - at);
        column->speeds[column->count++] = sound_layers_speed(layers, to);
    }
}

// The sine of the ray's angle to the horizontal.
static double steepness(double speed, double level_speed) {
    return sqrt(greater((level_speed - speed) * (level_speed + speed), 0)) / level_speed;
}

typedef struct {
    double range, time;
    double spread; // of the range with the ray's slowness
} Leg;

// A thin layer's is near one, where a short series is exact enough and much quicker.
static double log_of_ratio(double above, double below) {
    double x = (above - below) / (above + below), square = x * x;
    return square < 1e-3 ? 2 * x * (1 + square * (1 / 3.0 + square / 5)) : log(above / below);
}

// Through the first `count` speeds of a column, or until it turns in the last layer of those. A
// `rise` is the ray's steepness times its level speed.
static Leg cross(const Column *column, size_t count, double level_speed, bool timed) {
    Leg leg = {0};
    double a = column->speeds[0], rise_a = sqrt(greater((level_speed - a) * (level_speed + a), 0));
    for (size_t i = 1; i < count; i++) {
        double b = column->speeds[i], height = column->heights[i];
        if (b > level_speed) {
            height *= (level_speed - a) / (b - a);
            b = level_speed;
        }
        double rise_b = sqrt((level_speed - b) * (level_speed + b));
        double run = height > 0 ? height * (a + b) / (rise_a + rise_b) : 0;
        leg.range += run;
        if (timed && height > 0) {
            leg.spread += run / (rise_a * rise_b);
            leg.time += fabs(b - a) < 1e-6 ? run * level_speed / (a * b)
                                           : height / (b - a) *
                                                 log_of_ratio(b * (level_speed + rise_a),
                                                              a * (level_speed + rise_b));
        }
        a = b, rise_a = rise_b;
    }
    leg.spread *= level_speed * level_speed * level_speed;
    return leg;
}

typedef struct {
    Column between; // from the sender to the receiver
    double fastest; // in it
    double range;
    // The best ray so far.
    bool lit; // it is a true ray
    double time, level_speed;
    int side;     // where it turns: -1 above both ends, 1 below
    bool ducted;  // rays that turn below come back within the range, again and again
    double reach; // of the farthest ray that falls short
} Search;

static double dip_of(const Search *search, double level_speed, int side) {
    double speed = search->between.speeds[search->between.count - 1];
    return side * asin(steepness(speed, level_speed));
}

// The range grows ever more slowly with the ray's slope, so secants close in from one side.
static SoundPath direct_ray(const Search *search, double height, int side) {
    const Column *column = &search->between;
    double range = greater(search->range, 1e-6 * height);
    double slope = range / height, last_slope = 0, last_reached = 0, level_speed = 0;
    for (int i = 0; i < 40; i++) {
        level_speed = search->fastest * greater(sqrt(1 + 1 / (slope * slope)), 1 + 1e-14);
        double reached = cross(column, column->count, level_speed, false).range;
        if (range - reached < CLOSE * range || reached <= last_reached)
            break;
        double step = (range - reached) * (slope - last_slope) / (reached - last_reached);
        last_slope = slope, last_reached = reached;
        slope += step;
    }
    Leg leg = cross(column, column->count, level_speed, true);
    double a = column->speeds[0], b = column->speeds[column->count - 1];
    double focus =
        (range * range + height * height) * a * b /
        (level_speed * range * steepness(a, level_speed) * steepness(b, level_speed) * leg.spread);
    return (SoundPath){leg.time + (range - leg.range) / level_speed,
                       clamp(-decibels_of_power(focus), 0, DEEPEST_SHADOW),
                       dip_of(search, level_speed, side)};
}

static Leg turn(const Search *search, const Column *beyond, size_t count, double level_speed,
                bool timed) {
    Leg through = cross(&search->between, search->between.count, level_speed, timed);
    Leg out = cross(beyond, count, level_speed, timed);
    return (Leg){through.range + 2 * out.range, through.time + 2 * out.time, 0};
}

// What the ray falls short of the range, it runs level.
static void offer(Search *search, Leg leg, double level_speed, int side, bool lit) {
    double time = leg.time + (search->range - leg.range) / level_speed;
    if (lit == search->lit ? time >= search->time : !lit)
        return;
    search->lit = lit, search->time = time, search->level_speed = level_speed, search->side = side;
}

// Between two rays that fall on either side of the receiver. In the square root of the speed beyond
// `slow` the range is nearly straight.
static double aim(const Search *search, const Column *beyond, size_t count, double slow,
                  double slow_miss, double fast_miss) {
    double low = 0, high = sqrt(beyond->speeds[count - 1] - slow), root = high;
    for (int i = 0; i < 40; i++) {
        bool halves = i % 3 == 2 || !isfinite(slow_miss);
        root = low + (high - low) * (halves ? 0.5 : slow_miss / (slow_miss - fast_miss));
        double miss = turn(search, beyond, count, slow + root * root, false).range - search->range;
        if (fabs(miss) < CLOSE * search->range)
            break;
        if ((miss > 0) == (fast_miss > 0))
            high = root, fast_miss = miss;
        else
            low = root, slow_miss = miss;
    }
    return slow + root * root;
}

// A ray turns only in a layer that is faster than all the water before it.
static void try_turning(Search *search, const Column *beyond, int side) {
    double slow = search->fastest, fast_miss = NAN;
    for (size_t count = 2; count <= beyond->count; count++) {
        double fast = beyond->speeds[count - 1];
        if (fast <= slow) {
            fast_miss = NAN;
            continue;
        }
        double slow_miss = isnan(fast_miss)
                               ? turn(search, beyond, count, slow, false).range - search->range
                               : fast_miss;
        fast_miss = turn(search, beyond, count, fast, false).range - search->range;
        search->ducted |= side > 0 && lesser(slow_miss, fast_miss) <= 0;
        if ((slow_miss > 0) != (fast_miss > 0)) {
            double speed = aim(search, beyond, count, slow, slow_miss, fast_miss);
            offer(search, turn(search, beyond, count, speed, true), speed, side, true);
        } else if (fast_miss <= 0 && !search->lit) {
            if (count == beyond->count || beyond->speeds[count] <= fast) // or the next is sooner
                offer(search, turn(search, beyond, count, fast, true), fast, side, false);
            search->reach = greater(search->reach, search->range + greater(slow_miss, fast_miss));
        }
        slow = fast;
    }
}

static double shadow_loss(const Search *search, const SoundLayers *layers, const Column *below) {
    double into = search->range - search->reach;
    double loss = lesser(SHADOW_EDGE * into, DEEPEST_SHADOW);
    if (!layers->has_bed)
        return loss;
    double skip = search->reach + 2 * cross(below, below->count, search->level_speed, false).range;
    return skip > 0 ? lesser(loss, BED_BOUNCE * ceil(into / skip)) : loss;
}

// Whether the water at a depth is as fast as that just above or below, so that a ray runs level.
static bool is_even(const Column *column) {
    return column->count > 1 && column->speeds[1] == column->speeds[0];
}

SoundPath sound_path(const SoundLayers *layers, double from_depth, double to_depth, double range) {
    from_depth = greater(from_depth, 0), to_depth = greater(to_depth, 0);
    double top = lesser(from_depth, to_depth), bottom = greater(from_depth, to_depth);
    double height = bottom - top, length = sqrt(range * range + height * height);
    int side = from_depth > to_depth ? 1 : -1;
    if (layers->count == 1 || length < 1)
        return (SoundPath){length / sound_layers_speed(layers, top), 0,
                           height > 0 ? side * atan2(height, range) : 0};
    Search search = {.range = range};
    cut_column(layers, from_depth, to_depth, &search.between);
    for (size_t i = 0; i < search.between.count; i++)
        search.fastest = greater(search.fastest, search.between.speeds[i]);
    Leg limit = cross(&search.between, search.between.count, search.fastest, false);
    if (height > 0 && range <= limit.range)
        return direct_ray(&search, height, side);

    Column above, below;
    cut_column(layers, top, 0, &above);
    cut_column(layers, bottom, greater(layers->depths[layers->count - 1], bottom), &below);
    search.time = INFINITY;
    search.reach = limit.range;
    try_turning(&search, &above, -1);
    try_turning(&search, &below, 1);
    bool runs_level = height == 0 && (is_even(&above) || is_even(&below));
    if (runs_level || !search.lit)
        offer(&search, cross(&search.between, search.between.count, search.fastest, true),
              search.fastest, side, runs_level);
    return (SoundPath){search.time,
                       search.lit || search.ducted ? 0 : shadow_loss(&search, layers, &below),
                       dip_of(&search, search.level_speed, search.side)};
}
