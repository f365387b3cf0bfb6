// What modems are before a scene changes them. docs/command-link.md says which figures are the
// makers' and which are estimates.
#include "base/memory.h"
#include "ocean/absorption.h"
#include "scene/modem.h"

const char *const MEDIUM_NAMES[] = {"acoustic", "radio", "satellite", "optical", "ideal", NULL};
const char *const MODEM_PRESET_NAMES[] = {
    "s2cr-18-34", "micromodem-fsk", "micromodem-psk", "delphis", "m16", "m64", NULL};

static const struct {
    double kilohertz, band_kilohertz, bitrate, range, source_level, preamble, doppler;
    int payload;
    Modulation modulation;
} PRESETS[] = {
    {26, 16, 13900, 3500, 184, 0.1, 5, 1024, MODULATION_BPSK_FADING},
    {25, 5, 80, 4000, 185, 0.5, 3, 32, MODULATION_FSK_FADING},
    {25, 5, 5400, 2000, 185, 0.5, 3, 2048, MODULATION_BPSK_FADING},
    {28, 8, 463, 2000, 168, 0.1, 3, 64, MODULATION_BPSK_FADING},
    {58.5, 10, 10, 1000, 170, 0, 2, 2, MODULATION_FSK_FADING},
    {140, 100, 64, 200, 170, 0, 2, 8, MODULATION_FSK_FADING},
};
_Static_assert(COUNT_OF(PRESETS) + 1 == COUNT_OF(MODEM_PRESET_NAMES), "each has a name");

// A maker's range is a best case: there, in a quiet sea, this share of full packets is lost.
static const double LOSS_AT_RANGE = 0.1;

ModemSpec modem_default(Medium medium) {
    static const struct {
        double bitrate, range, latency;
        int payload;
    } media[MEDIA] = {[MEDIUM_ACOUSTIC] = {1000, 3000, 0, 1024},
                      [MEDIUM_RADIO] = {115200, 5000, 0.02, 1024},
                      [MEDIUM_SATELLITE] = {2400, INFINITY, 10, 340},
                      [MEDIUM_OPTICAL] = {1e6, 50, 0, 1024},
                      [MEDIUM_IDEAL] = {INFINITY, INFINITY, 0, LARGEST_PAYLOAD}};
    return (ModemSpec){.medium = medium,
                       .bitrate = media[medium].bitrate,
                       .range = media[medium].range,
                       .latency = media[medium].latency,
                       .payload = media[medium].payload,
                       .queue = 64,
                       .turnaround = 0.1,
                       .capture = 10,
                       .frequency = 25e3,
                       .bandwidth = 5e3,
                       .source_level = 180,
                       .spreading = 1.5,
                       .doppler = INFINITY,
                       .budget.shipping = 0.5,
                       .surface = 0.5,
                       .beam = 2 * PI,
                       .obeys = true};
}

ModemSpec modem_preset(int preset) {
    ModemSpec modem = modem_default(MEDIUM_ACOUSTIC);
    modem.frequency = PRESETS[preset].kilohertz * 1000;
    modem.bandwidth = PRESETS[preset].band_kilohertz * 1000;
    modem.bitrate = PRESETS[preset].bitrate;
    modem.range = PRESETS[preset].range;
    modem.source_level = PRESETS[preset].source_level;
    modem.preamble = PRESETS[preset].preamble;
    modem.doppler = PRESETS[preset].doppler;
    modem.payload = PRESETS[preset].payload;
    modem.range_error = 0.1;
    modem.budget.applies = true;
    modem.budget.modulation = PRESETS[preset].modulation;
    modem.budget.margin = decibels_of_power(
        modem_bit_energy(&modem, modem_quiet_snr(&modem, modem.range)) /
        energy_for_error_rate(modem.budget.modulation, LOSS_AT_RANGE, 8.0 * modem.payload));
    return modem;
}

double modem_airtime(const ModemSpec *modem, size_t size) {
    return modem->preamble + 8 * ((double)size + modem->overhead) / modem->bitrate;
}

bool modems_match(const ModemSpec *a, const ModemSpec *b) {
    return a->medium == b->medium && a->channel == b->channel && a->frequency == b->frequency;
}

bool modem_hears_band(const ModemSpec *modem, double frequency, double bandwidth) {
    return fabs(modem->frequency - frequency) < (modem->bandwidth + bandwidth) / 2;
}

double modem_bit_energy(const ModemSpec *modem, double snr) {
    return power_of_decibels(snr - modem->budget.margin) * modem->bandwidth / modem->bitrate;
}

double modem_quiet_snr(const ModemSpec *modem, double range) {
    AbsorbingWater water = {10, 35, 10, SEAWATER_PH};
    double absorption = absorption_francois_garrison(modem->frequency / 1000, water) / 1000;
    return modem->source_level - transmission_loss(range, modem->spreading, absorption) -
           ambient_noise(modem->frequency, 0.5, 2) - decibels_of_power(modem->bandwidth);
}
