#include "protocols/png.h"

#include "base/file.h"
#include "base/memory.h"

#include <png.h>
#include <string.h>

static const bool LITTLE_ENDIAN_HOST = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;

typedef struct {
    const uint8_t *bytes;
    size_t left;
} Source;

static void read_bytes(png_structp png, png_bytep into, size_t size) {
    Source *source = png_get_io_ptr(png);
    if (size > source->left)
        png_error(png, "it is cut short");
    memcpy(into, source->bytes, size);
    source->bytes += size;
    source->left -= size;
}

static void give_up(png_structp png, png_const_charp why) {
    error_set(png_get_error_ptr(png), ERROR_INPUT, "cannot read it as a PNG: %s", why);
    png_longjmp(png, 1);
}

static void say_nothing(png_structp png, png_const_charp warning) {
    (void)png, (void)warning;
}

static void ask_for(png_structp png, png_infop info, PixelKind kind) {
    int colours = png_get_color_type(png, info);
    if (kind == PIXEL_GREY16) {
        if (colours != PNG_COLOR_TYPE_GRAY || png_get_bit_depth(png, info) != 16)
            png_error(png, "it must have one channel of 16 bits");
        if (LITTLE_ENDIAN_HOST)
            png_set_swap(png);
        return;
    }
    png_set_expand(png);
    png_set_scale_16(png);
    if (kind != PIXEL_GREY)
        png_set_gray_to_rgb(png);
    else if (colours & PNG_COLOR_MASK_COLOR)
        png_set_rgb_to_gray(png, PNG_ERROR_ACTION_NONE, -1, -1);
    if (kind == PIXEL_RGBA)
        png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    else
        png_set_strip_alpha(png);
}

bool picture_size_check(size_t width, size_t height, Error *error) {
    return (width <= LONGEST_PICTURE_SIDE && height <= LONGEST_PICTURE_SIDE) ||
           FAIL(error, ERROR_INPUT,
                "it has %zu by %zu pixels, and the limit is %d a side; make it smaller", width,
                height, LONGEST_PICTURE_SIDE);
}

static void read_rows(png_structp png, png_infop info, Picture *picture) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // its own refusal names no limit
    png_read_info(png, info);
    if (!picture_size_check(png_get_image_width(png, info), png_get_image_height(png, info),
                            png_get_error_ptr(png)))
        png_longjmp(png, 1);
    ask_for(png, info, picture->kind);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    size_t stride = picture->width * pixel_size(picture->kind);
    if (stride != png_get_rowbytes(png, info))
        png_error(png, "its pixels are of an unknown kind");
    picture->pixels = memory_new(picture->height, stride);
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < picture->height; row++)
            png_read_row(png, picture->pixels + row * stride, NULL);
}

bool png_decode(const uint8_t *bytes, size_t size, PixelKind kind, Picture *picture, Error *error) {
    *picture = (Picture){.kind = kind};
    png_structp png =
        memory_checked(png_create_read_struct(PNG_LIBPNG_VER_STRING, error, give_up, say_nothing));
    png_infop info = memory_checked(png_create_info_struct(png));
    Source source = {bytes, size};
    png_set_read_fn(png, &source, read_bytes);
    if (setjmp(png_jmpbuf(png))) {
        free(picture->pixels);
        picture->pixels = NULL;
    } else {
        read_rows(png, info, picture);
    }
    png_destroy_read_struct(&png, &info, NULL);
    return picture->pixels;
}

typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} Sink;

static void write_bytes(png_structp png, png_bytep bytes, size_t size) {
    Sink *sink = png_get_io_ptr(png);
    sink->bytes = memory_reserve(sink->bytes, &sink->capacity, sink->size + size, 1);
    memcpy(sink->bytes + sink->size, bytes, size);
    sink->size += size;
}

static void flush_nothing(png_structp png) {
    (void)png;
}

static uint8_t *png_encode(const Picture *picture, size_t *size) {
    static const int COLOURS[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_RGB,
                                  PNG_COLOR_TYPE_RGBA};
    png_structp png =
        memory_checked(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL));
    png_infop info = memory_checked(png_create_info_struct(png));
    Sink sink = {0};
    bool wide = picture->kind == PIXEL_GREY16;
    png_set_write_fn(png, &sink, write_bytes, flush_nothing);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height,
                 wide ? 16 : 8, COLOURS[picture->kind], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (wide && LITTLE_ENDIAN_HOST)
        png_set_swap(png);
    for (size_t row = 0; row < picture->height; row++)
        png_write_row(png, picture->pixels + row * picture->width * pixel_size(picture->kind));
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    *size = sink.size;
    return sink.bytes;
}

bool png_save(const Picture *picture, const char *path, Error *error) {
    size_t size;
    uint8_t *bytes = png_encode(picture, &size);
    bool saved = file_replace(path, bytes, size, 0666, error);
    free(bytes);
    return saved;
}
