#include "geometry/skin.h"
#include "managers/vision/shading.h"

// The camera sets its own exposure and white balance, for a thing at this range and within limits.
static const double METERED_RANGE = 2, DARKEST_LUX = 2;
static const float BALANCE_STRENGTH = 0.75F, MOST_BALANCE = 3;
// The light field sends back about this share of backscatter over attenuation; molecules add some.
static const double VEIL_SHARE = 2, WATER_BACKSCATTER = 0.003;
// Lamps light up about this many metres of the water ahead.
static const double LAMP_GLOW = 6;
// Lit things are about this much brighter than the water behind them.
static const double BRIGHTER_THAN_WATER = 3.5;
// The level that white is exposed to, and the power of the water's colour that tints the light.
static const float WHITE_LEVEL = 0.8F, CAST_STRENGTH = 0.25F;

static Float4 light_of(const uint8_t colour[3]) {
    Float4 light = {0};
    for (int c = 0; c < 3; c++)
        light[c] = srgb_to_linear((float)colour[c] / 255);
    return light;
}

static float brightest(Float4 light) {
    return fmaxf(light[0], fmaxf(light[1], light[2]));
}

// Its light falls to half at the edge of its beam, and to nothing a little beyond.
static Beacon beacon_of(const Lamp *lamp, Pose body_in_camera) {
    Pose pose = pose_compose(body_in_camera, lamp->mount);
    double spread = 2 * (1 - cos(lamp->beam / 2));
    double candelas = lamp->lumens / (PI * spread);
    return (Beacon){
        float4_of(pose.position), float4_of(quat_rotate(pose.attitude, (Vec3){1, 0, 0})),
        light_of(lamp->colour) * (float)candelas, (float)(1 - spread), (float)(1 / spread)};
}

// Returns what the lamps give a thing straight ahead.
static Float4 add_lamps(Lighting *lighting, const Viewing *viewing) {
    const Camera *camera = viewing->camera->settings;
    Pose body_in_camera = pose_compose(pose_inverse(lighting->eye), viewing->shot.pose);
    Float4 ahead = {0};
    for (; lighting->lamp_count < camera->lamp_count; lighting->lamp_count++) {
        Beacon *lamp = &lighting->lamps[lighting->lamp_count];
        *lamp = beacon_of(&camera->lamps[lighting->lamp_count], body_in_camera);
        ahead += lamp->power * (fmaxf(0, (lamp->axis[0] - lamp->edge) * lamp->focus) /
                                (float)(METERED_RANGE * METERED_RANGE));
    }
    return ahead;
}

static void expose(Lighting *lighting, Float4 gain) {
    lighting->daylight *= gain;
    lighting->veil *= gain;
    for (size_t i = 0; i < lighting->lamp_count; i++)
        lighting->lamps[i].power *= gain;
}

static Float4 through_water(const Lighting *lighting, double distance) {
    Float4 left = {0};
    for (int c = 0; c < 3; c++)
        left[c] = (float)exp(-lighting->beam[c] * distance);
    return left;
}

// `white` is how a white thing at the metered range looks.
static Float4 gain_for(Float4 white) {
    float level = fmaxf(brightest(white), (float)DARKEST_LUX);
    Float4 gain = {0};
    for (int c = 0; c < 3; c++)
        gain[c] =
            WHITE_LEVEL / level *
            fminf(powf(brightest(white) / (white[c] + 1e-9F), BALANCE_STRENGTH), MOST_BALANCE);
    return gain;
}

// The real camera has its own exposure and white balance, and its water shows what they are.
static void match_water(Lighting *lighting, Float4 water) {
    float level = fmaxf(brightest(water), 1e-3F);
    Float4 cast = {0};
    for (int c = 0; c < 3; c++)
        cast[c] = powf(fmaxf(water[c] / level, 0.02F), CAST_STRENGTH);
    expose(lighting, cast * (float)clamp(BRIGHTER_THAN_WATER * level, 0.05, 1));
    lighting->veil = water;
}

Lighting lighting_of(const Viewing *viewing, Pose eye) {
    Quat into_camera = quat_inverse(eye.attitude);
    Lighting lighting = {.view = viewing->outlook->view,
                         .eye = eye,
                         .ground = ground_below(eye.position),
                         .sun = float4_of(quat_rotate(into_camera, vec_unit((Vec3){-4, -3, -9}))),
                         .pixel_angle = (float)(1 / viewing->lens.fx)};
    for (int i = 0; i < 3; i++)
        lighting.axes[i] = float4_of(quat_rotate(into_camera, (Vec3){i == 0, i == 1, i == 2}));
    Float4 lamplight = add_lamps(&lighting, viewing), daylight_here = {0};
    Jerlov type = viewing->optics.jerlov;
    double backscatter = WATER_BACKSCATTER + optics_backscatter(type);
    for (LightBand c = 0; c < LIGHT_BANDS; c++) {
        double diffuse = optics_diffuse_attenuation(type, c),
               beam = optics_beam_attenuation(type, c);
        lighting.diffuse[c] = (float)diffuse;
        lighting.beam[c] = (float)beam;
        lighting.daylight[c] = (float)viewing->optics.daylight;
        daylight_here[c] = lighting.daylight[c] * (float)exp(-diffuse * greater(0, eye.position.z));
        lighting.veil[c] =
            (float)(daylight_here[c] * VEIL_SHARE * backscatter / (diffuse + 2 * backscatter) +
                    lamplight[c] * LAMP_GLOW * backscatter * exp(-2 * beam * METERED_RANGE));
    }
    Float4 through = through_water(&lighting, METERED_RANGE);
    expose(&lighting, gain_for((daylight_here + lamplight * through) * through +
                               lighting.veil * (1 - through)));
    if (viewing->shot.has_water)
        match_water(&lighting, light_of(viewing->shot.water));
    return lighting;
}
