#include "ocean/sea_spec.h"

#include "ocean/ruler.h"

SeaSpec sea_spec_default(void) {
    return (SeaSpec){.origin = {45 * DEGREE, 0},
                     .siting = {.scale = {1, 1, 1}, .place = POSE_IDENTITY},
                     .temperature = 13,
                     .salinity = 35,
                     .sound_speed = 1500,
                     .density = 1026,
                     .is_undescribed = true,
                     .earth_field = {25e-6, 0, 43.30127e-6}};
}

double depth_profile_at(const DepthProfile *profile, double depth) {
    double index = ruler_index(&(Ruler){profile->count, (double *)profile->depths}, depth);
    return ruler_value(&(Ruler){profile->count, (double *)profile->values},
                       clamp(index, 0, (double)profile->count - 1));
}
