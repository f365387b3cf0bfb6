#include "world/swell.h"

static Vec3 slope_along(const Sea *sea, Vec3 at, Vec3 way, double span, double time) {
    double ahead = sea_surface(sea, vec_along(at, way, span / 2), time);
    double behind = sea_surface(sea, vec_along(at, way, -span / 2), time);
    return vec_scale(way, (ahead - behind) / span);
}

Vec3 swell_slope(const Sea *sea, Pose pose, Vec3 size, double time) {
    if (sea_waves(sea)->count == 0)
        return (Vec3){0, 0, 0};
    Vec3 bow = quat_rotate(pose.attitude, (Vec3){1, 0, 0});
    bow = vec_unit((Vec3){bow.x, bow.y, 0});
    return vec_add(slope_along(sea, pose.position, bow, size.x, time),
                   slope_along(sea, pose.position, (Vec3){-bow.y, bow.x, 0}, size.y, time));
}

double swell_head(const Sea *sea, Vec3 at, double time) {
    const Waves *waves = sea_waves(sea);
    double z = clamp(at.z, 0, waves->depth), head = 0;
    for (const Wave *wave = waves->parts;
         wave < waves->parts + waves->count && wave->number * z < 12; wave++) {
        double k = wave->number; // cosh k(depth - z) / cosh k depth, in a form that cannot overflow
        double share =
            (exp(-k * z) + exp(k * (z - 2 * waves->depth))) / (1 + exp(-2 * k * waves->depth));
        head += wave->amplitude * share *
                cos(k * vec_dot(wave->heading, at) - wave->frequency * time + wave->phase);
    }
    return head;
}
