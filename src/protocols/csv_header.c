#include "protocols/csv_header.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MOST_ROWS_ABOVE = 1000, LONGEST_TITLE = 256, MOST_LISTED = 64 };

typedef enum { FIT_NONE, FIT_WRONG_UNIT, FIT_LOOSE, FIT_EXACT } Fit;

static bool is_unit(const char *text, const char *unit) {
    static const char *const SPELLINGS[][6] = {
        {"m", "metre", "metres", "meter", "meters"},
        {"s", "sec", "secs", "second", "seconds"},
        {"deg", "degree", "degrees", "\u00b0", "\u00ba"},
    };
    if (!unit)
        return false;
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++)
        for (size_t j = 0; strcmp(unit, SPELLINGS[i][0]) == 0 && SPELLINGS[i][j]; j++)
            if (strcasecmp(text, SPELLINGS[i][j]) == 0)
                return true;
    return strcmp(text, unit) == 0;
}

// Cuts "(m)" or "[m]" from the end of `title` and returns what was inside, or NULL.
static const char *cut_unit(char *title) {
    size_t length = strlen(title);
    if (length == 0 || (title[length - 1] != ')' && title[length - 1] != ']'))
        return NULL;
    char *opening = strrchr(title, title[length - 1] == ')' ? '(' : '[');
    if (!opening)
        return NULL;
    title[length - 1] = *opening = '\0';
    csv_trim(title);
    return csv_trim(opening + 1);
}

// Folds ASCII and the letters of Latin-1, whose capitals are C3 80 to C3 9E in UTF-8.
static int fold(const char *text, size_t at) {
    unsigned char byte = (unsigned char)text[at];
    if (at > 0 && (unsigned char)text[at - 1] == 0xc3 && byte <= 0x9e)
        return byte | 0x20;
    return byte == ' ' || byte == '-' || byte == '\n' ? '_' : tolower(byte);
}

static Fit fit_name(const char *title, const char *name) {
    if (strcmp(title, name) == 0)
        return FIT_EXACT;
    size_t at = 0;
    while (title[at] && name[at] && fold(title, at) == fold(name, at))
        at++;
    return title[at] || name[at] ? FIT_NONE : FIT_LOOSE;
}

// The first title may follow a comment mark, as NumPy and MATLAB write it.
static const char *title_at(const CsvRecord *record, size_t cell) {
    const char *title = record->cells[cell].text;
    return cell == 0 ? title + strspn(title, "#% \t") : title;
}

static Fit fit(const CsvRecord *record, size_t cell, const CsvColumn *column) {
    char copy[LONGEST_TITLE];
    const char *title = title_at(record, cell);
    size_t length = strlen(title);
    Fit whole = fit_name(title, column->name);
    if (whole != FIT_NONE || length >= sizeof copy)
        return whole;
    if (length > 2 && title[0] == '"' && title[length - 1] == '"') // quoted behind a comment mark
        snprintf(copy, sizeof copy, "%.*s", (int)length - 2, title + 1);
    else
        memcpy(copy, title, length + 1);
    const char *unit = cut_unit(copy);
    Fit bare = fit_name(copy, column->name);
    return bare == FIT_NONE || !unit || is_unit(unit, column->unit) ? bare : FIT_WRONG_UNIT;
}

// Like fit(), but a title belongs to the column that it fits best.
static Fit claim(const CsvHeader *header, const CsvRecord *record, size_t cell, size_t column) {
    Fit own = fit(record, cell, &header->columns[column]);
    for (size_t other = 0; own != FIT_NONE && other < header->column_count; other++)
        if (fit(record, cell, &header->columns[other]) > own)
            return FIT_NONE;
    return own;
}

static size_t best_cell(const CsvHeader *header, const CsvRecord *record, size_t column) {
    size_t best = CSV_ABSENT;
    Fit best_fit = FIT_NONE;
    for (size_t cell = 0; cell < record->filled; cell++) {
        Fit this_fit = claim(header, record, cell, column);
        if (this_fit > best_fit) {
            best_fit = this_fit;
            best = cell;
        }
    }
    return best;
}

typedef struct {
    size_t found;   // columns of either kind
    size_t missing; // required ones
} Score;

