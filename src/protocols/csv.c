#include "protocols/csv.h"

#include "base/memory.h"
#include "protocols/csv_header.h"
#include "protocols/csv_number.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>

// What the file has shown of one decimal mark.
typedef struct {
    bool *proven_in;   // for each column
    bool proven;       // by a number that can be read in only one way
    size_t assumed_at; // the first line on which it was taken for decimal without proof, or 0
} Mark;

struct Csv {
    CsvHeader header;
    size_t usual_count; // of cells: that of the row before
    bool after_header;
    Mark point, comma;
    CsvRecord record;
};

Csv *csv_open(const char *path, const CsvColumn *columns, size_t count, Error *error) {
    TextFile *file = text_file_open(path, error);
    if (!file)
        return NULL;
    Csv *csv = memory_new(1, sizeof *csv);
    csv->record.file = file;
    csv->header = (CsvHeader){
        .columns = columns, .column_count = count, .places = memory_new(count, sizeof(size_t))};
    csv->point.proven_in = memory_new(count, sizeof(bool));
    csv->comma.proven_in = memory_new(count, sizeof(bool));
    csv->after_header = true;
    if (csv_header_find(&csv->header, &csv->record, error))
        return csv;
    csv_close(csv);
    return NULL;
}

void csv_close(Csv *csv) {
    if (!csv)
        return;
    text_file_close(csv->record.file);
    free(csv->header.places);
    free(csv->point.proven_in);
    free(csv->comma.proven_in);
    free(csv);
}

bool csv_has(const Csv *csv, size_t column) {
    return csv->header.places[column] != CSV_ABSENT;
}

void csv_flush_before_waiting(Csv *csv, FILE *output) {
    text_file_flush_before_waiting(csv->record.file, output);
}

const char *csv_text(const Csv *csv, size_t column) {
    size_t place = csv->header.places[column];
    return place < csv->record.count ? csv->record.cells[place].text : "";
}

