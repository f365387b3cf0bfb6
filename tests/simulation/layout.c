#include "simulation/layout.h"

#include "simulation/kernel.h"

#include <stdio.h>

static const double HAIR = 1e-4;

// Whole hundredths, so that the scene's text says exactly this.
static double draw(double low, double high) {
    return round(between(low, high) * 100) / 100;
}

static Vec3 draw_between(Vec3 low, Vec3 high) {
    double x = draw(low.x, high.x), y = draw(low.y, high.y);
    return (Vec3){x, y, draw(low.z, high.z)};
}

// Some are in the robot's way, and some beyond the pool's walls.
Vec3 layout_draw_place(void) {
    double reach = chance(0.6) ? 3.5 : 9;
    return draw_between((Vec3){-reach, -reach, 0.3}, (Vec3){reach, reach, 1.5});
}

static Solid draw_solid(void) {
    Solid solid = {.present = true, .is_box = chance(0.3)};
    solid.centre = layout_draw_place();
    solid.half = draw_between((Vec3){0.3, 0.05, 0.5}, (Vec3){1.4, 2.5, 1.5});
    solid.yaw = draw(-180, 180) * DEGREE;
    return solid;
}

static Ranger draw_ranger(void) {
    Ranger ranger = {.position = draw_between((Vec3){-0.3, -0.2, -0.1}, (Vec3){0.3, 0.2, 0.1})};
    double pitch = chance(0.25) ? 80 : 5;
    ranger.rpy = vec_scale(draw_between((Vec3){0, -pitch, -180}, (Vec3){0, pitch, 180}), DEGREE);
    ranger.min = draw(0.05, 0.4);
    ranger.max = draw(4, 25);
    return ranger;
}

Layout layout_draw(void) {
    static const FusionMode modes[] = {FUSION_MIN, FUSION_MIN, FUSION_OPEN, FUSION_OPEN,
                                       FUSION_VIRTUAL};
    Layout layout = {.mode = modes[pick(COUNT_OF(modes))]};
    if (chance(0.85))
        layout.pool = draw_between((Vec3){5.2, 5.2, 1.6}, (Vec3){14, 9, 4});
    layout.seabed = chance(0.4) ? draw(1.5, 6) : INFINITY;
    layout.buoy = draw_solid();
    layout.solid_count = 1 + pick(MOST_SOLIDS);
    for (size_t i = 0; i < layout.solid_count; i++)
        layout.solids[i] = draw_solid();
    layout.ranger_count = 1 + pick(MOST_RANGERS);
    for (size_t i = 0; i < layout.ranger_count; i++)
        layout.rangers[i] = draw_ranger();
    return layout;
}

void solid_text(const Solid *solid, const char *name, char text[SOLID_TEXT_SIZE]) {
    char shape[SOLID_TEXT_SIZE / 2];
    if (solid->is_box)
        snprintf(shape, sizeof shape, "box, size: [%.2f, %.2f, %.2f], rpy: [0, 0, %.2f]",
                 2 * solid->half.x, 2 * solid->half.y, 2 * solid->half.z, solid->yaw / DEGREE);
    else
        snprintf(shape, sizeof shape, "sphere, radius: %.2f", solid->half.x);
    snprintf(text, SOLID_TEXT_SIZE, "{name: %s, shape: %s, position: [%.2f, %.2f, %.2f]}", name,
             shape, solid->centre.x, solid->centre.y, solid->centre.z);
}

char *layout_text(const Layout *layout, const char *team) {
    char *text = NULL, solid[SOLID_TEXT_SIZE], name[NAME_SIZE];
    size_t size = 0;
    FILE *file = memory_checked(open_memstream(&text, &size));
    fprintf(file, "format: 1\nname: %s\n", team);
    if (layout->pool.z > 0)
        fprintf(file, "pool: {size: [%.2f, %.2f, %.2f]}\n", layout->pool.x, layout->pool.y,
                layout->pool.z);
    if (isfinite(layout->seabed))
        fprintf(file, "seabed: {depth: %.2f}\n", layout->seabed);
    solid_text(&layout->buoy, "buoy", solid);
    fprintf(file, "obstacles:\n  - %s\n", solid);
    for (size_t i = 0; i < layout->solid_count; i++) {
        snprintf(name, sizeof name, "%s-%zu", team, i);
        solid_text(&layout->solids[i], name, solid);
        fprintf(file, "  - %s\n", solid);
    }
    fprintf(file, "robots:\n  - name: rov\n    radius: 0.3\n    fusion: %s\n    sensors:\n",
            FUSION_MODE_NAMES[layout->mode]);
    for (size_t i = 0; i < layout->ranger_count; i++) {
        const Ranger *ranger = &layout->rangers[i];
        fprintf(file,
                "      - {name: r%zu, type: range, position: [%.2f, %.2f, %.2f], "
                "rpy: [0, %.2f, %.2f], min: %.2f, max: %.2f}\n",
                i, ranger->position.x, ranger->position.y, ranger->position.z,
                ranger->rpy.y / DEGREE, ranger->rpy.z / DEGREE, ranger->min, ranger->max);
    }
    fclose(file);
    return text;
}

