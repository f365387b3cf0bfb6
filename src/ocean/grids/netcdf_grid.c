// Finds a quantity's variable in a NetCDF file, and reads it.
#include "base/maths.h"
#include "base/memory.h"
#include "base/text.h"
#include "ocean/grids/netcdf_axes.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FILLS = 8, MOST_LISTED = 24, USUAL_BLOCK = 512, LONGEST_BLOCK = 4096 };

typedef struct {
    Variable variable;
    int places[ROLES];
    size_t fill_count;
    double fills[MOST_FILLS + 1], valid[2];
    double wrap; // what a negative value lacks, in an unsigned type that is stored as signed
} Reader;

static double default_fill(nc_type type) {
    return type == NC_SHORT    ? NC_FILL_SHORT
           : type == NC_USHORT ? NC_FILL_USHORT
           : type == NC_INT    ? NC_FILL_INT
           : type == NC_UINT   ? NC_FILL_UINT
                               : NC_FILL_DOUBLE;
}

static void read_packing(GridFile *file, Reader *reader) {
    const Variable *variable = &reader->variable;
    Attribute room;
    file->scale = attribute_number(variable, "scale_factor", 1);
    file->offset = attribute_number(variable, "add_offset", 0);
    reader->fills[0] = attribute_number(variable, "_FillValue", default_fill(variable->type));
    reader->fill_count =
        1 + attribute_numbers(variable, "missing_value", reader->fills + 1, MOST_FILLS);
    reader->valid[0] = attribute_number(variable, "valid_min", -INFINITY);
    reader->valid[1] = attribute_number(variable, "valid_max", INFINITY);
    attribute_numbers(variable, "valid_range", reader->valid, 2);
    if (strcasecmp(attribute_text(variable, "_Unsigned", &room), "true") == 0)
        reader->wrap = variable->type == NC_BYTE ? 256 : variable->type == NC_SHORT ? 65536 : 0;
    // Files differ on whether the limits of packed values are themselves packed.
    if (file->scale != 1 || file->offset != 0 || reader->wrap > 0) {
        reader->valid[0] = -INFINITY;
        reader->valid[1] = INFINITY;
    }
    const char *units = attribute_text(variable, "units", &room);
    file->units = units[0] ? string_copy(units) : NULL;
}

static void read_sense(GridFile *file, const Variable *variable) {
    Attribute room;
    const char *positive = attribute_text(variable, "positive", &room);
    file->sense = strcasecmp(positive, "up") == 0     ? SENSE_UP
                  : strcasecmp(positive, "down") == 0 ? SENSE_DOWN
                                                      : SENSE_UNKNOWN;
    const char *standard = attribute_text(variable, "standard_name", &room);
    file->is_thickness = strstr(standard, "thickness") || strstr(variable->name, "thick");
    file->is_along_axes = name_is_along_axes(standard);
    file->is_sense_a_guess = file->sense == SENSE_UNKNOWN;
    if (file->sense == SENSE_UNKNOWN)
        file->sense = sense_of_name(standard);
    if (file->sense == SENSE_UNKNOWN)
        file->sense = sense_of_name(variable->name);
}

static double screened(const Reader *reader, double value) {
    for (size_t i = 0; i < reader->fill_count; i++)
        if ((float)value == (float)reader->fills[i])
            return NAN;
    return value < reader->valid[0] || value > reader->valid[1] ? NAN
           : value < 0                                          ? value + reader->wrap
                                                                : value;
}

// Whole chunks, so that none is unpacked twice.
static size_t block_side(const Reader *reader, Role role) {
    size_t chunks[MOST_DIMENSIONS] = {0};
    int storage = NC_CONTIGUOUS;
    netcdf.nc_inq_var_chunking(reader->variable.file, reader->variable.id, &storage, chunks);
    size_t chunk = storage == NC_CHUNKED ? chunks[reader->places[role]] : 0;
    if (chunk == 0)
        return reader->places[role] == reader->variable.rank - 1 ? LONGEST_BLOCK : 64;
    return chunk > LONGEST_BLOCK ? LONGEST_BLOCK : (USUAL_BLOCK + chunk - 1) / chunk * chunk;
}

