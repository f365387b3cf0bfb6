#include "localize/ping_simulator.h"

static void add_echo(uint8_t *samples, double range, double strength, double tail) {
    if (!(range >= 0 && range < PING_SAMPLES * PING_STEP))
        return;
    double kept = exp(-PING_STEP / tail);
    for (long i = lround(range / PING_STEP); i < PING_SAMPLES && strength > 4; i++) {
        samples[i] = (uint8_t)lesser(samples[i] + strength, 255);
        strength *= kept;
    }
}

void simulate_ping(const Pool *pool, Pose head, double fan, int background, Random *random,
                   uint8_t samples[PING_SAMPLES]) {
    for (size_t i = 0; i < PING_SAMPLES; i += 8) {
        uint64_t bits = random_bits(random);
        for (size_t j = 0; j < 8; j++, bits >>= 8) {
            int speckle = (int)(bits & 15) + (int)(bits >> 4 & 15) - 15;
            samples[i + j] = (uint8_t)(background + speckle * (background + 8) / 32);
        }
    }
    add_echo(samples, 0, 300, 0.08);
    add_echo(samples, head.position.z, random_between(random, 20, 120), 0.1); // by a side lobe

    // The fan's top and bottom, then three lines across its middle.
    double top = fan / 2 + 0.5 * DEGREE * random_normal(random); // ripples
    const Vec3 lines[] = {
        {1, 0, -tan(top)}, {1, 0, tan(fan / 2)}, {1, -0.015, 0.03}, {1, 0, 0}, {1, 0.015, -0.03}};
    PoolSight sight = pool_sight(pool, head.position);
    bool wall_answers = random_between(random, 0, 1) > 0.1;
    for (size_t i = 0; i < 5; i++) {
        Vec3 normal, direction = quat_rotate(head.attitude, vec_unit(lines[i]));
        double range = pool_exit(&sight, direction, &normal) + 0.02 * random_normal(random);
        double strength = random_between(random, 0.5, 1.5);
        if (fabs(normal.z) > 0.9) // ripples make the surface as loud as a wall
            add_echo(samples, range, strength * (normal.z < 0 ? 100 : 50), 0.3);
        else if (wall_answers)
            add_echo(samples, range, strength * 55 * vec_dot(normal, direction), 0.15);
        if (i == 3) {
            Vec3 bounced = vec_along(direction, normal, -2 * vec_dot(normal, direction));
            PoolSight onward = pool_sight(pool, vec_along(head.position, direction, range - 0.1));
            add_echo(samples, range + pool_exit(&onward, bounced, &normal), strength * 70, 0.2);
        }
    }
    if (random_between(random, 0, 1) < 0.1)
        add_echo(samples, random_between(random, 0.3, 8), 150, 0.1);
}
