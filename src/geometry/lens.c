#include "geometry/lens.h"

static const double WATER_INDEX = 1.333;
static const double WIDEST_ANGLE = 89 * DEGREE; // from the axis; depth along it must be above zero
static const double CLOSE_ENOUGH = 1e-7, NUDGE = 1e-6;
enum { MOST_STEPS = 30 };

// On the plane one metre ahead.
typedef struct {
    double x, y;
} Spot;

Lens lens_from_fov(size_t width, size_t height, double fov) {
    double focal = (double)width / 2 / tan(fov / 2);
    return (Lens){.width = width,
                  .height = height,
                  .fx = focal,
                  .fy = focal,
                  .cx = ((double)width - 1) / 2,
                  .cy = ((double)height - 1) / 2};
}

Lens lens_resized(const Lens *lens, size_t width, size_t height) {
    double scale = (double)width / (double)lens->width;
    Lens resized = *lens;
    resized.width = width;
    resized.height = height;
    resized.fx *= scale;
    resized.fy *= scale;
    resized.cx = (lens->cx + 0.5) * scale - 0.5;
    resized.cy = (lens->cy - ((double)lens->height - 1) / 2) * scale + ((double)height - 1) / 2;
    return resized;
}

static Spot distort(const double *d, Spot at) {
    double r2 = at.x * at.x + at.y * at.y, xy = 2 * at.x * at.y;
    double radial =
        (1 + r2 * (d[0] + r2 * (d[1] + r2 * d[4]))) / (1 + r2 * (d[5] + r2 * (d[6] + r2 * d[7])));
    return (Spot){
        at.x * radial + d[2] * xy + d[3] * (r2 + 2 * at.x * at.x) + r2 * (d[8] + r2 * d[9]),
        at.y * radial + d[3] * xy + d[2] * (r2 + 2 * at.y * at.y) + r2 * (d[10] + r2 * d[11])};
}

// By Newton's method. Beyond where the polynomial folds back there is no answer.
static bool undistort(const double *distortion, Spot seen, Spot *at) {
    *at = seen;
    for (int step = 0; step < MOST_STEPS; step++) {
        Spot here = distort(distortion, *at), miss = {seen.x - here.x, seen.y - here.y};
        if (fabs(miss.x) + fabs(miss.y) < CLOSE_ENOUGH)
            return true;
        Spot right = distort(distortion, (Spot){at->x + NUDGE, at->y});
        Spot down = distort(distortion, (Spot){at->x, at->y + NUDGE});
        double a = right.x - here.x, b = down.x - here.x, c = right.y - here.y, d = down.y - here.y;
        if (!(a * d - b * c > 0 && a + d > 0))
            return false;
        double scale = NUDGE / (a * d - b * c);
        at->x += (d * miss.x - b * miss.y) * scale;
        at->y += (a * miss.y - c * miss.x) * scale;
    }
    return false;
}

static bool fisheye_ray(const double *k, Spot seen, Vec3 *ray) {
    double wanted = hypot(seen.x, seen.y), angle = wanted;
    for (int step = 0; step < MOST_STEPS; step++) {
        double t = angle * angle;
        double miss = wanted - angle * (1 + t * (k[0] + t * (k[1] + t * (k[2] + t * k[3]))));
        double slope = 1 + t * (3 * k[0] + t * (5 * k[1] + t * (7 * k[2] + t * 9 * k[3])));
        if (!(slope > 0))
            return false;
        if (fabs(miss) < CLOSE_ENOUGH) {
            double aside = wanted > 0 ? sin(angle) / wanted : 0;
            *ray = (Vec3){cos(angle), seen.x * aside, seen.y * aside};
            return angle >= 0 && angle < WIDEST_ANGLE;
        }
        angle += miss / slope;
    }
    return false;
}

// Snell's law, at a port so near the lens that all rays still meet in one point.
static Vec3 refracted(Vec3 in_air) {
    Vec3 aside = vec_scale(in_air, 1 / (WATER_INDEX * vec_length(in_air)));
    return (Vec3){sqrt(1 - aside.y * aside.y - aside.z * aside.z), aside.y, aside.z};
}

bool lens_ray(const Lens *lens, double x, double y, Vec3 *ray) {
    Spot seen = {(x - lens->cx) / lens->fx, (y - lens->cy) / lens->fy}, at = seen;
    if (lens->fisheye ? !fisheye_ray(lens->distortion, seen, ray)
                      : !undistort(lens->distortion, seen, &at))
        return false;
    if (!lens->fisheye)
        *ray = (Vec3){1, at.x, at.y};
    if (lens->flat_port)
        *ray = refracted(*ray);
    return true;
}