static int read_block(const Reader *reader, size_t time, size_t level, GridWindow block,
                      const GridSink *sink) {
    size_t first[MOST_DIMENSIONS] = {0}, count[MOST_DIMENSIONS] = {1, 1, 1, 1, 1, 1, 1, 1};
    const size_t firsts[ROLES] = {block.first_column, block.first_row, level, time};
    for (Role role = 0; role < ROLES; role++)
        if (reader->places[role] >= 0)
            first[reader->places[role]] = firsts[role];
    count[reader->places[ROLE_ROW]] = block.rows;
    count[reader->places[ROLE_COLUMN]] = block.columns;
    double *stored = memory_new((block.rows + 1) * block.columns, sizeof *stored);
    double *line = stored + block.rows * block.columns;
    int status =
        netcdf.nc_get_vara_double(reader->variable.file, reader->variable.id, first, count, stored);
    bool by_rows = reader->places[ROLE_ROW] < reader->places[ROLE_COLUMN];
    for (size_t row = 0; status == NC_NOERR && row < block.rows; row++) {
        for (size_t i = 0; i < block.columns; i++)
            line[i] =
                screened(reader, stored[by_rows ? row * block.columns + i : i * block.rows + row]);
        sink->take(sink->context, block.first_row + row, block.first_column, line, block.columns);
    }
    free(stored);
    return status;
}

static size_t to_block_end(size_t from, size_t side, size_t end) {
    size_t next = (from / side + 1) * side;
    return (next < end ? next : end) - from;
}

static bool read_window(GridFile *file, size_t time, size_t level, GridWindow window,
                        const GridSink *sink, Error *error) {
    const Reader *reader = file->reader;
    size_t height = block_side(reader, ROLE_ROW), width = block_side(reader, ROLE_COLUMN);
    size_t bottom = window.first_row + window.rows, right = window.first_column + window.columns;
    for (GridWindow block = window; block.first_row < bottom; block.first_row += block.rows) {
        block.rows = to_block_end(block.first_row, height, bottom);
        for (block.first_column = window.first_column; block.first_column < right;
             block.first_column += block.columns) {
            block.columns = to_block_end(block.first_column, width, right);
            int status = read_block(reader, time, level, block, sink);
            if (status != NC_NOERR)
                return netcdf_refuse(status, error);
        }
    }
    return true;
}

static bool refuse_choice(int file, Quantity quantity, const char *asked, Error *error) {
    char names[MOST_LISTED][NC_MAX_NAME + 1], advice[320] = "it has no grid at all";
    const char *listed[MOST_LISTED + 1] = {0};
    Variable variable;
    size_t count = 0;
    for (int id = 0; count < MOST_LISTED && variable_by_number(file, id, &variable); id++) {
        if (variable.rank >= 2) {
            listed[count] = memcpy(names[count], variable.name, sizeof variable.name);
            count++;
        }
    }
    if (count > 0)
        text_suggest(asked ? asked : "", listed, advice, sizeof advice);
    return asked
               ? FAIL(error, ERROR_INPUT, "has no variable '%s'; %s", asked, advice)
               : FAIL(error, ERROR_INPUT, "has no variable that is plainly %s; %s",
                      quantity < QUANTITY_SEABED ? "a temperature, a salinity or a current, so "
                                                   "name one as in {file: FILE, temperature: NAME}"
                                                 : "a height, so name one with 'variable'",
                      advice);
}

// The best fit or, for a height, the only grid that there is. -1 for none.
static int choose_variable(int file, Quantity quantity) {
    int best = -1, best_fit = 0, grids = 0, last = -1;
    Variable variable;
    Attribute room;
    for (int id = 0; variable_by_number(file, id, &variable); id++) {
        if (variable.rank < 2)
            continue;
        int fit = quantity_fit(quantity, attribute_text(&variable, "standard_name", &room),
                               variable.name);
        fit = fit > 0 && quantity < QUANTITY_SEABED ? 16 * fit + variable.rank : fit;
        best = fit > best_fit ? id : best;
        best_fit = fit > best_fit ? fit : best_fit;
        grids++;
        last = id;
    }
    return best < 0 && grids == 1 && quantity >= QUANTITY_SEABED ? last : best;
}

static void close_reader(void *context) {
    netcdf.nc_close(((Reader *)context)->variable.file);
    free(context);
}

bool netcdf_open(GridFile *file, const char *path, Quantity quantity, const char *variable,
                 Error *error) {
    int source = 0;
    if (!netcdf_file_open(path, &source, error))
        return false;
    Reader *reader = file->reader = memory_new(1, sizeof *reader);
    reader->variable.file = source;
    file->close = close_reader;
    if (variable && !variable_by_name(source, variable, &reader->variable))
        return refuse_choice(source, quantity, variable, error);
    int id = variable ? reader->variable.id : choose_variable(source, quantity);
    file->is_absent = id < 0 && quantity < QUANTITY_SEABED;
    if (id < 0)
        return netcdf_refuse_curvilinear(source, error) &&
               refuse_choice(source, quantity, NULL, error);
    variable_by_number(source, id, &reader->variable);
    read_packing(file, reader);
    read_sense(file, &reader->variable);
    file->read = read_window;
    return netcdf_read_axes(&reader->variable, file, reader->places, error);
}