static Score score(const CsvHeader *header, const CsvRecord *record) {
    Score result = {0};
    for (size_t column = 0; column < header->column_count; column++) {
        if (best_cell(header, record, column) != CSV_ABSENT)
            result.found++;
        else if (!header->columns[column].optional)
            result.missing++;
    }
    return result;
}

static bool check_column(const CsvHeader *header, const CsvRecord *record, size_t column,
                         Error *error) {
    const CsvColumn *wanted = &header->columns[column];
    size_t place = header->places[column];
    const char *title = title_at(record, place);
    size_t offset = record->cells[place].offset;
    Fit best_fit = fit(record, place, wanted);
    if (best_fit == FIT_WRONG_UNIT && !wanted->unit)
        return csv_record_fail(record, offset, error, "'%s' has a unit; name it just '%s'", title,
                               wanted->name);
    if (best_fit == FIT_WRONG_UNIT)
        return csv_record_fail(record, offset, error,
                               "'%s' is not in %s; convert the values and name it '%s (%s)'", title,
                               wanted->unit, wanted->name, wanted->unit);
    for (size_t cell = place + 1; cell < record->filled; cell++)
        if (claim(header, record, cell, column) == best_fit)
            return csv_record_fail(record, record->cells[cell].offset, error,
                                   "the column '%s' appears twice; remove or rename one",
                                   wanted->name);
    for (size_t other = 0; other < column; other++)
        if (header->places[other] == place)
            return csv_record_fail(record, offset, error,
                                   "'%s' could be the column '%s' or '%s'; spell it exactly", title,
                                   header->columns[other].name, wanted->name);
    return true;
}

static bool adopt(CsvHeader *header, const CsvRecord *record, Error *error) {
    header->count = record->count;
    header->filled = record->filled;
    for (size_t column = 0; column < header->column_count; column++) {
        header->places[column] = best_cell(header, record, column);
        if (header->places[column] != CSV_ABSENT && !check_column(header, record, column, error))
            return false;
    }
    return true;
}

static void list_names(const char *const *names, char *text, size_t size) {
    size_t used = 0;
    *text = '\0';
    for (size_t i = 0; names[i] && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, "%s'%.60s'", i ? ", " : "", names[i]);
}

static bool is_spare(const CsvHeader *header, const CsvRecord *record, size_t cell) {
    for (size_t column = 0; column < header->column_count; column++)
        if (fit(record, cell, &header->columns[column]) != FIT_NONE)
            return false;
    return *title_at(record, cell) != '\0';
}

static void explain_missing(const CsvHeader *header, const CsvRecord *record, Error *error) {
    const char *missing[MOST_LISTED + 1] = {""}, *spare[MOST_LISTED + 1] = {0};
    size_t missing_count = 0, spare_count = 0;
    for (size_t i = 0; i < header->column_count && missing_count < MOST_LISTED; i++)
        if (!header->columns[i].optional && best_cell(header, record, i) == CSV_ABSENT)
            missing[missing_count++] = header->columns[i].name;
    for (size_t cell = 0; cell < record->filled && spare_count < MOST_LISTED; cell++)
        if (is_spare(header, record, cell))
            spare[spare_count++] = title_at(record, cell);
    char names[200], others[300], advice[400] = "add to the header what it lacks";
    list_names(missing, names, sizeof names);
    text_suggest(missing[0], spare, others, sizeof others);
    if (others[strlen(others) - 1] == '?' && strchr(others, '\'')) {
        others[strlen(others) - 1] = '\0';
        snprintf(advice, sizeof advice, "the nearest header is %s, so rename that to '%s'",
                 strchr(others, '\''), missing[0]);
    } else if (spare_count > 0) {
        list_names(spare, others, sizeof others);
        snprintf(advice, sizeof advice, "add to the header, or rename from among %s", others);
    }
    csv_record_fail(record, 0, error, "the column%s %s %s missing; %s",
                    missing_count > 1 ? "s" : "", names, missing_count > 1 ? "are" : "is", advice);
}

