#include "ocean/grids/world_file.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

// The steps from one cell to the next, and then the centre of the first.
enum { COLUMN_X, COLUMN_Y, ROW_X, ROW_Y, FIRST_X, FIRST_Y, TERMS };

static bool read_terms(char *text, double terms[TERMS]) {
    for (char *comma = text; (comma = strchr(comma, ','));) // as some locales write decimals
        *comma = '.';
    for (size_t i = 0; i < TERMS; i++) {
        const char *word = strtok_r(NULL, " \t\r\n", &text);
        if (!word || !text_to_number(word, &terms[i]) || !isfinite(terms[i]))
            return false;
    }
    return true;
}

static void place(Ruler *axis, double first, double step) {
    for (size_t i = 0; i < axis->count; i++)
        axis->values[i] = first + step * axis->values[i];
}

bool world_file_place(char *text, GridFile *file, Error *error) {
    double terms[TERMS];
    if (!text)
        return FAIL(error, ERROR_INPUT,
                    "does not say where it lies; export it as a GeoTIFF, or put its .tfw file "
                    "beside it");
    if (!read_terms(text, terms))
        return FAIL(error, ERROR_INPUT,
                    "has a world file that is not six numbers; export it again");
    if (fabs(terms[COLUMN_Y]) > 1e-9 * fabs(terms[COLUMN_X]) ||
        fabs(terms[ROW_X]) > 1e-9 * fabs(terms[ROW_Y]))
        return FAIL(error, ERROR_INPUT, ROTATED_GRID);
    place(&file->columns, terms[FIRST_X], terms[COLUMN_X]);
    place(&file->rows, terms[FIRST_Y], terms[ROW_Y]);
    return true;
}
