#include "protocols/jpeg.h"

#include "base/file.h"
#include "base/memory.h"
#include "protocols/png.h"

#include <string.h>
#include <strings.h>
#include <turbojpeg.h>

enum { LARGEST_FILE = 512 << 20, QUALITY = 92 };

static int format_of(PixelKind kind) {
    return kind == PIXEL_GREY ? TJPF_GRAY : kind == PIXEL_RGB ? TJPF_RGB : TJPF_RGBA;
}

static bool jpeg_decode(const uint8_t *bytes, size_t size, PixelKind kind, Picture *picture,
                        Error *error) {
    tjhandle decoder = memory_checked(tjInitDecompress());
    int width = 0, height = 0, sampling = 0, space = 0;
    bool read = tjDecompressHeader3(decoder, bytes, size, &width, &height, &sampling, &space) == 0;
    bool fits =
        read && width > 0 && height > 0 && picture_size_check((size_t)width, (size_t)height, error);
    *picture = (Picture){(size_t)width, (size_t)height, kind, NULL};
    if (fits) {
        picture->pixels = memory_new(picture->width * picture->height, pixel_size(kind));
        read = tjDecompress2(decoder, bytes, size, picture->pixels, width, 0, height,
                             format_of(kind), TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS) == 0;
    }
    if (!read || width <= 0 || height <= 0) {
        error_set(error, ERROR_INPUT, "cannot read it as a JPEG: %s",
                  read ? "it is empty" : tjGetErrorStr2(decoder));
        free(picture->pixels);
        picture->pixels = NULL;
    }
    tjDestroy(decoder);
    return picture->pixels;
}

bool picture_decode(const uint8_t *bytes, size_t size, PixelKind kind, Picture *picture,
                    Error *error) {
    *picture = (Picture){0};
    if (size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0)
        return png_decode(bytes, size, kind, picture, error);
    if (kind == PIXEL_GREY16)
        return FAIL(error, ERROR_INPUT, "it is not a PNG; save it as one channel of 16 bits");
    if (size >= 2 && memcmp(bytes, "\xff\xd8", 2) == 0)
        return jpeg_decode(bytes, size, kind, picture, error);
    return FAIL(error, ERROR_INPUT, "it is neither a PNG nor a JPEG; save it as one of those");
}

bool picture_load(const char *path, PixelKind kind, Picture *picture, Error *error) {
    size_t size = 0;
    char *bytes = file_read(path, LARGEST_FILE, &size, error);
    bool read = bytes && picture_decode((uint8_t *)bytes, size, kind, picture, error);
    if (bytes && !read)
        error_prefix(error, "%s: ", path);
    free(bytes);
    return read;
}

bool picture_save(const Picture *picture, const char *path, Error *error) {
    const char *ending = strrchr(path, '.');
    if (picture->kind == PIXEL_GREY16 || !ending ||
        (strcasecmp(ending, ".jpg") != 0 && strcasecmp(ending, ".jpeg") != 0))
        return png_save(picture, path, error);
    tjhandle encoder = memory_checked(tjInitCompress());
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    bool saved =
        tjCompress2(encoder, picture->pixels, (int)picture->width, 0, (int)picture->height,
                    format_of(picture->kind), &bytes, &size,
                    picture->kind == PIXEL_GREY ? TJSAMP_GRAY : TJSAMP_420, QUALITY, 0) == 0
            ? file_replace(path, bytes, size, 0666, error)
            : FAIL(error, ERROR_INPUT, "cannot write %s: %s", path, tjGetErrorStr2(encoder));
    tjFree(bytes);
    tjDestroy(encoder);
    return saved;
}
