#include "record/labels.h"

#include "base/file.h"
#include "base/memory.h"
#include "protocols/jpeg.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <jansson.h>
#include <string.h>

enum { LABELS_FORMAT = 1 };

bool labels_open(const char *folder, unsigned long *next, Error *error) {
    if (!folder_make(folder, error))
        return false;
    DIR *listing = opendir(folder);
    if (!listing)
        return FAIL(error, ERROR_INPUT, "cannot read %s: %s", folder, strerror(errno));
    *next = 1;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        unsigned long number = strtoul(entry->d_name, NULL, 10);
        if (number >= *next && number < 1000000000)
            *next = number + 1;
    }
    closedir(listing);
    return true;
}

static uint16_t mask_value(uint32_t id) {
    return id < UINT16_MAX ? (uint16_t)id : UINT16_MAX;
}

// "buoy-12" is a "buoy".
static size_t class_length(const char *name) {
    size_t whole = strlen(name), length = whole;
    while (length > 0 && isdigit((unsigned char)name[length - 1]))
        length--;
    return length > 1 && length < whole && strchr("-_ ", name[length - 1]) ? length - 1 : whole;
}

static json_t *describe_things(const Labelled *labelled) {
    json_t *things = json_array();
    for (size_t i = 0; i < labelled->thing_count; i++) {
        const SeenThing *thing = &labelled->things[i];
        Box box = labelled->boxes[i];
        if (box.pixels > 0)
            json_array_append_new(things, json_pack("{ss ss% si sI s[iiii]}", "name", thing->name,
                                                    "class", thing->name, class_length(thing->name),
                                                    "mask", mask_value(thing->id), "area",
                                                    (json_int_t)box.pixels, "bbox", (int)box.left,
                                                    (int)box.top, (int)(box.right - box.left + 1),
                                                    (int)(box.bottom - box.top + 1)));
    }
    return things;
}

static bool write_description(const char *path, const char *picture, const char *mask,
                              const Labelled *labelled, Error *error) {
    Vec3 at = labelled->pose.position;
    Vec3 rpy = vec_scale(quat_to_rpy(labelled->pose.attitude), 1 / DEGREE);
    json_t *whole =
        json_pack("{si ss ss si si ss s[fff] s[fff] so}", "format", LABELS_FORMAT, "image", picture,
                  "mask", mask, "width", (int)labelled->picture.width, "height",
                  (int)labelled->picture.height, "camera", labelled->camera, "ned", at.x, at.y,
                  at.z, "rpy", rpy.x, rpy.y, rpy.z, "objects", describe_things(labelled));
    char *text = memory_checked(json_dumps(whole, JSON_REAL_PRECISION(9)));
    size_t length = strlen(text);
    text[length] = '\n';
    bool written = file_replace(path, text, length + 1, 0666, error);
    free(text);
    json_decref(whole);
    return written;
}

bool labels_write(const char *folder, unsigned long number, const char *ending,
                  const Labelled *labelled, Error *error) {
    const Picture *picture = &labelled->picture;
    uint16_t *mask = memory_new(picture->width * picture->height, sizeof *mask);
    for (size_t i = 0; i < picture->width * picture->height; i++)
        mask[i] = mask_value(labelled->ids[i]);
    const char *endings[] = {ending, "mask.png", "json"};
    char *paths[COUNT_OF(endings)];
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        paths[i] = string_format("%s/%06lu.%s", folder, number, endings[i]);
    size_t name_at = strlen(folder) + 1;
    bool written =
        picture_save(picture, paths[0], error) &&
        picture_save(&(Picture){picture->width, picture->height, PIXEL_GREY16, (uint8_t *)mask},
                     paths[1], error) &&
        write_description(paths[2], paths[0] + name_at, paths[1] + name_at, labelled, error);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        free(paths[i]);
    free(mask);
    return written;
}
