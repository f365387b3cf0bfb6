#include "base/memory.h"
#include "base/text.h"
#include "scene/modem.h"
#include "scene/read_sonar.h"

// What a sonar sends in directions other than its own: some 25 dB less than in its beam.
static const double SIDE_LOBE_LEVEL = 190;

#define A_LEVEL ((Span){0, 250})

#define ACOUSTIC_KEYS                                                                              \
    "preset", "frequency", "bandwidth", "source_level", "spreading", "modulation", "margin",       \
        "shipping", "doppler", "usbl", "beacons", "range_error", "sound_speed"
#define ANTENNA_KEYS "surface", "outages"

static void read_names(Yaml *yaml, const YamlNode *map, const char *key, size_t most,
                       NameList *names) {
    const YamlNode *list = field_list(yaml, map, key, most);
    *names = (NameList){list->count, memory_new(list->count, NAME_SIZE), field_place(map, key)};
    for (size_t i = 0; i < list->count; i++) {
        if (!name_copy(names->names[i], list->children[i]->text))
            yaml_complain(yaml, list->children[i]->place, "'%s' lists robots; write a name", key);
        for (size_t k = 0; k < i; k++)
            if (text_find(names->names[i], WORDS(names->names[k])) == 0)
                yaml_complain(yaml, list->children[i]->place, "'%s' is listed twice; keep one",
                              names->names[i]);
    }
}

static void read_outages(Yaml *yaml, const YamlNode *modem, Outages *outages) {
    const YamlNode *node = yaml_find(modem, "outages");
    if (node && node->kind == YAML_MAP) {
        outages->length = 30;
        fields_allow(yaml, node, "random outages", WORDS("share", "length"));
        fields_require(yaml, node, "share", "0.1");
        field_number(yaml, node, "share", A_SHARE, &outages->share);
        field_number(yaml, node, "length", (Span){1e-3, 1e6}, &outages->length);
        return;
    }
    const YamlNode *list = field_list(yaml, modem, "outages", MOST_OUTAGES);
    for (; outages->count < list->count; outages->count++) {
        const YamlNode *map = list->children[outages->count];
        double *span = outages->spans[outages->count];
        if (!fields_allow(yaml, map, "an outage", WORDS("from", "until")))
            return;
        span[1] = INFINITY;
        field_number(yaml, map, "from", A_TIME, &span[0]);
        field_number(yaml, map, "until", (Span){span[0], A_TIME.high}, &span[1]);
    }
}

// People write kilohertz.
static void read_band(Yaml *yaml, const YamlNode *map, double *frequency, double *bandwidth) {
    if (field_number(yaml, map, "frequency", (Span){0.1, 5000}, frequency))
        *frequency *= 1000;
    if (field_number(yaml, map, "bandwidth", (Span){0.001, 1000}, bandwidth))
        *bandwidth *= 1000;
}

static void read_fixing(Yaml *yaml, const YamlNode *map, ModemSpec *modem) {
    modem->usbl = field_number(yaml, map, "usbl", (Span){0, 45}, &modem->bearing_error);
    modem->bearing_error *= DEGREE;
    field_number(yaml, map, "range_error", (Span){0, 100}, &modem->range_error);
    field_number(yaml, map, "sound_speed", (Span){1000, 2000}, &modem->sound_speed);
    read_names(yaml, map, "beacons", MOST_BEACONS, &modem->beacons);
    if (yaml_find(map, "beacons") && modem->beacons.count < 3)
        yaml_complain(yaml, modem->beacons.place, "a fix needs three beacons or more; list them");
}

static void read_acoustic(Yaml *yaml, const YamlNode *map, ModemSpec *modem) {
    Budget *budget = &modem->budget;
    read_band(yaml, map, &modem->frequency, &modem->bandwidth);
    budget->applies |= field_number(yaml, map, "source_level", A_LEVEL, &modem->source_level);
    field_number(yaml, map, "spreading", (Span){1, 2}, &modem->spreading);
    field_number(yaml, map, "doppler", (Span){0, 1000}, &modem->doppler);
    if (!budget->applies)
        fields_refuse(yaml, map, WORDS("modulation", "margin", "shipping"),
                      "a modem with a 'source_level' or a 'preset'");
    budget->modulation = (Modulation)field_choice(yaml, map, "modulation", MODULATION_NAMES,
                                                  (int)budget->modulation);
    field_number(yaml, map, "margin", (Span){-100, 100}, &budget->margin);
    field_number(yaml, map, "shipping", A_SHARE, &budget->shipping);
    read_fixing(yaml, map, modem);
}

// Where even the quietest sea leaves a bit far less energy than the noise.
static double reach_of(const ModemSpec *modem) {
    double range = 10;
    while (range < WORLD_REACH && modem_bit_energy(modem, modem_quiet_snr(modem, range)) > 1e-3)
        range *= 1.25;
    return range;
}

