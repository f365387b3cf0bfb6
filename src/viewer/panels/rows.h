// The lines of text that panels are made of.
#ifndef GHOSTPOOL_VIEWER_PANELS_ROWS_H
#define GHOSTPOOL_VIEWER_PANELS_ROWS_H

#include "viewer/sight.h"

enum { ROW_HEIGHT = 17 };

// Writes a name at the left and a value at the right, and takes the row off the top of the area.
void row_write(const Sight *sight, Area *area, const char *name, Colour colour, const char *format,
               ...) PRINTF_LIKE(5, 6);

// A remark on the line of the panel's title. `area` is as the panel was given it.
void row_headline(const Sight *sight, Area area, Colour colour, const char *text);

#endif