static Vec3 yawed(Vec3 v, double yaw) {
    return (Vec3){v.x * cos(yaw) - v.y * sin(yaw), v.x * sin(yaw) + v.y * cos(yaw), v.z};
}

static Vec3 turned(Vec3 v, Vec3 rpy) {
    v = (Vec3){v.x, v.y * cos(rpy.x) - v.z * sin(rpy.x), v.y * sin(rpy.x) + v.z * cos(rpy.x)};
    v = (Vec3){v.x * cos(rpy.y) + v.z * sin(rpy.y), v.y, v.z * cos(rpy.y) - v.x * sin(rpy.y)};
    return yawed(v, rpy.z);
}

Stance stance_of(Vec3 position, Vec3 rpy) {
    Vec3 forward = turned((Vec3){1, 0, 0}, rpy), right = turned((Vec3){0, 1, 0}, rpy);
    return (Stance){position, {forward, right, vec_cross(forward, right)}};
}

static Vec3 from_body(const Stance *stance, Vec3 v) {
    return vec_along(vec_along(vec_scale(stance->axes[0], v.x), stance->axes[1], v.y),
                     stance->axes[2], v.z);
}

Sightline sightline_of(const Stance *stance, const Ranger *ranger) {
    return (Sightline){vec_add(stance->position, from_body(stance, ranger->position)),
                       from_body(stance, turned((Vec3){1, 0, 0}, ranger->rpy))};
}

Sightline sightline_turned(Sightline line, double yaw) {
    return (Sightline){line.from, yawed(line.along, yaw)};
}

// The stretch of a line that lies between pairs of planes.
typedef struct {
    double enters, leaves;
} Passage;

static void narrow(Passage *passage, double from, double along, double low, double high) {
    double to_low = (low - from) / along, to_high = (high - from) / along;
    passage->enters = fmax(passage->enters, fmin(to_low, to_high));
    passage->leaves = fmin(passage->leaves, fmax(to_low, to_high));
}

bool is_in_water(const Layout *layout, Vec3 point) {
    Vec3 pool = layout->pool;
    return point.z > 0 && (pool.z == 0 || (fabs(point.x) < pool.x / 2 &&
                                           fabs(point.y) < pool.y / 2 && point.z < pool.z));
}

double pool_range(const Layout *layout, Sightline line) {
    Vec3 pool = layout->pool.z > 0 ? layout->pool : (Vec3){INFINITY, INFINITY, INFINITY};
    Passage water = {0, INFINITY};
    narrow(&water, line.from.x, line.along.x, -pool.x / 2, pool.x / 2);
    narrow(&water, line.from.y, line.along.y, -pool.y / 2, pool.y / 2);
    narrow(&water, line.from.z, line.along.z, 0, pool.z);
    return water.leaves;
}

// 0 from inside.
static double solid_range(const Solid *solid, Sightline line, double swelling) {
    if (!solid->present)
        return INFINITY;
    Vec3 from = vec_sub(line.from, solid->centre), along = line.along;
    Vec3 half = vec_add(solid->half, (Vec3){swelling, swelling, swelling});
    Passage inside = {0, INFINITY};
    if (solid->is_box) {
        from = yawed(from, -solid->yaw);
        along = yawed(along, -solid->yaw);
        narrow(&inside, from.x, along.x, -half.x, half.x);
        narrow(&inside, from.y, along.y, -half.y, half.y);
        narrow(&inside, from.z, along.z, -half.z, half.z);
    } else {
        double middle = -vec_dot(from, along);
        double half_chord = sqrt(half.x * half.x - vec_dot(from, from) + middle * middle);
        inside = (Passage){fmax(0, middle - half_chord), middle + half_chord};
    }
    return inside.enters <= inside.leaves ? inside.enters : INFINITY;
}

static double swollen_range(const Layout *layout, const Solid *buoy, const Ranger *ranger,
                            Sightline line, double swelling) {
    double range = solid_range(buoy, line, swelling), pool = pool_range(layout, line);
    for (size_t i = 0; i < layout->solid_count; i++)
        range = fmin(range, solid_range(&layout->solids[i], line, swelling));
    double height = layout->seabed - swelling - line.from.z;
    if (height <= 0 || line.along.z > 0)
        range = fmin(range, height <= 0 ? 0 : height / line.along.z);
    if (layout->mode == FUSION_VIRTUAL)
        range = fmin(range, pool);
    if (range >= ranger->max + swelling || (layout->mode == FUSION_MIN && range > pool))
        return INFINITY;
    return fmax(range, ranger->min);
}

double ghost_range(const Layout *layout, const Solid *buoy, const Ranger *ranger, Sightline line) {
    double nearest = swollen_range(layout, buoy, ranger, line, HAIR);
    double farthest = swollen_range(layout, buoy, ranger, line, -HAIR);
    return nearest == farthest || farthest - nearest < 20 * HAIR ? (nearest + farthest) / 2 : NAN;
}