bool csv_fail(const Csv *csv, size_t column, Error *error, const char *format, ...) {
    char text[sizeof error->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const CsvRecord *record = &csv->record;
    size_t place = csv->header.places[column];
    size_t offset = place < record->count ? record->cells[place].offset : 0;
    return csv_record_fail(record, offset < record->size ? offset : record->size, error, "%s",
                           text);
}

// A row of full width is data if the '#' may be part of its first cell: a label such as #7 in a
// column that the caller ignores, or a spreadsheet's #REF!.
static bool is_comment(const Csv *csv) {
    const CsvRecord *record = &csv->record;
    const char *start = record->raw + record->cells[0].offset;
    if (*start != '#')
        return false;
    if (record->count < csv->header.filled || start[1] == ' ')
        return true;
    for (size_t column = 0; column < csv->header.column_count; column++)
        if (csv->header.places[column] == 0)
            return !isupper((unsigned char)start[1]) && start[1] != '#';
    return false;
}

static bool is_digits(const char *text) {
    return *text && text[strspn(text, "0123456789")] == '\0';
}

// The first cell that, with the next, could be one number cut at its decimal comma; or NULL.
static const CsvCell *find_cut_number(const CsvRecord *record) {
    for (size_t i = 0; i + 1 < record->count; i++) {
        const CsvCell *cell = &record->cells[i], *next = cell + 1;
        if (is_digits(cell->text + (*cell->text == '-')) && is_digits(next->text) &&
            next->offset == cell->offset + strlen(cell->text) + 1)
            return cell;
    }
    return NULL;
}

// Spare empty cells are harmless, unless a decimal comma may have pushed an empty last cell along.
static bool check_width(const Csv *csv, Error *error) {
    const CsvRecord *record = &csv->record;
    const CsvHeader *header = &csv->header;
    if (record->count < header->filled)
        return csv_record_fail(record, record->size, error,
                               "this row has %zu cell%s, and the header has %zu; complete the row "
                               "(an empty cell needs its separator too), or remove it",
                               record->count, record->count == 1 ? "" : "s", header->filled);
    CsvNumber spilled;
    bool may_be_shifted = record->count > csv->usual_count ||
                          (record->filled > header->filled &&
                           csv_number_parse(record->cells[record->filled - 1].text, &spilled));
    const CsvCell *cut =
        may_be_shifted && header->separator == ',' ? find_cut_number(record) : NULL;
    if (cut)
        return csv_record_fail(record, cut->offset, error,
                               "this row has %zu cells for %zu columns, so '%.40s,%.40s' may be "
                               "one number; write decimal points, or remove the spare commas",
                               record->count, header->filled, cut[0].text, cut[1].text);
    if (record->filled > header->count)
        return csv_record_fail(record, record->cells[header->count].offset, error,
                               "this row has %zu cells, and the header has %zu; name every column, "
                               "and quote a cell that holds the separator",
                               record->filled, header->count);
    return true;
}

CsvStatus csv_next(Csv *csv, Error *error) {
    const char separators[] = {csv->header.separator, '\0'};
    for (;;) {
        CsvStatus status = csv_record_read(&csv->record, separators, error);
        if (status != CSV_ROW)
            return status;
        csv_record_split(&csv->record, csv->header.separator);
        if (csv->record.filled == 0 || is_comment(csv))
            continue;
        if (csv_header_is_repeated(&csv->header, &csv->record)) {
            if (!csv_header_replace(&csv->header, &csv->record, error))
                return CSV_FAILED;
            csv->after_header = true;
            continue;
        }
        if (csv->after_header) {
            csv->after_header = false;
            csv->usual_count = csv->header.count;
            if (csv_header_is_unit_row(&csv->header, &csv->record))
                continue;
        }
        if (!check_width(csv, error))
            return CSV_FAILED;
        csv->usual_count = csv->record.count;
        return CSV_ROW;
    }
}

static Mark *mark_of(Csv *csv, char mark) {
    return mark == '.' ? &csv->point : &csv->comma;
}

static void learn_marks_from_row(Csv *csv) {
    CsvNumber number;
    for (size_t column = 0; column < csv->header.column_count; column++)
        if (csv_number_parse(csv_text(csv, column), &number) && number.decimal_mark &&
            !number.ambiguous)
            mark_of(csv, number.decimal_mark)->proven = true;
}

// 1,234 and 1.234 are decimals if their column's or file's other numbers say so. Until they do, a
// point is taken for decimal, and so is a comma between semicolons; a later number that belies this
// is an error.
static bool check_decimal_mark(Csv *csv, size_t column, const CsvNumber *number, Error *error) {
    bool is_point = number->decimal_mark == '.';
    Mark *own = mark_of(csv, number->decimal_mark), *other = mark_of(csv, is_point ? ',' : '.');
    const char *text = csv_text(csv, column), *name = csv->header.columns[column].name;
    if (!number->ambiguous) {
        own->proven = own->proven_in[column] = true;
        if (!other->assumed_at || other->proven)
            return true;
        return csv_fail(csv, column, error,
                        "%s is '%.40s', so the %s on line %zu may have marked thousands; use one "
                        "decimal mark throughout, and no thousands separators",
                        name, text, is_point ? "comma" : "point", other->assumed_at);
    }
    if (own->proven_in[column] && !other->proven_in[column])
        return true;
    if (!own->proven)
        learn_marks_from_row(csv);
    bool is_customary = is_point || csv->header.separator == ';';
    if (other->proven || (!own->proven && (!is_customary || other->assumed_at)))
        return csv_fail(csv, column, error,
                        "%s is '%s', where the %s could mark decimals or thousands; write '%s0' "
                        "for decimals, or leave the mark out for thousands",
                        name, text, is_point ? "point" : "comma", text);
    if (!own->proven && !own->assumed_at)
        own->assumed_at = csv->record.line;
    return true;
}

bool csv_number(Csv *csv, size_t column, double *number, Error *error) {
    const char *text = csv_text(csv, column), *name = csv->header.columns[column].name;
    CsvNumber parsed;
    if (!*text)
        return csv_fail(csv, column, error, "%s is empty; write a number", name);
    if (!csv_number_parse(text, &parsed))
        return csv_fail(csv, column, error,
                        "%s is '%.40s', which is not a number; write one like -1.25, with no unit",
                        name, text);
    *number = parsed.value;
    return !parsed.decimal_mark || check_decimal_mark(csv, column, &parsed, error);
}