static void read_obeys(Yaml *yaml, const YamlNode *map, ModemSpec *modem) {
    const YamlNode *node = yaml_find(map, "obeys");
    if (node && node->kind == YAML_LIST) {
        read_names(yaml, map, "obeys", MOST_MASTERS, &modem->masters);
        modem->obeys = modem->masters.count > 0;
    } else {
        modem->obeys = field_choice(yaml, map, "obeys", WORDS("nobody", "anyone"), 1);
    }
}

static void read_modem(const DeviceText *text, Device *device) {
    Yaml *yaml = text->yaml;
    const YamlNode *map = text->map;
    ModemSpec *modem = device->settings;
    fields_allow(yaml, map, "a modem",
                 WORDS("name", "type", "position", "rpy", "latency", "medium", "channel", "bitrate",
                       "range", "payload", "overhead", "queue", "preamble", "turnaround", "capture",
                       "beam", "obeys", ACOUSTIC_KEYS, ANTENNA_KEYS));
    Medium medium = (Medium)field_choice(yaml, map, "medium", MEDIUM_NAMES, MEDIUM_ACOUSTIC);
    if (medium != MEDIUM_ACOUSTIC)
        fields_refuse(yaml, map, WORDS(ACOUSTIC_KEYS), "an acoustic modem");
    if (medium != MEDIUM_RADIO && medium != MEDIUM_SATELLITE)
        fields_refuse(yaml, map, WORDS(ANTENNA_KEYS), "a radio or satellite modem");
    if (medium != MEDIUM_OPTICAL)
        fields_refuse(yaml, map, WORDS("beam"), "an optical modem");
    int preset = field_choice(yaml, map, "preset", MODEM_PRESET_NAMES, -1);
    *modem = preset < 0 ? modem_default(medium) : modem_preset(preset);
    if (yaml_find(map, "latency"))
        modem->latency = device->latency;
    field_whole(yaml, map, "channel", (Span){0, 255}, &modem->channel);
    field_number(yaml, map, "bitrate", (Span){0.1, 1e10}, &modem->bitrate);
    field_whole(yaml, map, "payload", (Span){1, LARGEST_PAYLOAD}, &modem->payload);
    field_whole(yaml, map, "overhead", (Span){0, 1024}, &modem->overhead);
    field_whole(yaml, map, "queue", (Span){1, 1024}, &modem->queue);
    field_number(yaml, map, "preamble", (Span){0, 60}, &modem->preamble);
    field_number(yaml, map, "turnaround", (Span){0, 60}, &modem->turnaround);
    field_number(yaml, map, "capture", (Span){0.1, 1000}, &modem->capture);
    field_number(yaml, map, "surface", (Span){0, 100}, &modem->surface);
    if (field_number(yaml, map, "beam", (Span){0.1, 360}, &modem->beam))
        modem->beam *= DEGREE;
    read_outages(yaml, map, &modem->outages);
    read_acoustic(yaml, map, modem);
    read_obeys(yaml, map, modem);
    if (!field_number(yaml, map, "range", A_SIZE, &modem->range) && modem->budget.applies &&
        preset < 0)
        modem->range = reach_of(modem);
}

static void clear_modem(void *settings) {
    ModemSpec *modem = settings;
    free(modem->beacons.names);
    free(modem->masters.names);
}

static void read_pinger(const DeviceText *text, Device *device) {
    Yaml *yaml = text->yaml;
    PingerSpec *pinger = device->settings;
    *pinger = (PingerSpec){.bandwidth = 1000, .source_level = 180, .pulse = 0.01};
    fields_allow(yaml, text->map, "a pinger",
                 WORDS("name", "type", "position", "rpy", "rate", "frequency", "bandwidth",
                       "source_level", "pulse"));
    fields_require(yaml, text->map, "frequency", "24");
    read_band(yaml, text->map, &pinger->frequency, &pinger->bandwidth);
    field_number(yaml, text->map, "source_level", A_LEVEL, &pinger->source_level);
    field_number(yaml, text->map, "pulse", (Span){1e-6, 1000}, &pinger->pulse);
}

// A sonar's band is taken to be a tenth of its frequency, and its pulse a millisecond.
bool device_pings(const Device *device, PingerSpec *pinger) {
    if (device->kind == &PINGER_DEVICE)
        *pinger = *(const PingerSpec *)device->settings;
    if (device->kind != &SONAR_DEVICE)
        return device->kind == &PINGER_DEVICE;
    double frequency = 1000 * ((const SonarSpec *)device->settings)->kilohertz;
    *pinger = (PingerSpec){frequency, frequency / 10, SIDE_LOBE_LEVEL, 1e-3};
    return true;
}

static const char *const MODEM_TYPES[] = {"modem", NULL};
static const char *const PINGER_TYPES[] = {"pinger", NULL};

const DeviceKind MODEM_DEVICE = {.types = MODEM_TYPES,
                                 .settings_size = sizeof(ModemSpec),
                                 .read = read_modem,
                                 .clear = clear_modem,
                                 .longest_latency = 3600};
const DeviceKind PINGER_DEVICE = {
    .types = PINGER_TYPES, .settings_size = sizeof(PingerSpec), .read = read_pinger};
