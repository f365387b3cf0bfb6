#include "protocols/nmea.h"

#include <math.h>
#include <string.h>

static const double FOOT = 0.3048, FATHOM = 1.8288;

static Scan scan(const uint8_t *bytes, size_t size) {
    return bytes[0] == '$' ? sentence_scan(bytes, size) : (Scan){SCAN_OTHER, 0};
}

const Framing NMEA_FRAMING = {scan, 4800};

static NmeaKind kind_of(const TextFrame *sentence) {
    if (sentence->size < 7 || sentence->bytes[1] == 'P') // a maker's own sentence
        return NMEA_OTHER;
    if (sentence_field(sentence, 0).size != strlen("$SDDBT"))
        return NMEA_OTHER;
    const char *type = sentence->bytes + 3;
    return strncmp(type, "DBT,", 4) == 0   ? NMEA_DBT
           : strncmp(type, "DPT,", 4) == 0 ? NMEA_DPT
                                           : NMEA_OTHER;
}

static double value_of(const TextFrame *sentence, size_t number) {
    return field_value(sentence, sentence_field(sentence, number));
}

NmeaKind nmea_read_depth(const TextFrame *sentence, double *depth) {
    NmeaKind kind = kind_of(sentence);
    *depth = value_of(sentence, kind == NMEA_DBT ? 3 : 1);
    if (kind == NMEA_DBT && isnan(*depth))
        *depth = value_of(sentence, 1) * FOOT;
    if (kind == NMEA_DBT && isnan(*depth))
        *depth = value_of(sentence, 5) * FATHOM;
    return kind;
}

static void write_in_unit(TextFrame *sentence, size_t number, double depth, double unit) {
    double value = isfinite(depth) ? fmax(depth / unit, 0.01) : NAN; // 0 would mean no bottom
    field_write(sentence, sentence_field(sentence, number), value, 2);
}

void nmea_write_depth(TextFrame *sentence, double depth) {
    if (kind_of(sentence) == NMEA_DBT) {
        write_in_unit(sentence, 1, depth, FOOT);
        write_in_unit(sentence, 3, depth, 1);
        write_in_unit(sentence, 5, depth, FATHOM);
    } else {
        write_in_unit(sentence, 1, depth, 1);
    }
    sentence_seal(sentence);
}
