#include "viewer/panels/rows.h"

#include <stdarg.h>
#include <stdio.h>

void row_write(const Sight *sight, Area *area, const char *name, Colour colour, const char *format,
               ...) {
    char value[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value, sizeof value, format, arguments);
    va_end(arguments);
    double middle = area->y + ROW_HEIGHT / 2.0;
    double taken =
        easel_text(sight->easel, (Point){area->x + area->width, middle},
                   (Type){12, colour, ALIGN_RIGHT, false, area->width - 60}, "%s", value);
    easel_text(sight->easel, (Point){area->x, middle},
               (Type){.size = 12, COLOUR_DIM, .room = area->width - taken - 8}, "%s", name);
    area->y += ROW_HEIGHT;
    area->height -= ROW_HEIGHT;
}

void row_headline(const Sight *sight, Area area, Colour colour, const char *text) {
    easel_text(sight->easel, (Point){area.x + area.width, area.y - 12},
               (Type){12, colour, ALIGN_RIGHT, false, area.width * 0.66}, "%s", text);
}
