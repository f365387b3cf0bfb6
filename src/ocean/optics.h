// How water dims light, by Jerlov's types: oceanic I to III, then coastal 1C to 9C, clearest first.
#ifndef GHOSTPOOL_OCEAN_OPTICS_H
#define GHOSTPOOL_OCEAN_OPTICS_H

typedef enum {
    JERLOV_I,
    JERLOV_IA,
    JERLOV_IB,
    JERLOV_II,
    JERLOV_III,
    JERLOV_1C,
    JERLOV_3C,
    JERLOV_5C,
    JERLOV_7C,
    JERLOV_9C,
    JERLOV_TYPES,
} Jerlov;
extern const char *const JERLOV_NAMES[]; // ends with NULL

typedef enum { LIGHT_RED, LIGHT_GREEN, LIGHT_BLUE, LIGHT_BANDS } LightBand; // 650, 550 and 450 nm

typedef struct {
    Jerlov jerlov;
    double daylight; // lux, just under the surface
} Optics;

// As clear as a pool, on an overcast day.
#define DEFAULT_OPTICS ((Optics){JERLOV_IB, 10000})

// Each is per metre. Daylight that is left d metres down is exp(-d * this).
double optics_diffuse_attenuation(Jerlov type, LightBand band);

// What is left of a beam, or of a picture's contrast, after d metres is exp(-d * this). Jerlov did
// not measure it: it is the diffuse figure and an estimate of the scattering.
double optics_beam_attenuation(Jerlov type, LightBand band);

// The part of that which is scattered back towards the light. Also an estimate.
double optics_backscatter(Jerlov type);

#endif
