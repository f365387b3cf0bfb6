#include "managers/sonar/aperture.h"

#include "base/memory.h"

// Of x, in a line array's pattern (sin x / x)^2: at half power, and at a tenth.
static const double HALF_POWER = 1.39156, TENTH_POWER = 2.31858;
// Calm water is a mirror, and sends little back.
static const float SURFACE_REFLECTIVITY = 0.02F;
// So that no layout makes one ping take long.
enum { MOST_RAYS_IN_PING = 1 << 20 };

double main_lobe(double angle, double width) {
    if (angle == 0)
        return 1;
    double x = fabs(angle) < PI / 2 && width > 0 ? HALF_POWER * sin(angle) / sin(width / 2) : PI;
    return fabs(x) < PI ? sin(x) * sin(x) / (x * x) : 0;
}

static size_t split_of(const Pinging *pinging) {
    const SonarLayout *layout = &pinging->ping.layout;
    double width = pinging->sonar->width;
    double span = fabsf(layout->bearings[layout->beams - 1] - layout->bearings[0]);
    bool overlap = layout->beams > 1 && span <= 0.75 * width * (double)(layout->beams - 1);
    return overlap || width == 0 ? 1 : TILE_COLUMNS;
}

void aperture_open(Aperture *aperture, const Pinging *pinging) {
    const SonarSpec *sonar = pinging->sonar;
    size_t split = split_of(pinging), columns = split * pinging->ping.layout.beams;
    size_t rays = sonar->height > 0 ? sonar->rays : 1;
    if (rays * columns > MOST_RAYS_IN_PING)
        rays = MOST_RAYS_IN_PING / columns;
    // The bed straight below a side-scan is so near that even the edge of the lobe shows it.
    double edge = sonar->kind == SONAR_SIDESCAN ? PI : TENTH_POWER;
    double half = asin(lesser(1, edge / HALF_POWER * sin(sonar->height / 2)));
    double top = greater(sonar->tilt - half, -PI / 2), bottom = lesser(sonar->tilt + half, PI / 2);
    *aperture = (Aperture){pinging,
                           pool_sight(pinging->outlook.pool, pinging->eye.position),
                           rays,
                           split,
                           (columns + TILE_COLUMNS - 1) / TILE_COLUMNS,
                           (bottom - top) / (double)rays,
                           memory_new(rays, sizeof(Elevation))};
    double total = 0;
    for (size_t i = 0; i < rays; i++) {
        double angle = top + ((double)i + 0.5) * aperture->step;
        double power = main_lobe(angle - sonar->tilt, sonar->height);
        aperture->elevations[i] =
            (Elevation){(float)cos(angle), (float)sin(angle), (float)(power * power)};
        total += power * power;
    }
    for (size_t i = 0; i < rays; i++)
        aperture->elevations[i].weight /= (float)(total * (double)split);
}

void aperture_close(Aperture *aperture) {
    free(aperture->elevations);
}

Tile tile_new(const Aperture *aperture) {
    size_t count = TILE_COLUMNS * aperture->rays;
    return (Tile){0,
                  memory_new(3 * count, sizeof(float)),
                  memory_new(count, sizeof(float)),
                  memory_new(count, sizeof(RayHit)),
                  memory_new(count, sizeof(Landing)),
                  memory_new(count, sizeof(Landing))};
}

void tile_free(Tile *tile) {
    free(tile->directions);
    free(tile->limits);
    free(tile->hits);
    free(tile->ghost);
    free(tile->pool);
}

void tile_aim(const Aperture *aperture, size_t index, Tile *tile) {
    const SonarLayout *layout = &aperture->pinging->ping.layout;
    size_t left = aperture->split * layout->beams - TILE_COLUMNS * index;
    tile->columns = left < TILE_COLUMNS ? left : TILE_COLUMNS;
    for (size_t column = 0; column < TILE_COLUMNS; column++) {
        // The spare columns of a last tile repeat its first.
        size_t own = column < tile->columns ? column : 0;
        float bearing = layout->bearings[(TILE_COLUMNS * index + own) / aperture->split];
        double place = aperture->split == 1 ? 0 : ((double)column + 0.5) / TILE_COLUMNS - 0.5;
        float aside = (float)(place * aperture->pinging->sonar->width);
        float x = cosf(bearing), y = sinf(bearing), ahead = cosf(aside), across = sinf(aside);
        for (size_t ray = 0; ray < aperture->rays; ray++) {
            Elevation elevation = aperture->elevations[ray];
            float *direction = &tile->directions[3 * (TILE_COLUMNS * ray + column)];
            direction[0] = ahead * elevation.cosine * x - across * y;
            direction[1] = ahead * elevation.cosine * y + across * x;
            direction[2] = ahead * elevation.sine;
        }
    }
}

Vec3 tile_direction(const Aperture *aperture, const Tile *tile, size_t ray) {
    const float *own = &tile->directions[3 * ray];
    return quat_rotate(aperture->pinging->eye.attitude, (Vec3){own[0], own[1], own[2]});
}

static Landing land_on_pool(const Aperture *aperture, Vec3 direction) {
    Vec3 normal = direction;
    double range = pool_exit(&aperture->sight, direction, &normal);
    uint32_t id = normal.z < -0.7 ? ID_WATER_SURFACE : normal.z > 0.7 ? ID_POOL_FLOOR : ID_POOL;
    return (Landing){(float)range, (float)fabs(vec_dot(normal, direction)),
                     id == ID_WATER_SURFACE ? SURFACE_REFLECTIVITY : (float)DEFAULT_REFLECTIVITY,
                     id};
}

void tile_cast(const Aperture *aperture, size_t index, Tile *tile) {
    const Pinging *pinging = aperture->pinging;
    FusionMode fusion = pinging->ping.fusion;
    size_t count = TILE_COLUMNS * aperture->rays;
    tile_aim(aperture, index, tile);
    for (size_t i = 0; i < count; i++) {
        tile->pool[i] = land_on_pool(aperture, tile_direction(aperture, tile, i));
        tile->limits[i] = tile->pool[i].range + 1e-4F; // what lies flat on a wall is not behind it
    }
    // Rays go past the last bin, so that a surface which runs out of range is drawn to the end.
    RayBatch batch = {pinging->eye, tile->directions, count, 1.5 * pinging->ping.layout.end,
                      fusion == FUSION_OPEN ? NULL : tile->limits};
    raycast(&pinging->outlook.surroundings, &batch, tile->hits);
    Landing last = {.id = ID_NOTHING};
    for (size_t i = 0; i < count; i++) {
        const RayHit *hit = &tile->hits[i];
        if (hit->id == ID_NOTHING) {
            tile->ghost[i] =
                fusion == FUSION_VIRTUAL ? tile->pool[i] : (Landing){.range = INFINITY};
            continue;
        }
        const float *way = &tile->directions[3 * i], *normal = hit->normal;
        float incidence = fabsf(way[0] * normal[0] + way[1] * normal[1] + way[2] * normal[2]);
        float reflectivity =
            hit->id == last.id ? last.reflectivity : (float)pinging_reflectivity(pinging, hit->id);
        tile->ghost[i] = last = (Landing){hit->range, incidence, reflectivity, hit->id};
    }
}
