// These files differ in syntax but agree in shape: a key, then numbers, which in a matrix come
// after its `data`. So one scanner reads them all, including OpenCV's YAML, which is not YAML.
#include "scene/calibration.h"

#include "base/memory.h"
#include "base/sight.h"
#include "base/text.h"
#include "base/text_file.h"
#include "scene/fields.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LARGEST_FILE = 8 << 20, MOST_NUMBERS = 14, LONGEST_NUMBER = 64 };

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

static void blank_comments(char *text) {
    for (char *at = text; *at; at++) {
        const char *end = at;
        if (*at == '#')
            end += strcspn(at, "\r\n");
        else if (strncmp(at, "<!--", 4) == 0)
            end = strstr(at, "-->") ? strstr(at, "-->") + 3 : strchr(at, '\0');
        memset(at, ' ', (size_t)(end - at));
    }
}

// What follows the first of these keys that the text has, or NULL.
static const char *after_key(const char *text, const char *const *keys) {
    for (; *keys; keys++) {
        size_t length = strlen(*keys);
        for (const char *at = text; (at = strcasestr(at, *keys)); at++) {
            const char *end = at + length;
            bool is_tag = at > text && at[-1] == '<';
            if ((at > text && is_in_word(at[-1])) || is_in_word(*end))
                continue;
            end += strspn(end, "\"' \t");
            if (is_tag || *end == ':' || (length > 1 && (*end == '\r' || *end == '\n')))
                return is_tag ? end + strcspn(end, ">") : end;
        }
    }
    return NULL;
}

// Returns how many follow, up to one more than MOST_NUMBERS.
static size_t read_numbers(const char *at, double numbers[MOST_NUMBERS + 1]) {
    size_t count = 0;
    while (at && count <= MOST_NUMBERS) {
        at += strspn(at, ":>[],\"' \t\r\n");
        if (at[0] == '-' && isspace((unsigned char)at[1])) { // an item of a block list
            at++;
            continue;
        }
        char word[LONGEST_NUMBER] = "";
        size_t length = strcspn(at, "<]},\"' \t\r\n");
        if (length >= sizeof word || !text_to_number(memcpy(word, at, length), &numbers[count]) ||
            !isfinite(numbers[count]))
            break;
        count++;
        at += length;
    }
    return count;
}

static size_t read_matrix(const char *text, const char *const *keys,
                          double numbers[MOST_NUMBERS + 1]) {
    const char *at = after_key(text, keys);
    size_t count = read_numbers(at, numbers);
    bool is_empty_list = at && at[strspn(at, ": ")] == '[';
    return count > 0 || !at || is_empty_list ? count
                                             : read_numbers(after_key(at, WORDS("data")), numbers);
}

static bool read_size(const char *text, Lens *lens, Error *error) {
    double size[MOST_NUMBERS + 2] = {0};
    if (read_numbers(after_key(text, WORDS("image_width", "imageWidth", "width")), size))
        read_numbers(after_key(text, WORDS("image_height", "imageHeight", "height")), size + 1);
    else if (!read_matrix(text, WORDS("image_size", "imageSize", "cameraResolution"), size))
        return true;
    for (size_t i = 0; i < 2; i++)
        if (size[i] < 1 || size[i] > LONGEST_FRAME_SIDE || size[i] != floor(size[i]))
            return FAIL(error, ERROR_INPUT, "it is for pictures of %g by %g; check its size",
                        size[0], size[1]);
    lens->width = (size_t)size[0];
    lens->height = (size_t)size[1];
    return true;
}

static bool read_intrinsics(const char *text, Lens *lens, Error *error) {
    double k[MOST_NUMBERS + 1];
    size_t count =
        read_matrix(text, WORDS("camera_matrix", "cameraMatrix", "camera matrix", "K", "mtx"), k);
    if (count != 9)
        return FAIL(error, ERROR_INPUT,
                    "it has no 'camera_matrix' of 9 numbers; give a file that OpenCV or ROS wrote");
    if (!(k[0] >= 1e-3 && k[4] >= 1e-3) || k[3] != 0 || k[6] != 0 || k[7] != 0 || k[8] != 1)
        return FAIL(error, ERROR_INPUT,
                    "its camera matrix is not [fx, 0, cx, 0, fy, cy, 0, 0, 1]; calibrate again");
    if (fabs(k[1]) > 1e-3 * k[0])
        return FAIL(error, ERROR_INPUT,
                    "its pixels are skewed; calibrate with the skew fixed at 0");
    lens->fx = k[0];
    lens->cx = k[2];
    lens->fy = k[4];
    lens->cy = k[5];
    return true;
}

static bool read_model(const char *text, Lens *lens, Error *error) {
    double flag[MOST_NUMBERS + 1];
    if (read_numbers(after_key(text, WORDS("fisheye_model")), flag))
        lens->fisheye = flag[0] != 0;
    const char *at = after_key(text, WORDS("distortion_model"));
    if (!at)
        return true;
    at += strspn(at, ":>\"' \t");
    char model[32] = "", advice[128];
    for (size_t i = 0; i + 1 < sizeof model && is_in_word(at[i]); i++)
        model[i] = at[i];
    const char *const *models = WORDS("plumb_bob", "rational_polynomial", "equidistant", "fisheye");
    int index = text_find(model, models);
    text_suggest(model, models, advice, sizeof advice);
    lens->fisheye = index >= 2;
    return index >= 0 || !model[0] ||
           FAIL(error, ERROR_INPUT, "its distortion model '%s' is not known; %s", model, advice);
}

static bool read_distortion(const char *text, Lens *lens, Error *error) {
    const char *const *keys = WORDS("distortion_coefficients", "dist_coeffs", "distCoeffs",
                                    "dist_coeff", "distortion", "dist", "D");
    double d[MOST_NUMBERS + 1] = {0};
    size_t count = read_matrix(text, keys, d);
    if (!after_key(text, keys))
        return FAIL(error, ERROR_INPUT,
                    "it has no 'distortion_coefficients'; for a perfect lens give [0, 0, 0, 0]");
    if (lens->fisheye
            ? count < 4 || d[4] != 0
            : count != 0 && count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        return FAIL(error, ERROR_INPUT, "it has %zu distortion coefficients; there should be %s",
                    count, lens->fisheye ? "4 for a fisheye" : "4, 5, 8, 12 or 14");
    if (d[12] != 0 || d[13] != 0)
        return FAIL(error, ERROR_INPUT, "its sensor is tilted; calibrate without the tilted model");
    memcpy(lens->distortion, d, sizeof lens->distortion);
    return true;
}

bool calibration_load(const char *path, const char *name, bool fisheye, Lens *lens, Error *error) {
    *lens = (Lens){.fisheye = fisheye};
    char *text = text_file_read_all(path, LARGEST_FILE, error);
    if (text)
        blank_comments(text);
    bool read = text && read_intrinsics(text, lens, error) && read_size(text, lens, error) &&
                read_model(text, lens, error) && read_distortion(text, lens, error);
    free(text);
    if (!read)
        error_prefix(error, "cannot use the calibration %s: ", name);
    return read;
}
