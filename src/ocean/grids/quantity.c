#include "ocean/grids/quantity.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

const char *const QUANTITY_NAMES[] = {"temperature", "salinity", "northward", "eastward",
                                      "upward",      "seabed",   "ice",       NULL};

// Whether the word is among those that the spaces part, in any case.
static bool is_listed(const char *word, const char *list) {
    size_t length = strlen(word);
    for (; *list; list += strcspn(list, " "), list += *list == ' ')
        if (strcspn(list, " ") == length && strncasecmp(list, word, length) == 0)
            return true;
    return false;
}

#define UP_NAMES                                                                                   \
    "height_above_reference_ellipsoid height_above_mean_sea_level height_above_geoid height "      \
    "surface_altitude bedrock_altitude altitude elevation topo"
#define DOWN_NAMES                                                                                 \
    "sea_floor_depth sea_floor_depth_below_geoid sea_floor_depth_below_mean_sea_level "            \
    "sea_floor_depth_below_sea_surface sea_floor_depth_below_reference_ellipsoid depth deptho h "  \
    "sea_ice_draft draft"

// Standard names, then customary ones.
static const char *const NAMES[QUANTITIES][2] = {
    {"sea_water_temperature sea_water_potential_temperature sea_water_conservative_temperature "
     "sea_surface_temperature",
     "water_temp temperature temp thetao votemper t_an sst"},
    {"sea_water_salinity sea_water_practical_salinity sea_surface_salinity",
     "salinity salt so vosaline s_an sss"},
    {"northward_sea_water_velocity surface_northward_sea_water_velocity", "water_v vo v"},
    {"eastward_sea_water_velocity surface_eastward_sea_water_velocity", "water_u uo u"},
    {"upward_sea_water_velocity", "water_w wo w"},
    {UP_NAMES " " DOWN_NAMES, UP_NAMES " " DOWN_NAMES " z bathymetry bathy band1"},
    {"sea_ice_draft sea_ice_thickness", "draft ice_draft thickness sithick z band1"}};

static const char *const ALONG_AXES[QUANTITY_SEABED] = {
    "", "", "sea_water_y_velocity y_sea_water_velocity",
    "sea_water_x_velocity x_sea_water_velocity", ""};

int quantity_fit(Quantity quantity, const char *standard_name, const char *name) {
    if (is_listed(standard_name, NAMES[quantity][0]))
        return 3;
    if (quantity < QUANTITY_SEABED && is_listed(standard_name, ALONG_AXES[quantity]))
        return 2;
    bool is_of_the_air = strstr(standard_name, "wind") || strncmp(standard_name, "air_", 4) == 0;
    bool is_of_the_ice = strstr(standard_name, "sea_ice_") && quantity != QUANTITY_ICE;
    return !is_of_the_air && !is_of_the_ice && is_listed(name, NAMES[quantity][1]);
}

bool name_is_along_axes(const char *standard_name) {
    return is_listed(standard_name, ALONG_AXES[QUANTITY_NORTHWARD]) ||
           is_listed(standard_name, ALONG_AXES[QUANTITY_EASTWARD]);
}

Sense sense_of_name(const char *name) {
    return is_listed(name, UP_NAMES)     ? SENSE_UP
           : is_listed(name, DOWN_NAMES) ? SENSE_DOWN
                                         : SENSE_UNKNOWN;
}

typedef struct {
    const char *names; // without spaces or underscores
    Unit unit;
} NamedUnit;

static const NamedUnit LENGTHS[] = {{"m metre metres meter meters", {1, 0}},
                                    {"km kilometre kilometres kilometer kilometers", {1000, 0}},
                                    {"cm centimetre centimetres centimeter centimeters", {0.01, 0}},
                                    {"mm", {0.001, 0}},
                                    {"ft foot feet internationalfoot", {0.3048, 0}},
                                    {"ussurveyfoot ussurveyfeet ftus", {1200.0 / 3937, 0}},
                                    {"fathom fathoms", {1.8288, 0}},
                                    {0}};
static const NamedUnit TEMPERATURES[] = {
    {"degc degreec degreesc celsius degreecelsius degreescelsius c °c", {1, 0}},
    {"k kelvin degk degreek degreesk degreekelvin degreeskelvin", {1, -273.15}},
    {"degf degreef degreesf fahrenheit", {5.0 / 9, -160.0 / 9}},
    {0}};
