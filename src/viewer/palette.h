// The viewer's colours, from Okabe and Ito's set for the colour-blind. Colour is never the only
// sign: what is real is solid and round, and what is virtual is hatched, dashed or a diamond.
#ifndef GHOSTPOOL_VIEWER_PALETTE_H
#define GHOSTPOOL_VIEWER_PALETTE_H

#include "base/maths.h"

#include <stdint.h>

typedef uint32_t Colour; // 0xRRGGBBAA

#define COLOUR_DEEP 0x0b1622ffu // the background
#define COLOUR_PANEL 0x14222ff2u
#define COLOUR_RULE 0x2b3d4effu
#define COLOUR_TEXT 0xe8eef4ffu
#define COLOUR_DIM 0x93a5b6ffu
#define COLOUR_REAL 0x6cc6f5ffu
#define COLOUR_VIRTUAL 0xf5a81cffu
#define COLOUR_MESSAGE 0xe49cc4ffu
#define COLOUR_STALE 0xa9a9a9ffu
#define COLOUR_BORDER 0x9a7bffffu
#define COLOUR_GOOD 0x2fc79bffu
#define COLOUR_CAUTION 0xf0e442ffu
#define COLOUR_ALARM 0xf0452bffu

static inline Colour colour_faded(Colour colour, double share) {
    return (colour & ~0xffu) | (Colour)((colour & 0xffu) * clamp(share, 0, 1));
}

static inline Colour colour_of(const uint8_t rgb[3]) {
    return (Colour)rgb[0] << 24 | (Colour)rgb[1] << 16 | (Colour)rgb[2] << 8 | 0xffu;
}

#endif
