#include "viewer/signs.h"

Stroke source_stroke(Source source, double width) {
    const Stroke strokes[] = {{COLOUR_REAL, width, LINE_SOLID},
                              {COLOUR_VIRTUAL, width, LINE_DASHED},
                              {COLOUR_STALE, width, LINE_DOTTED}};
    return strokes[source];
}

void source_mark(Easel *easel, Point at, double radius, Source source, double strength) {
    Colour colour = colour_faded(source_stroke(source, 1).colour, strength);
    if (source == SOURCE_REAL)
        easel_disc(easel, at, radius, colour);
    else if (source == SOURCE_VIRTUAL)
        easel_diamond(easel, at, 1.35 * radius, colour);
    else
        easel_cross(easel, at, radius, (Stroke){colour, 1.5, LINE_SOLID});
}

void warning_sign(Easel *easel, Point at, double radius, Colour colour, Colour ink) {
    easel_triangle(easel, (Point){at.x, at.y - radius},
                   (Point){at.x + 1.1 * radius, at.y + 0.85 * radius},
                   (Point){at.x - 1.1 * radius, at.y + 0.85 * radius}, colour);
    easel_line(easel, (Point){at.x, at.y - 0.4 * radius}, (Point){at.x, at.y + 0.25 * radius},
               (Stroke){ink, 0.22 * radius, LINE_SOLID});
    easel_disc(easel, (Point){at.x, at.y + 0.55 * radius}, 0.13 * radius, ink);
}