static const NamedUnit SALINITIES[] = {
    {"psu pss pss78 pss-78 1 1e-3 0.001 .001 ppt g/kg gkg-1", {1, 0}}, {0}};
static const NamedUnit SPEEDS[] = {
    {"m/s ms-1 ms^-1 ms**-1 m.s-1 m/sec metersecond-1 meter/second meters/second meter/sec",
     {1, 0}},
    {"cm/s cms-1 cm/sec centimeter/s centimeters/second", {0.01, 0}},
    {"knot knots kt kn", {1852.0 / 3600, 0}},
    {0}};
static const NamedUnit DURATIONS[] = {{"s sec secs second seconds", {1, 0}},
                                      {"ms milliseconds", {1e-3, 0}},
                                      {"nanoseconds", {1e-9, 0}},
                                      {"min mins minute minutes", {60, 0}},
                                      {"h hr hrs hour hours", {3600, 0}},
                                      {"d day days", {86400, 0}},
                                      {"month months", {2629743.831225, 0}}, // as CF has it
                                      {0}};

static bool find_in(const NamedUnit *units, const char *text, size_t size, Unit *unit) {
    char word[48] = "";
    for (size_t i = 0, length = 0; i < size && length + 1 < sizeof word; i++)
        if (text[i] != ' ' && text[i] != '_')
            word[length++] = text[i];
    for (; units->names; units++) {
        if (is_listed(word, units->names)) {
            *unit = units->unit;
            return true;
        }
    }
    return false;
}

bool unit_find(Quantity quantity, const char *text, Unit *unit) {
    const NamedUnit *const units[] = {TEMPERATURES, SALINITIES, SPEEDS, SPEEDS,
                                      SPEEDS,       LENGTHS,    LENGTHS};
    return find_in(units[quantity], text, strlen(text), unit);
}

const char *unit_examples(Quantity quantity) {
    return quantity == QUANTITY_TEMPERATURE ? "degC, K or degF"
           : quantity == QUANTITY_SALINITY  ? "psu or 1e-3"
           : quantity < QUANTITY_SEABED     ? "m/s, cm/s or knots"
                                            : "m, cm, km, feet or fathoms";
}

// Reads digits that follow one of the marks, or is false and moves nothing.
static bool take_part(const char **text, const char *marks, int most, int *part) {
    if (!**text || !strchr(marks, **text) || !isdigit((unsigned char)(*text)[1]))
        return false;
    char *end = NULL;
    long number = strtol(*text + 1, &end, 10);
    if (number > most)
        return false;
    *part = (int)number;
    *text = end;
    return true;
}

bool date_parse(const char *text, double *seconds) {
    char *end = NULL;
    long year = strtol(text, &end, 10);
    int month = 0, day = 0, hour = 0, minute = 0, second = 0, zone = 0, zone_minutes = 0;
    text = end;
    if (year < 0 || year > 9999 || !take_part(&text, "-", 12, &month) ||
        !take_part(&text, "-", 31, &day) || month == 0 || day == 0)
        return false;
    if (take_part(&text, " T", 24, &hour) && take_part(&text, ":", 59, &minute) &&
        take_part(&text, ":", 60, &second) && *text == '.')
        text += 1 + strspn(text + 1, "0123456789");
    text += strspn(text, " ");
    int sign = *text == '-' ? -1 : 1;
    if (take_part(&text, "+-", 1400, &zone))
        take_part(&text, ":", 59, &zone_minutes);
    zone_minutes += zone > 14 ? zone / 100 * 60 + zone % 100 : zone * 60;
    struct tm date = {.tm_year = (int)year - 1900, .tm_mon = month - 1, .tm_mday = day};
    *seconds = (double)timegm(&date) + 3600 * hour + 60 * (minute - sign * zone_minutes) + second;
    return !*text || is_listed(text, "Z UTC GMT 00:00 0:00");
}

bool unit_of_time(const char *text, Unit *unit) {
    const char *since = strcasestr(text, " since ");
    return since && find_in(DURATIONS, text, (size_t)(since - text), unit) &&
           date_parse(since + strlen(" since "), &unit->offset);
}
