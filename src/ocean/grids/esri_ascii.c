// ESRI's ASCII grid: a few lines of keys and numbers, then the rows from north to south.
#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"
#include "ocean/grids/grid_file.h"

#include <ctype.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

typedef enum {
    KEY_COLUMNS,
    KEY_ROWS,
    KEY_X_CORNER,
    KEY_Y_CORNER,
    KEY_X_CENTRE,
    KEY_Y_CENTRE,
    KEY_CELL,
    KEY_DX,
    KEY_DY,
    KEY_NO_DATA,
    KEYS,
} Key;
static const char *const KEY_NAMES[] = {"ncols",     "nrows",        "xllcorner", "yllcorner",
                                        "xllcenter", "yllcenter",    "cellsize",  "dx",
                                        "dy",        "nodata_value", NULL};

typedef struct {
    char *path;
    TextFile *file;
    const char *text;
    size_t left, line;
    char word[64]; // the next; empty at the end
    double header[KEYS];
} Reader;

static bool next_word(Reader *reader, Error *error) {
    size_t length = 0;
    for (;; reader->text++, reader->left--) {
        if (reader->left == 0 && !text_file_read(reader->file, &reader->text, &reader->left, error))
            return false;
        bool is_blank = reader->left == 0 || (unsigned char)*reader->text <= ' ';
        if (reader->left == 0 || (is_blank && length > 0))
            break;
        reader->line += *reader->text == '\n';
        if (!is_blank && length + 1 < sizeof reader->word)
            reader->word[length++] = *reader->text;
    }
    reader->word[length] = 0;
    return true;
}

// Plain decimals are most of a file, and much faster read here. Some locales write a comma.
static bool word_to_number(char *word, double *number) {
    double digits = 0, scale = 0;
    size_t count = 0;
    char *next = word + (*word == '-');
    for (; count < 15; next++) {
        if (*next >= '0' && *next <= '9') {
            digits = digits * 10 + (*next - '0');
            scale *= 10;
            count++;
        } else if ((*next == '.' || *next == ',') && scale == 0) {
            *next = '.';
            scale = 1;
        } else {
            break;
        }
    }
    *number = (*word == '-' ? -digits : digits) / (scale > 0 ? scale : 1);
    return (count > 0 && !*next) || text_to_number(word, number);
}

static bool refuse_word(Reader *reader, Error *error) {
    text_make_printable(reader->word);
    return FAIL(error, ERROR_INPUT, "has '%s' on line %zu, where a number should be", reader->word,
                reader->line);
}

static bool read_header(Reader *reader, Error *error) {
    text_file_close(reader->file);
    *reader = (Reader){reader->path, text_file_open(reader->path, error), .line = 1};
    for (size_t key = 0; key < KEYS; key++)
        reader->header[key] = key == KEY_NO_DATA ? -9999 : NAN;
    while (reader->file && next_word(reader, error)) {
        for (char *letter = reader->word; *letter; letter++)
            *letter = (char)tolower((unsigned char)*letter);
        int key = text_find(reader->word, KEY_NAMES);
        if (key < 0)
            return true;
        if (!next_word(reader, error))
            return false;
        if (!word_to_number(reader->word, &reader->header[key]))
            return refuse_word(reader, error);
    }
    return false;
}

static bool read_row(const GridFile *file, size_t row, GridWindow window, double *values,
                     Error *error) {
    Reader *reader = file->reader;
    float no_data = (float)reader->header[KEY_NO_DATA]; // it is often written to other digits
    for (size_t column = 0; column < file->columns.count; column++) {
        size_t index = column - window.first_column;
        if (!reader->word[0])
            return FAIL(error, ERROR_INPUT,
                        "ends in row %zu of %zu, so it is cut short; copy or export it again",
                        row + 1, file->rows.count);
        if (row >= window.first_row && index < window.columns) {
            if (!word_to_number(reader->word, &values[index]))
                return refuse_word(reader, error);
            if ((float)values[index] == no_data)
                values[index] = NAN;
        }
        if (!next_word(reader, error))
            return false;
    }
    return true;
}

static bool read_window(GridFile *file, size_t time, size_t level, GridWindow window,
                        const GridSink *sink, Error *error) {
    (void)time, (void)level;
    Reader *reader = file->reader;
    size_t end = window.first_row + window.rows;
    double *values = memory_new(window.columns, sizeof *values);
    bool read = read_header(reader, error);
    for (size_t row = 0; read && row < end; row++)
        if ((read = read_row(file, row, window, values, error)))
            sink->take(sink->context, row, window.first_column, values, window.columns);
    free(values);
    if (read && end == file->rows.count && reader->word[0])
        return FAIL(error, ERROR_INPUT,
                    "has more than its %zu rows of %zu values, from line %zu on; correct 'nrows' "
                    "or 'ncols'",
                    end, file->columns.count, reader->line);
    return read;
}

static void close_reader(void *context) {
    Reader *reader = context;
    text_file_close(reader->file);
    free(reader->path);
    free(reader);
}

static bool is_count(double number) {
    return number >= 1 && number <= LONGEST_AXIS && number == floor(number);
}

static double either(double first, double second) {
    return isnan(first) ? second : first;
}

bool esri_ascii_open(GridFile *file, const char *path, Error *error) {
    Reader *reader = file->reader = memory_new(1, sizeof *reader);
    reader->path = string_copy(path);
    file->close = close_reader;
    file->read = read_window;
    bool has_header = read_header(reader, error);
    const double *header = reader->header;
    double columns = header[KEY_COLUMNS], rows = header[KEY_ROWS];
    if (isnan(columns) && isnan(rows))
        return FAIL(error, ERROR_INPUT,
                    "is not a grid that can be read; use NetCDF, GeoTIFF or ESRI ASCII, unzipped");
    if (!has_header)
        return false;
    if (!is_count(columns) || !is_count(rows))
        return FAIL(error, ERROR_INPUT,
                    "needs whole 'ncols' and 'nrows' from 1 to %d, not %g and %g", LONGEST_AXIS,
                    columns, rows);
    double dx = either(header[KEY_DX], header[KEY_CELL]),
           dy = either(header[KEY_DY], header[KEY_CELL]);
    double west = either(header[KEY_X_CENTRE], header[KEY_X_CORNER] + dx / 2);
    double south = either(header[KEY_Y_CENTRE], header[KEY_Y_CORNER] + dy / 2);
    if (!(dx > 0 && dy > 0 && isfinite(dx + dy + west + south)))
        return FAIL(error, ERROR_INPUT,
                    "needs 'xllcorner', 'yllcorner' and a 'cellsize' above zero before line %zu",
                    reader->line);
    struct stat status;
    if (stat(path, &status) == 0 && (double)status.st_size < 2 * rows * columns)
        return FAIL(error, ERROR_INPUT,
                    "is too short for its %.0f rows of %.0f values, so it is cut short; copy or "
                    "export it again",
                    rows, columns);
    file->columns = ruler_even((size_t)columns, west, dx);
    file->rows = ruler_even((size_t)rows, south + (rows - 1) * dy, -dy);
    return true;
}
