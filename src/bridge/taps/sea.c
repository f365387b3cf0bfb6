#include "bridge/taps/sea.h"

#include "host/sea_requests.h"
#include "net/sea_messages.h"
#include "ocean/seawater.h"
#include "protocols/columns.h"
#include "synth/anomaly.h"

#include <string.h>

// Conductivity and sound speed do not add up, and the pool's water is not the scene's. So where the
// line says what that water is, they are worked out afresh.
static void follow_water(const double *real, const SeaReading *ghost, double *fused) {
    double temperature = real[CTD_TEMPERATURE], salinity = real[CTD_SALINITY];
    double pressure = 0.1 * greater(0, ghost->values[CTD_DEPTH]);
    if (isnan(salinity) && !isnan(real[CTD_CONDUCTIVITY]))
        salinity = seawater_salinity(temperature, real[CTD_CONDUCTIVITY], pressure);
    if (!isnan(temperature + salinity)) {
        salinity = greater(0, salinity);
        double warmer = fused[CTD_TEMPERATURE],
               saltier = greater(0, salinity + ghost->anomaly[CTD_SALINITY]);
        fused[CTD_CONDUCTIVITY] =
            real[CTD_CONDUCTIVITY] + (seawater_conductivity(warmer, saltier, pressure) -
                                      seawater_conductivity(temperature, salinity, pressure));
        fused[CTD_SOUND_SPEED] =
            real[CTD_SOUND_SPEED] + (seawater_sound_speed(warmer, saltier, pressure) -
                                     seawater_sound_speed(temperature, salinity, pressure));
    }
    if (fused[CTD_CONDUCTIVITY] < 0)
        fused[CTD_CONDUCTIVITY] = 0;
}

static void record(const SeaTap *self, const SeaReading *ghost, double *real, double *fused) {
    if (!self->recorder)
        return;
    SeaReading none = {.type = self->spec->type};
    Gpool__SeaReading message = draft_sea_reading(self->spec->sensor, ghost ? ghost : &none);
    message.n_real = message.n_fused = message.n_values;
    message.real = real;
    message.fused = fused;
    if (!ghost)
        message.n_values = message.n_anomaly = 0;
    record_sea_reading(self->recorder, synthesizer_robot(self->synthesizer)->name, &message);
}

static Source fuse(SeaTap *self, double *real, double *fused, bool played, double now) {
    const ColumnsSpec *spec = self->spec;
    const Synthesizer *synthesizer = self->synthesizer;
    const SeaReading *ghost = anomalies_find(self->anomalies, spec->type, spec->sensor, now);
    FusionMode mode = played ? FUSION_VIRTUAL : synthesizer_robot_mode(synthesizer);
    memcpy(fused, real, SEA_VALUES * sizeof *real);
    Source source = SOURCE_REAL;
    if (synthesizer_fusion_is_on(synthesizer))
        source = anomaly_fuse(ghost, mode, sea_value_count(spec->type), fused);
    if (source == SOURCE_VIRTUAL && mode != FUSION_VIRTUAL && spec->type == SEA_CTD)
        follow_water(real, ghost, fused);
    self->readings++;
    self->changed += source == SOURCE_VIRTUAL;
    self->stale += source == SOURCE_STALE;
    record(self, ghost, real, fused);
    return source;
}

static bool read_values(const ColumnsSpec *spec, const TextFrame *line, double *values) {
    if (strncmp(line->bytes, spec->starts, strlen(spec->starts)) != 0 || !columns_are_sound(line))
        return false;
    for (size_t i = 0; i < SEA_VALUES; i++) {
        bool has_column = spec->columns[i] != NO_COLUMN;
        values[i] =
            has_column ? columns_read(line, (size_t)spec->columns[i]) * spec->units[i] : NAN;
        if (has_column && isnan(values[i]))
            return false;
    }
    return true;
}

static void take_piece(void *context, const uint8_t *bytes, size_t size, bool is_frame,
                       double now) {
    SeaTap *self = context;
    const ColumnsSpec *spec = self->spec;
    bool is_whole = is_frame && !self->mid_line;
    self->mid_line = bytes[size - 1] != '\r' && bytes[size - 1] != '\n';
    self->lines += is_frame;
    TextFrame line;
    double real[SEA_VALUES], fused[SEA_VALUES];
    if (is_whole)
        text_frame_set(&line, bytes, size);
    if (is_whole && read_values(spec, &line, real) &&
        fuse(self, real, fused, false, now) == SOURCE_VIRTUAL) {
        for (size_t i = 0; i < SEA_VALUES; i++)
            if (spec->columns[i] != NO_COLUMN && fused[i] != real[i])
                columns_write(&line, (size_t)spec->columns[i], fused[i] / spec->units[i]);
        columns_seal(&line);
        wire_broadcast(&self->client, line.bytes, line.size);
    } else {
        wire_broadcast(&self->client, bytes, size);
    }
}

static void pass_to_device(void *context, int peer, const uint8_t *bytes, size_t size,
                           bool datagram, double now) {
    (void)peer, (void)datagram, (void)now;
    wire_broadcast(&((SeaTap *)context)->device, bytes, size);
}

// With no fresh reading it says nothing, as a device that has failed would.
static void play(SeaTap *self, double now) {
    const ColumnsSpec *spec = self->spec;
    double real[SEA_VALUES] = {NAN, NAN, NAN, NAN, NAN}, fused[SEA_VALUES];
    if (fuse(self, real, fused, true, now) != SOURCE_VIRTUAL)
        return;
    TextFrame line = {0};
    for (size_t column = 0; column < spec->column_count; column++) {
        size_t value = 0;
        while (value < SEA_VALUES && spec->columns[value] != (int)column)
            value++;
        text_frame_add(&line, "%s", column == 0 ? spec->starts : ",");
        if (value < SEA_VALUES)
            text_frame_add(
                &line, "%.*f",
                spec->type == SEA_CTD ? 4 : (int)lround(log10(fabs(spec->units[value]))) + 12,
                fused[value] / spec->units[value] + 0.0);
        else if (column > 0 || !spec->starts[0])
            text_frame_add(&line, "0");
    }
    text_frame_add(&line, "\r\n");
    wire_broadcast(&self->client, line.bytes, line.size);
}

Listener sea_tap_device_listener(SeaTap *tap) {
    frame_reader_start(&tap->reader, &COLUMNS_FRAMING, tap->device.seconds_per_byte, take_piece,
                       tap);
    return frame_reader_listener(&tap->reader);
}

Listener sea_tap_client_listener(SeaTap *tap) {
    return (Listener){pass_to_device, NULL, tap};
}

double sea_tap_tick(SeaTap *tap, double now) {
    if (tap->device.write)
        return frame_reader_expire(&tap->reader, now);
    if (now >= tap->due) {
        play(tap, now);
        tap->due = greater(tap->due + 1 / tap->spec->rate, now + 0.5 / tap->spec->rate);
    }
    return tap->due;
}

void sea_tap_flush(SeaTap *tap, double now) {
    for (int peer = 0; tap->device.write && peer < LINK_MOST_PEERS; peer++)
        frame_reader_flush(&tap->reader, peer, now);
}
