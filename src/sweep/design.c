#include "sweep/design.h"

#include "base/memory.h"
#include "base/text.h"
#include "scene/yaml_write.h"

#include <math.h>
#include <string.h>

static void add_value(SweepAxis *axis, const char *text, const char *label) {
    axis->values =
        memory_reserve(axis->values, &axis->capacity, axis->count + 1, sizeof(AxisValue));
    AxisValue *value = &axis->values[axis->count++];
    *value = (AxisValue){string_copy(text), string_copy(label),
                         string_format("%s=%s", axis->path, text), NAN};
    text_make_printable(value->label);
    if (!text_to_number(text, &value->number) || !isfinite(value->number))
        value->number = NAN;
}

static bool read_number(const char *from, const char *end, double *number) {
    char *text = string_format("%.*s", (int)(end - from), from);
    bool read = text_to_number(text, number) && isfinite(*number);
    free(text);
    return read;
}

static bool refuse_range(const char *text, Error *error) {
    return FAIL(error, ERROR_INPUT, "'%s' is not a range; write FIRST..LAST:STEP, as in 0..1:0.25",
                text);
}

static bool add_range(SweepAxis *axis, const char *text, double first, Error *error) {
    const char *second = strstr(text, "..") + 2, *colon = strchrnul(second, ':');
    double last = 0, step = 1;
    if (second[0] == '.' || !read_number(second, colon, &last) ||
        (*colon && !read_number(colon + 1, strchr(colon, '\0'), &step)) || step == 0)
        return refuse_range(text, error);
    if (!*colon && (first != floor(first) || last != floor(last)))
        return FAIL(error, ERROR_INPUT, "'%s' needs a step, as in %s:0.1", text, text);
    step = copysign(step, last - first);
    double steps = floor((last - first) / step + 1e-9);
    if (steps + (double)axis->count >= MOST_RUNS)
        return FAIL(error, ERROR_INPUT, "'%s' has too many values; the limit is %d runs", text,
                    MOST_RUNS);
    for (int i = 0; i <= (int)steps; i++) {
        double value = first + i * step;
        char written[NUMBER_TEXT_SIZE];
        snprintf(written, sizeof written, "%.12g", fabs(value / step) < 1e-9 ? 0 : value);
        add_value(axis, written, written);
    }
    return true;
}

static bool add_item(SweepAxis *axis, const YamlNode *item, Error *error) {
    const char *dots = item->plain ? strstr(item->text, "..") : NULL;
    double first = 0;
    if (dots && read_number(item->text, dots, &first))
        return add_range(axis, item->text, first, error);
    const char *colon = item->plain ? strchr(item->text, ':') : NULL;
    if (colon && read_number(item->text, colon, &first)) // as in MATLAB or Python, which disagree
        return refuse_range(item->text, error);
    char *text = yaml_to_text(item);
    add_value(axis, text, item->kind == YAML_SCALAR ? item->text : text);
    free(text);
    return true;
}

static int compare_values(const void *left, const void *right) {
    return strcmp(((const AxisValue *)left)->text, ((const AxisValue *)right)->text);
}

static bool check_distinct(const SweepAxis *axis, Error *error) {
    AxisValue *sorted = memory_copy(axis->values, axis->count * sizeof *sorted);
    qsort(sorted, axis->count, sizeof *sorted, compare_values);
    bool distinct = true;
    for (size_t i = 1; distinct && i < axis->count; i++)
        distinct = compare_values(&sorted[i - 1], &sorted[i]) != 0 ||
                   FAIL(error, ERROR_INPUT, "%s is given twice; give it once", sorted[i].text);
    free(sorted);
    return distinct;
}

static bool read_values(SweepAxis *axis, const char *values, Error *error) {
    char *list = string_format("[%s]", values);
    Yaml yaml;
    bool read =
        (yaml_parse(&yaml, "", list, error) && yaml.root->kind == YAML_LIST &&
         yaml.root->count > 0) ||
        FAIL(error, ERROR_INPUT,
             "'%s' is not a list of values; write 1,2,5 or 0..1:0.25 or [0,1],[1,0]", values);
    for (size_t i = 0; read && i < yaml.root->count; i++)
        read = add_item(axis, yaml.root->children[i], error);
    yaml_free(&yaml);
    free(list);
    if (read && check_distinct(axis, error))
        return true;
    error_prefix(error, "%s: ", axis->path);
    return false;
}

bool design_add_parameter(Design *design, const char *path_and_values, Error *error) {
    const char *equals = strchr(path_and_values, '=');
    if (!equals || equals == path_and_values || !text_is_printable(path_and_values))
        return FAIL(error, ERROR_INPUT, "'%s' is not PATH=VALUES, as in water.temperature=5,10,20",
                    path_and_values);
    if (design->count == MOST_PARAMETERS)
        return FAIL(error, ERROR_INPUT, "a sweep has at most %d parameters", MOST_PARAMETERS);
    SweepAxis *axis = &design->axes[design->count++];
    axis->path = string_format("%.*s", (int)(equals - path_and_values), path_and_values);
    if (strcmp(axis->path, "seed") == 0)
        return FAIL(error, ERROR_INPUT, "give seeds with --seeds, as in --seeds 1..20");
    for (const SweepAxis *other = design->axes; other < axis; other++)
        if (strcmp(other->path, axis->path) == 0)
            return FAIL(error, ERROR_INPUT, "%s is given twice; join its values with commas",
                        axis->path);
    return read_values(axis, equals + 1, error);
}

static bool is_whole(const char *text) {
    return text[0] && !text[strspn(text, "0123456789")];
}

bool design_set_seeds(Design *design, const char *values, Error *error) {
    SweepAxis *seeds = &design->axes[design->count];
    seeds->path = string_copy("seed");
    if (strcmp(values, "0") == 0)
        return FAIL(error, ERROR_INPUT, "--seeds 0 is no seeds; for the seed 0, write 0..0");
    char *listed = string_format("%s%s", is_whole(values) ? "1.." : "", values);
    bool read = read_values(seeds, listed, error);
    free(listed);
    for (size_t i = 0; read && i < seeds->count; i++)
        read = (is_whole(seeds->values[i].text) && strlen(seeds->values[i].text) < 20) ||
               FAIL(error, ERROR_INPUT, "a seed cannot be '%s'; give whole numbers, as in 1..20",
                    seeds->values[i].label);
    double runs = 1;
    for (size_t i = 0; i <= design->count; i++)
        runs *= (double)design->axes[i].count;
    return read &&
           (runs <= MOST_RUNS ||
            FAIL(error, ERROR_INPUT, "that is %.0f runs; the limit is %d", runs, MOST_RUNS));
}

void design_clear(Design *design) {
    for (SweepAxis *axis = design->axes; axis <= design->axes + design->count; axis++) {
        for (size_t i = 0; i < axis->count; i++) {
            free(axis->values[i].text);
            free(axis->values[i].label);
            free(axis->values[i].setting);
        }
        free(axis->values);
        free(axis->path);
    }
}

size_t design_stride(const Design *design, size_t axis) {
    size_t stride = 1;
    for (size_t later = axis + 1; later <= design->count; later++)
        stride *= design->axes[later].count;
    return stride;
}

size_t design_run_count(const Design *design) {
    return design->axes[0].count * design_stride(design, 0);
}

size_t design_index(const Design *design, size_t axis, size_t run) {
    return run / design_stride(design, axis) % design->axes[axis].count;
}

const AxisValue *design_value(const Design *design, size_t axis, size_t run) {
    return &design->axes[axis].values[design_index(design, axis, run)];
}
