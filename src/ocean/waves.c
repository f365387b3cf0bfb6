#include "ocean/waves.h"

#include "base/random.h"

static const double GRAVITY = 9.81;
static const double LEAST_HEIGHT = 1e-6; // metres; a lower sea is a calm

double wave_spectrum(const WaveSpec *spec, double frequency) {
    double ratio = spec->frequency / frequency, fourth = ratio * ratio * ratio * ratio;
    double off_peak = (1 / ratio - 1) / (ratio >= 1 ? 0.07 : 0.09);
    return (1 - 0.287 * log(spec->gamma)) * 5 / 16 * spec->height * spec->height * fourth /
           frequency * exp(-1.25 * fourth) * pow(spec->gamma, exp(-off_peak * off_peak / 2));
}

void wave_spec_from_wind(WaveSpec *spec, double wind) {
    spec->height = 2 * sqrt(8.1e-3 / 0.74) * wind * wind / GRAVITY;
    spec->frequency = pow(0.74 / 1.25, 0.25) * GRAVITY / wind;
    spec->gamma = 1;
}

double wave_number(double frequency, double depth) {
    double deep = frequency * frequency / GRAVITY;
    if (deep * depth > 20)
        return deep;
    double number = deep / sqrt(tanh(deep * depth));
    for (int i = 0; i < 6; i++) {
        double share = tanh(number * depth);
        number -= (number * share - deep) / (share + number * depth * (1 - share * share));
    }
    return number;
}

// Each wave stands for a band with an equal share of the energy, and lies anywhere in it, so the
// sea never repeats.
void waves_make(Waves *waves, const WaveSpec *spec, uint64_t seed) {
    enum { STEPS = 4096 };
    *waves = (Waves){.depth = spec->depth};
    if (spec->height < LEAST_HEIGHT)
        return;
    double lowest = 0.5 * spec->frequency, step = 5.5 * spec->frequency / STEPS;
    double below[STEPS + 1] = {0};
    for (size_t i = 0; i < STEPS; i++)
        below[i + 1] = below[i] + step * wave_spectrum(spec, lowest + ((double)i + 0.5) * step);
    Random random = {seed};
    for (size_t i = 0; waves->count < WAVE_COUNT; waves->count++) {
        double share = ((double)waves->count + random_between(&random, 0.25, 0.75)) / WAVE_COUNT;
        while (below[i + 1] < share * below[STEPS])
            i++;
        double within = (share * below[STEPS] - below[i]) / (below[i + 1] - below[i]);
        double frequency = lowest + ((double)i + within) * step;
        double bearing = spec->bearing + spec->spread * random_normal(&random);
        waves->parts[waves->count] = (Wave){sqrt(2 * below[STEPS] / WAVE_COUNT),
                                            frequency,
                                            wave_number(frequency, spec->depth),
                                            random_between(&random, 0, 2 * PI),
                                            {cos(bearing), sin(bearing), 0}};
    }
}

// Once it is within one turn, floats are fine enough, and much faster.
static float phase_of(const Wave *wave, Vec3 at, double time) {
    double phase = wave->number * vec_dot(wave->heading, at) - wave->frequency * time + wave->phase;
    return (float)(phase - 2 * PI * (double)(int64_t)(phase * (0.5 / PI)));
}

double waves_lift(const Waves *waves, Vec3 at, double time) {
    double lift = 0;
    for (size_t i = 0; i < waves->count; i++)
        lift += waves->parts[i].amplitude * cosf(phase_of(&waves->parts[i], at, time));
    return lift;
}

Vec3 waves_velocity(const Waves *waves, Vec3 at, double time) {
    double z = clamp(at.z, 0, waves->depth);
    Vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < waves->count && waves->parts[i].number * z < 12; i++) {
        const Wave *wave = &waves->parts[i];
        double direct = expf((float)(-wave->number * z)), reflected = 0;
        double speed = wave->amplitude * wave->frequency;
        if (wave->number * waves->depth < 12) { // it feels the bed
            double echo = expf((float)(-2 * wave->number * waves->depth));
            reflected = echo / direct;
            speed /= 1 - echo;
        }
        float phase = phase_of(wave, at, time);
        sum = vec_along(sum, wave->heading, speed * (direct + reflected) * cosf(phase));
        sum.z -= speed * (direct - reflected) * sinf(phase);
    }
    return sum;
}
