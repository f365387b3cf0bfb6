// Reduces one ping of a scanning sonar, such as a Ping360, to the few ranges at which an echo
// begins. It does not say which of them is a wall.
#ifndef GHOSTPOOL_LOCALIZE_PING_ECHOES_H
#define GHOSTPOOL_LOCALIZE_PING_ECHOES_H

#include "base/sense.h"

enum { MOST_PING_SAMPLES = 2048 };

// Sample i lies at i * step metres. Samples beyond MOST_PING_SAMPLES are ignored, and a step that
// is not a positive number gives no echoes.
Echoes ping_echoes(const uint8_t *samples, size_t count, double step);

#endif