static void explain_no_header(const CsvHeader *header, const CsvRecord *record, Error *error) {
    char names[300] = "";
    size_t used = 0;
    for (size_t i = 0; i < header->column_count && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? "," : "",
                                 header->columns[i].name);
    error_set(error, ERROR_INPUT,
              "%s:1:1: there is no header in the first %d rows; start with a row that names the "
              "columns, separated by commas, semicolons or tabs: %s",
              text_file_name(record->file), MOST_ROWS_ABOVE, names);
}

// Excel's "sep=;", which may be quoted. Returns the separator, or 0.
static char declared_separator(const CsvRecord *record) {
    const char *text = record->raw + (record->raw[0] == '"');
    if (strncasecmp(text, "sep=", 4) != 0 || text[4] == '"')
        return 0;
    return text[4] == '\t' || ispunct((unsigned char)text[4]) || text[4] == ' ' ? text[4] : 0;
}

// Leaves the record split by the separator that shows the most columns, or else the most cells.
static Score choose_separator(CsvHeader *header, CsvRecord *record, const char *separators) {
    Score best = {0};
    size_t best_count = 0;
    for (const char *separator = separators; *separator; separator++) {
        csv_record_split(record, *separator);
        Score result = score(header, record);
        if (result.found > best.found ||
            (result.found == best.found && record->count > best_count)) {
            best = result;
            best_count = record->count;
            header->separator = *separator;
        }
    }
    csv_record_split(record, header->separator);
    return best;
}

static bool starts_like_number(const char *text) {
    return isdigit((unsigned char)text[*text == '-' || *text == '+']);
}

bool csv_header_find(CsvHeader *header, CsvRecord *record, Error *error) {
    char separators[4] = ",;\t";
    Score nearest = {0};
    Error verdict; // for the likeliest header so far
    explain_no_header(header, record, &verdict);
    for (size_t row = 0; row < MOST_ROWS_ABOVE; row++) {
        CsvStatus status = csv_record_read(record, separators, error);
        if (status == CSV_FAILED)
            return false;
        if (status == CSV_END)
            break;
        if (declared_separator(record)) {
            snprintf(separators, sizeof separators, "%c", declared_separator(record));
            continue;
        }
        Score result = choose_separator(header, record, separators);
        if (result.found > 0 && result.missing == 0)
            return adopt(header, record, error);
        if (result.found > nearest.found) {
            nearest = result;
            explain_missing(header, record, &verdict);
        } else if (nearest.found > nearest.missing && record->filled >= nearest.found &&
                   starts_like_number(record->cells[0].text)) {
            break; // the data has begun, and a live pipe should not be kept waiting
        }
    }
    *error = verdict;
    return false;
}

bool csv_header_is_repeated(const CsvHeader *header, const CsvRecord *record) {
    for (size_t column = 0; column < header->column_count; column++)
        if (header->places[column] < record->count &&
            starts_like_number(record->cells[header->places[column]].text) &&
            !starts_like_number(header->columns[column].name))
            return false;
    Score result = score(header, record);
    return result.found > 0 && result.missing == 0;
}

bool csv_header_replace(CsvHeader *header, const CsvRecord *record, Error *error) {
    for (size_t column = 0; column < header->column_count; column++)
        if ((best_cell(header, record, column) == CSV_ABSENT) !=
            (header->places[column] == CSV_ABSENT))
            return csv_record_fail(record, 0, error,
                                   "of this header and the first, only one has '%s'; give both the "
                                   "same columns, or split the file here",
                                   header->columns[column].name);
    return adopt(header, record, error);
}

bool csv_header_is_unit_row(const CsvHeader *header, const CsvRecord *record) {
    bool has_unit = false;
    for (size_t column = 0; column < header->column_count; column++) {
        size_t place = header->places[column];
        if (place >= record->count || !*record->cells[place].text)
            continue;
        char copy[LONGEST_TITLE];
        snprintf(copy, sizeof copy, "%s", record->cells[place].text);
        const char *bracketed = cut_unit(copy);
        if (strcmp(copy, "-") != 0 &&
            !is_unit(bracketed && !*copy ? bracketed : copy, header->columns[column].unit))
            return false;
        has_unit = true;
    }
    return has_unit;
}
