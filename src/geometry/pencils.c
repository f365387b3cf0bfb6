#include "geometry/pencils.h"

void pencils_add(Pencils *pencils, Pose mount, double max) {
    size_t i = pencils->count++;
    pencils->position[0][i] = mount.position.x;
    pencils->position[1][i] = mount.position.y;
    pencils->position[2][i] = mount.position.z;
    pencils->attitude[0][i] = mount.attitude.w;
    pencils->attitude[1][i] = mount.attitude.x;
    pencils->attitude[2][i] = mount.attitude.y;
    pencils->attitude[3][i] = mount.attitude.z;
    pencils->max[i] = max;
    pencils->spread = greater(pencils->spread, vec_length(mount.position));
    pencils->longest = greater(pencils->longest, lesser(max, 4 * WORLD_REACH));
}

void pencils_cast(const Pencils *pencils, const Pose *body, const Surroundings *surroundings,
                  const Pool *pool, double *ranges) {
    AT_WIDTH(width_in_use(), pencils_cast)(pencils, body, surroundings, pool, ranges);
}
