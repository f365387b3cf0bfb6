// The depth sentences of an NMEA 0183 echosounder, from any talker.
#ifndef GHOSTPOOL_PROTOCOLS_NMEA_H
#define GHOSTPOOL_PROTOCOLS_NMEA_H

#include "protocols/sentence.h"

extern const Framing NMEA_FRAMING;

typedef enum { NMEA_OTHER, NMEA_DBT, NMEA_DPT } NmeaKind;

// `depth` is in metres below the transducer, or NaN if the sentence has none.
NmeaKind nmea_read_depth(const TextFrame *sentence, double *depth);

// Writes it in every unit that the sentence has, and seals it. One that is not finite empties them.
void nmea_write_depth(TextFrame *sentence, double depth);

#endif
