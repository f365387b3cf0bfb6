#include "protocols/csv_record.h"

#include "base/memory.h"

#include <stdarg.h>
#include <string.h>

typedef enum { AT_CELL_START, IN_PLAIN_CELL, IN_QUOTES, AFTER_QUOTE } Place;

typedef struct {
    Place place;
    size_t quote_offset; // of the last opening quote
    bool spans_lines;    // since that quote
} Scan;

bool csv_record_fail(const CsvRecord *record, size_t offset, Error *error, const char *format,
                     ...) {
    size_t line = record->line, column = 1;
    for (size_t i = 0; i < offset; i++) {
        if (record->raw[i] == '\n') {
            line++;
            column = 1;
        } else if ((record->raw[i] & 0xc0) != 0x80) {
            column++;
        }
    }
    char text[sizeof error->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return FAIL(error, ERROR_INPUT, "%s:%zu:%zu: %s", text_file_name(record->file), line, column,
                text);
}

static bool fail_open_quote(const CsvRecord *record, const Scan *scan, Error *error) {
    return csv_record_fail(record, scan->quote_offset, error,
                           "this quote is not closed; end the cell with another, or remove it");
}

static bool is_among(char character, const char *characters) {
    for (; *characters; characters++)
        if (*characters == character)
            return true;
    return false;
}

// False if a stray quote has swallowed lines, up to the opening quote of some later cell.
static bool follow_quotes(Scan *scan, char character, size_t offset, const char *separators) {
    if (scan->place == IN_QUOTES) {
        scan->spans_lines |= character == '\n';
        scan->place = character == '"' ? AFTER_QUOTE : IN_QUOTES;
    } else if (is_among(character, separators)) {
        *scan = (Scan){.place = AT_CELL_START};
    } else if (character == '"' && scan->place != IN_PLAIN_CELL) {
        if (scan->place == AT_CELL_START)
            scan->quote_offset = offset;
        scan->place = IN_QUOTES;
    } else if (character == ' ' || character == '\t') {
        scan->place = scan->place == AT_CELL_START ? AT_CELL_START : IN_PLAIN_CELL;
    } else {
        scan->place = IN_PLAIN_CELL;
        return !scan->spans_lines;
    }
    return true;
}

static bool append(CsvRecord *record, Scan *scan, char character, const char *separators,
                   Error *error) {
    if (character == '\0')
        return csv_record_fail(record, record->size, error, "%s",
                               record->line == 1
                                   ? "this is not a text file; save or export it as CSV"
                                   : "there is a zero byte here, so the file is damaged or is not "
                                     "text; remove this line, or export it as CSV");
    if (record->size == CSV_LONGEST_RECORD && scan->place != IN_QUOTES)
        return csv_record_fail(record, 0, error,
                               "this line is longer than %d KiB; put each row on a line of its own",
                               CSV_LONGEST_RECORD / 1024);
    bool in_comment = record->size >= 2 && record->raw[0] == '#' && record->raw[1] == ' ';
    if (record->size == CSV_LONGEST_RECORD ||
        (!in_comment && !follow_quotes(scan, character, record->size, separators)))
        return fail_open_quote(record, scan, error);
    record->raw[record->size++] = character;
    return true;
}

CsvStatus csv_record_read(CsvRecord *record, const char *separators, Error *error) {
    Scan scan = {.place = AT_CELL_START};
    record->line = record->lines_ended + 1;
    record->size = 0;
    for (;;) {
        if (record->unread_size == 0 &&
            !text_file_read(record->file, &record->unread, &record->unread_size, error))
            return CSV_FAILED;
        if (record->unread_size == 0)
            break;
        char character = *record->unread++;
        record->unread_size--;
        bool completes_line_end = record->after_return && character == '\n';
        record->after_return = character == '\r';
        if (completes_line_end)
            continue;
        if (character == '\r' || character == '\n') {
            character = '\n';
            record->lines_ended++;
            if (scan.place != IN_QUOTES)
                break;
        }
        if (!append(record, &scan, character, separators, error))
            return CSV_FAILED;
    }
    record->raw[record->size] = '\0';
    if (scan.place == IN_QUOTES) {
        fail_open_quote(record, &scan, error);
        return CSV_FAILED;
    }
    return record->size > 0 || record->lines_ended >= record->line ? CSV_ROW : CSV_END;
}

// The size of the space that starts (or, `from_end`, ends) the `size` bytes of `text`, or 0.
static size_t space_size(const char *text, size_t size, bool from_end) {
    static const char *const WIDE_SPACES[] = {"\u00a0", "\u2009", "\u200b", "\u202f", "\u3000"};
    if (size == 0)
        return 0;
    unsigned char edge = (unsigned char)text[from_end ? size - 1 : 0];
    if (edge < 0x80)
        return edge <= ' ' && is_among((char)edge, " \t\n\v\f\x1a");
    for (size_t i = 0; i < COUNT_OF(WIDE_SPACES); i++) {
        size_t wide = strlen(WIDE_SPACES[i]);
        if (wide <= size && memcmp(from_end ? text + size - wide : text, WIDE_SPACES[i], wide) == 0)
            return wide;
    }
    return 0;
}

char *csv_trim(char *text) {
    size_t size = strlen(text), space = 0;
    while ((space = space_size(text, size, true)))
        size -= space;
    text[size] = '\0';
    for (; (space = space_size(text, size, false)); size -= space)
        text += space;
    return text;
}

static const char *skip_blanks(const char *at, char separator) {
    while ((*at == ' ' || *at == '\t') && *at != separator)
        at++;
    return at;
}

// Copies one cell to `*to` and returns its end. Quotes that do not enclose all of it are kept, so
// that "1"5 is not read as 15.
static const char *copy_cell(const char *start, char separator, char **to) {
    const char *at = start;
    if (*at == '"') {
        char *text = *to;
        for (at++; *at && (*at != '"' || *++at == '"'); at++)
            *text++ = *at;
        at = skip_blanks(at, separator);
        if (!*at || *at == separator) {
            *to = text;
            return at;
        }
    }
    while (*at && *at != separator)
        at++;
    *to = mempcpy(*to, start, (size_t)(at - start));
    return at;
}

void csv_record_split(CsvRecord *record, char separator) {
    char *to = record->texts;
    record->count = record->filled = 0;
    for (const char *at = record->raw;; at++) {
        char *text = to;
        const char *start = skip_blanks(at, separator);
        at = copy_cell(start, separator, &to);
        *to++ = '\0';
        text = csv_trim(text);
        record->cells[record->count++] = (CsvCell){text, (size_t)(start - record->raw)};
        if (*text)
            record->filled = record->count;
        if (!*at)
            return;
    }
}
