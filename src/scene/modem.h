// Modems, and the pingers that disturb them, as a scene describes them. Metres, seconds, radians,
// hertz, and decibels re 1 µPa at 1 m. docs/command-link.md has the keys.
#ifndef GHOSTPOOL_SCENE_MODEM_H
#define GHOSTPOOL_SCENE_MODEM_H

#include "ocean/link_budget.h"
#include "scene/device.h"

enum { LARGEST_PAYLOAD = 4096, MOST_BEACONS = 8, MOST_OUTAGES = 16, MOST_MASTERS = 8 };

typedef enum {
    MEDIUM_ACOUSTIC,
    MEDIUM_RADIO,
    MEDIUM_SATELLITE,
    MEDIUM_OPTICAL,
    MEDIUM_IDEAL,
    MEDIA
} Medium;
extern const char *const MEDIUM_NAMES[];

// What decides an acoustic modem's random losses.
typedef struct {
    bool applies; // if not, all that is in range is heard
    Modulation modulation;
    double margin;   // decibels that echoes and the receiver's own flaws cost
    double shipping; // from 0 to 1
} Budget;

typedef struct {
    double share, length; // random ones: of all time, and of each
    size_t count;
    double spans[MOST_OUTAGES][2];
} Outages;

// Robots that a modem names.
typedef struct {
    size_t count;
    char (*names)[NAME_SIZE];
    Place place;
} NameList;

typedef struct {
    Medium medium;
    int channel;
    double bitrate, range; // either may be INFINITY
    int payload, overhead; // bytes: the most in a packet, and what is added to each
    int queue;             // packets
    double preamble;       // before each packet's bits
    double latency;
    double turnaround; // between hearing a question and answering it
    double capture;    // decibels above all rivals at which a packet survives them

    double frequency, bandwidth, source_level, spreading;
    double doppler; // the fastest closing or opening that it follows, in m/s
    Budget budget;

    double surface; // the deepest that an antenna works
    Outages outages;
    double beam; // a light's full angle about its +x

    // For fixes. The errors are standard deviations.
    bool usbl;
    double bearing_error, range_error;
    double sound_speed; // that it assumes; 0 for the water's at the modem
    NameList beacons;

    bool implied; // the scene lists none, but has its robot send

    bool obeys;       // on a virtual vehicle
    NameList masters; // with none, it obeys anyone
} ModemSpec;

// Sends pulses at its device's `rate`, alike in all directions.
typedef struct {
    double frequency, bandwidth, source_level, pulse;
} PingerSpec;

extern const DeviceKind MODEM_DEVICE, PINGER_DEVICE;

// Whether it is a pinger, or a sonar, which is then described as one.
bool device_pings(const Device *device, PingerSpec *pinger);

extern const char *const MODEM_PRESET_NAMES[];
ModemSpec modem_default(Medium medium);
ModemSpec modem_preset(int preset);

// The seconds that a packet with this many bytes is on the air.
double modem_airtime(const ModemSpec *modem, size_t size);

// Whether two can understand each other.
bool modems_match(const ModemSpec *a, const ModemSpec *b);

// Whether a sound of this band falls in the modem's.
bool modem_hears_band(const ModemSpec *modem, double frequency, double bandwidth);

// The energy of a bit over the noise, for a signal that stands `snr` decibels above the band's.
double modem_bit_energy(const ModemSpec *modem, double snr);

// The signal over the noise, in decibels, in a quiet sea: 10 °C, and a wind of 2 m/s.
double modem_quiet_snr(const ModemSpec *modem, double range);

#endif
