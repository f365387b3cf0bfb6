#include "ocean/grids/netcdf_classic.h"

#include "base/maths.h"
#include "base/memory.h"

#include <netcdf.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

// Sizes are doubles, so that none can wrap round.
typedef struct {
    FILE *file;
    double size;
    int version;
    bool damaged;
    size_t dimension_count, capacity;
    double *lengths; // 0 for the dimension of records
    double end;      // of the values that are in no record
    double first_record_end, record_size, last_part;
    size_t record_parts;
} Header;

static double take_number(Header *header, int bytes) {
    double number = 0;
    for (int i = 0; i < bytes && !header->damaged; i++) {
        int byte = getc(header->file);
        header->damaged = byte == EOF;
        number = 256 * number + byte;
    }
    return header->damaged ? 0 : number;
}

static double take_count(Header *header, double most) {
    double count = take_number(header, header->version == 5 ? 8 : 4);
    header->damaged |= count > most;
    return header->damaged ? 0 : count;
}

static double padded(double size) {
    return 4 * ceil(size / 4);
}

static void skip(Header *header, double size) {
    header->damaged |= (double)ftello(header->file) + size > header->size ||
                       fseeko(header->file, (off_t)padded(size), SEEK_CUR) != 0;
}

static void skip_name(Header *header) {
    skip(header, take_count(header, NC_MAX_NAME));
}

static double take_size_of_type(Header *header) {
    static const double sizes[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    double type = take_number(header, 4);
    header->damaged |= type < NC_BYTE || type > (header->version == 5 ? NC_UINT64 : NC_DOUBLE);
    return header->damaged ? 0 : sizes[(size_t)type];
}

static void read_list(Header *header, void (*read_item)(Header *header)) {
    take_number(header, 4); // its tag
    for (size_t left = (size_t)take_count(header, header->size); left && !header->damaged; left--) {
        skip_name(header);
        read_item(header);
    }
}

static void read_dimension(Header *header) {
    header->lengths = memory_reserve(header->lengths, &header->capacity,
                                     header->dimension_count + 1, sizeof(double));
    header->lengths[header->dimension_count++] = take_count(header, 1e15);
}

static void read_attribute(Header *header) {
    double size = take_size_of_type(header);
    skip(header, size * take_count(header, header->size));
}

static void read_variable(Header *header) {
    double size = 1;
    bool in_records = false;
    for (size_t left = (size_t)take_count(header, NC_MAX_VAR_DIMS); left > 0; left--) {
        size_t dimension = (size_t)take_count(header, (double)header->dimension_count - 1);
        if (header->damaged)
            return;
        in_records |= header->lengths[dimension] == 0;
        size *= greater(header->lengths[dimension], 1);
    }
    read_list(header, read_attribute);
    size *= take_size_of_type(header);
    take_count(header, INFINITY); // its size, which large variables cannot state
    double end = take_number(header, header->version == 1 ? 4 : 8) + size;
    header->damaged |= !(end < 1e18);
    if (!in_records) {
        header->end = greater(header->end, end);
        return;
    }
    header->first_record_end = greater(header->first_record_end, end);
    header->record_size += padded(size);
    header->last_part = size;
    header->record_parts++;
}

static double size_declared(Header *header) {
    double records = take_count(header, INFINITY);
    read_list(header, read_dimension);
    read_list(header, read_attribute);
    read_list(header, read_variable);
    double record = header->record_parts == 1 ? header->last_part : header->record_size;
    return greater(header->end,
                   records > 0 ? header->first_record_end + (records - 1) * record : 0);
}

bool netcdf_classic_is_whole(const char *path, Error *error) {
    Header header = {.file = fopen(path, "rbe")};
    if (!header.file)
        return true;
    char start[4] = "";
    struct stat status;
    double needed = 0;
    if (fread(start, 1, 4, header.file) == 4 && memcmp(start, "CDF", 3) == 0 &&
        fstat(fileno(header.file), &status) == 0) {
        header.size = (double)status.st_size;
        header.version = (unsigned char)start[3];
        header.damaged = header.version != 1 && header.version != 2 && header.version != 5;
        needed = size_declared(&header);
    }
    fclose(header.file);
    free(header.lengths);
    if (header.damaged)
        return FAIL(error, ERROR_INPUT,
                    "is damaged or cut short in its header; copy or export it again");
    return needed <= header.size ||
           FAIL(error, ERROR_INPUT,
                "has %.0f of its %.0f bytes, so it is cut short; copy or export it again",
                header.size, needed);
}
