#include "geometry/mesh_screen.h"

#include "base/text.h"
#include "geometry/mesh_import.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { STL_HEADER = 84, STL_TRIANGLE = 50, LONGEST_LINE = 1024 };

bool mesh_check_triangles(double count, Error *error) {
    return count <= MOST_TRIANGLES ||
           FAIL(error, ERROR_INPUT, "it has over %d triangles; simplify it", MOST_TRIANGLES);
}

static bool refuse_as_cut(Error *error) {
    return FAIL(error, ERROR_INPUT, "it is damaged or cut short; copy or export it again");
}

static bool ends_as_stl_text(FILE *stream, size_t size) {
    char end[LONGEST_LINE + 1] = "";
    fseeko(stream, (off_t)(size > LONGEST_LINE ? size - LONGEST_LINE : 0), SEEK_SET);
    if (fread(end, 1, LONGEST_LINE, stream) == 0)
        return false;
    const char *text = text_trim(end), *last_word = strchr(text, '\0');
    while (last_word > text && isalpha((unsigned char)last_word[-1]))
        last_word--;
    return strcasestr(text, "endsolid") || strcasestr(text, "end solid") ||
           strcmp(last_word, "endfacet") == 0;
}

// Read as a count, four bytes of text are far more than a file that is not refused could hold.
bool mesh_screen_stl(FILE *stream, size_t *size, Error *error) {
    uint8_t header[STL_HEADER] = {0};
    bool has_header = fread(header, 1, STL_HEADER, stream) == STL_HEADER;
    size_t count = 0;
    for (size_t i = STL_HEADER; i-- > STL_HEADER - 4;)
        count = count << 8 | header[i];
    if (!has_header || count > (*size - STL_HEADER) / STL_TRIANGLE)
        return ends_as_stl_text(stream, *size) || refuse_as_cut(error);
    if (count < (*size - STL_HEADER) / STL_TRIANGLE)
        return refuse_as_cut(error);
    *size = STL_HEADER + count * STL_TRIANGLE;
    return mesh_check_triangles((double)count, error);
}

// One that is not known counts for nothing.
static double size_of_type(const char *name) {
    static const char *const names[] = {"char",  "uchar",   "int8",   "uint8",   "short", "ushort",
                                        "int16", "uint16",  "int",    "uint",    "int32", "uint32",
                                        "float", "float32", "double", "float64", NULL};
    static const double sizes[] = {1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 4, 4, 8, 8};
    int index = text_find(name, names);
    return index < 0 ? 0 : sizes[index];
}

typedef struct {
    bool is_text, is_whole;
    double items, faces;
    double bytes; // the least that the items take, unless it is text
    double last;  // how many the latest element has
} PlyHeader;

static void read_ply_line(const char *line, PlyHeader *header) {
    char words[5][32] = {""};
    sscanf(line, "%31s %31s %31s %31s %31s", words[0], words[1], words[2], words[3], words[4]);
    header->is_whole = strcmp(words[0], "end_header") == 0;
    if (strcmp(words[0], "format") == 0) {
        header->is_text = strcmp(words[1], "ascii") == 0;
    } else if (strcmp(words[0], "element") == 0) {
        header->last = (double)strtoull(words[2], NULL, 10);
        header->items += header->last;
        header->faces += strcmp(words[1], "face") == 0 ? header->last : 0;
    } else if (strcmp(words[0], "property") == 0 && strcmp(words[1], "list") == 0) {
        double corners = strncmp(words[4], "vertex_ind", 10) == 0 ? 3 : 0;
        header->bytes += header->last * (size_of_type(words[2]) + corners * size_of_type(words[3]));
    } else if (strcmp(words[0], "property") == 0) {
        header->bytes += header->last * size_of_type(words[1]);
    }
}

static double count_lines(FILE *stream) {
    double count = 0;
    int last = '\n';
    for (int letter; (letter = getc_unlocked(stream)) != EOF; last = letter)
        count += letter == '\n';
    return count + (last != '\n');
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a MeshScreen
bool mesh_screen_ply(FILE *stream, size_t *size, Error *error) {
    PlyHeader header = {0};
    char line[LONGEST_LINE];
    while (!header.is_whole && fgets(line, sizeof line, stream))
        read_ply_line(line, &header);
    if (!header.is_whole)
        return refuse_as_cut(error);
    return mesh_check_triangles(header.faces, error) &&
           ((header.is_text ? count_lines(stream) >= header.items
                            : (double)ftello(stream) + header.bytes <= (double)*size) ||
            refuse_as_cut(error));
}
