#include "viewer/draw/easel.h"

#include "base/memory.h"
#include "viewer/draw/font.h"

#include <stdarg.h>
#include <stdio.h>

// Every shape is a rounded box, whose edge the shader finds from `own`, the place within it.
typedef struct {
    float position[3];
    float own[2];
    float box[4]; // half of its length and width, its rounding, and the period of its dashes
    Colour colour;
} Vertex;

typedef struct {
    GLuint program;
    size_t count, capacity;
    Vertex *vertices;
} Batch;

enum { MOST_CLAIMS = 128 };

struct Easel {
    Screen screen;
    Font *font;
    GLuint layout, buffer;
    Batch shapes, glyphs, pictures;
    size_t claim_count;
    Area claims[MOST_CLAIMS];
};

static const char VERTEX[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec2 own_in;\n"
    "layout(location = 2) in vec4 box_in;\n"
    "layout(location = 3) in vec4 colour_in;\n"
    "uniform vec2 pixels;\n"
    "noperspective out vec2 own; flat out vec4 box; noperspective out vec4 colour;\n"
    "void main() {\n"
    "  gl_Position = vec4((2 * position.xy / pixels - 1) * vec2(1, -1), position.z, 1);\n"
    "  own = own_in; box = box_in; colour = unpack(colour_in);\n"
    "}\n";

static const char FRAGMENT[] =
    "noperspective in vec2 own; flat in vec4 box; noperspective in vec4 colour;\n"
    "uniform sampler2D image;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "#if defined(GLYPH)\n"
    "  result = vec4(colour.rgb, colour.a * texelFetch(image, ivec2(own), 0).r);\n"
    "#elif defined(PICTURE)\n"
    "  result = texture(image, own);\n"
    "#else\n"
    "  vec2 beyond = abs(own) - box.xy + box.z;\n"
    "  float edge = length(max(beyond, 0)) + min(max(beyond.x, beyond.y), 0) - box.z;\n"
    "  float period = abs(box.w), duty = box.w < 0 ? 0.18 : 0.3;\n"
    "  float gap = (abs(fract((own.x + box.x) / max(period, 1)) - 0.5) - duty) * period;\n"
    "  edge = box.w == 0 ? edge : max(edge, gap);\n"
    "  result = vec4(colour.rgb, colour.a * clamp(0.5 - edge, 0, 1));\n"
    "#endif\n"
    "}\n";

Easel *easel_open(Error *error) {
    Font *font = font_open(error);
    if (!font)
        return NULL;
    Easel *easel = memory_new(1, sizeof *easel);
    easel->font = font;
    easel->shapes.program = gl_program("", VERTEX, FRAGMENT);
    easel->glyphs.program = gl_program("#define GLYPH\n", VERTEX, FRAGMENT);
    easel->pictures.program = gl_program("#define PICTURE\n", VERTEX, FRAGMENT);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glGenVertexArrays(1, &easel->layout);
    glGenBuffers(1, &easel->buffer);
    glBindVertexArray(easel->layout);
    glBindBuffer(GL_ARRAY_BUFFER, easel->buffer);
    gl_field(0, 3, sizeof(Vertex), offsetof(Vertex, position), false);
    gl_field(1, 2, sizeof(Vertex), offsetof(Vertex, own), false);
    gl_field(2, 4, sizeof(Vertex), offsetof(Vertex, box), false);
    gl_field(3, 0, sizeof(Vertex), offsetof(Vertex, colour), false);
    return easel;
}

void easel_close(Easel *easel) {
    if (!easel)
        return;
    font_close(easel->font);
    free(easel->shapes.vertices);
    free(easel->glyphs.vertices);
    free(easel->pictures.vertices);
    free(easel);
}

void easel_begin(Easel *easel, Screen screen) {
    easel->screen = screen;
    easel->claim_count = 0;
    font_tidy(easel->font);
}

static bool is_claimed(const Easel *easel, Area area) {
    for (const Area *other = easel->claims; other < easel->claims + easel->claim_count; other++)
        if (area.x < other->x + other->width && other->x < area.x + area.width &&
            area.y < other->y + other->height && other->y < area.y + area.height)
            return true;
    return false;
}

Area easel_claim(Easel *easel, Area area) {
    Area moved = area;
    for (int tried = 1; tried < 24 && is_claimed(easel, moved); tried++)
        moved.y = area.y + area.height / 3 * ceil(tried / 2.0) * (tried % 2 ? -1 : 1);
    moved = is_claimed(easel, moved) ? area : moved;
    if (easel->claim_count < MOST_CLAIMS)
        easel->claims[easel->claim_count++] = moved;
    return moved;
}

Screen easel_screen(const Easel *easel) {
    return easel->screen;
}

static void draw_batch(const Easel *easel, Batch *batch, GLuint texture) {
    if (batch->count == 0)
        return;
    Screen screen = easel->screen;
    glEnable(GL_BLEND);
    glDepthMask(GL_FALSE);
    glUseProgram(batch->program);
    glUniform2f(glGetUniformLocation(batch->program, "pixels"),
                (float)(screen.width * screen.scale), (float)(screen.height * screen.scale));
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindVertexArray(easel->layout);
    glBindBuffer(GL_ARRAY_BUFFER, easel->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->count * sizeof(Vertex)), batch->vertices,
                 GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)batch->count);
    batch->count = 0;
}

void easel_flush(Easel *easel) {
    draw_batch(easel, &easel->shapes, 0);
    draw_batch(easel, &easel->glyphs, font_texture(easel->font));
}

static Vertex *extend(Batch *batch, size_t count) {
    batch->vertices =
        memory_reserve(batch->vertices, &batch->capacity, batch->count + count, sizeof(Vertex));
    batch->count += count;
    return &batch->vertices[batch->count - count];
}

static const Point QUAD[6] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};

// A box about the line between two corners, which reaches `overhang` beyond each.
static void add_slab(Easel *easel, Spot from, Spot to, double overhang, double half_width,
                     double rounding, double period) {
    double scale = easel->screen.scale;
    Point step = {to.at.x - from.at.x, to.at.y - from.at.y};
    double length = sqrt(step.x * step.x + step.y * step.y);
    Point along = length > 1e-9 ? (Point){step.x / length, step.y / length} : (Point){1, 0};
    double half_length = (length / 2 + overhang) * scale;
    half_width *= scale;
    Vertex *vertices = extend(&easel->shapes, 6);
    for (size_t i = 0; i < 6; i++) {
        const Spot *end = QUAD[i].x < 0 ? &from : &to;
        double out = QUAD[i].x * (overhang * scale + 0.5), aside = QUAD[i].y * (half_width + 0.5);
        vertices[i] = (Vertex){{(float)(end->at.x * scale + along.x * out - along.y * aside),
                                (float)(end->at.y * scale + along.y * out + along.x * aside),
                                (float)end->depth},
                               {(float)(QUAD[i].x * (half_length + 0.5)), (float)aside},
                               {(float)half_length, (float)half_width, (float)(rounding * scale),
                                (float)(period * scale)},
                               end->colour};
    }
}

static Spot in_front(Point at, Colour colour) {
    return (Spot){at, -1, colour};
}

void easel_deep_line(Easel *easel, Spot from, Spot to, double width, LinePattern pattern) {
    const double periods[] = {0, 7 + 2 * width, -(3 + 1.5 * width)};
    add_slab(easel, from, to, 0, width / 2, 0, periods[pattern]);
}

void easel_deep_triangle(Easel *easel, Spot a, Spot b, Spot c) {
    const Spot corners[] = {a, b, c};
    double scale = easel->screen.scale;
    Vertex *vertices = extend(&easel->shapes, 3);
    for (size_t i = 0; i < 3; i++)
        vertices[i] = (Vertex){{(float)(corners[i].at.x * scale), (float)(corners[i].at.y * scale),
                                (float)corners[i].depth},
                               {0, 0},
                               {1, 1, 0, 0},
                               corners[i].colour};
}

void easel_line(Easel *easel, Point from, Point to, Stroke stroke) {
    easel_deep_line(easel, in_front(from, stroke.colour), in_front(to, stroke.colour), stroke.width,
                    stroke.pattern);
}

void easel_box(Easel *easel, Area area, double rounding, Colour colour) {
    double middle = area.y + area.height / 2;
    add_slab(easel, in_front((Point){area.x, middle}, colour),
             in_front((Point){area.x + area.width, middle}, colour), 0, area.height / 2,
             lesser(rounding, lesser(area.width, area.height) / 2), 0);
}

void easel_disc(Easel *easel, Point centre, double radius, Colour colour) {
    add_slab(easel, in_front(centre, colour), in_front(centre, colour), radius, radius, radius, 0);
}

void easel_diamond(Easel *easel, Point centre, double radius, Colour colour) {
    add_slab(easel, in_front((Point){centre.x - radius / 2, centre.y - radius / 2}, colour),
             in_front((Point){centre.x + radius / 2, centre.y + radius / 2}, colour), 0,
             radius * sqrt(0.5), 0, 0);
}

void easel_cross(Easel *easel, Point centre, double radius, Stroke stroke) {
    for (int side = -1; side <= 1; side += 2)
        easel_line(easel, (Point){centre.x - radius, centre.y - side * radius},
                   (Point){centre.x + radius, centre.y + side * radius}, stroke);
}

void easel_ring(Easel *easel, Point centre, double radius, Stroke stroke) {
    int sides = 2 * (int)clamp(radius / 2, 8, 36), step = stroke.pattern == LINE_SOLID ? 1 : 2;
    stroke.pattern = LINE_SOLID;
    for (int i = 0; i < sides; i += step) {
        double from = 2 * PI * i / sides, to = 2 * PI * (i + 1) / sides;
        easel_line(easel, (Point){centre.x + radius * cos(from), centre.y + radius * sin(from)},
                   (Point){centre.x + radius * cos(to), centre.y + radius * sin(to)}, stroke);
    }
}

void easel_triangle(Easel *easel, Point a, Point b, Point c, Colour colour) {
    const Point corners[] = {a, b, c, a};
    easel_deep_triangle(easel, in_front(a, colour), in_front(b, colour), in_front(c, colour));
    for (size_t i = 0; i < 3; i++) // to smooth its edges
        easel_line(easel, corners[i], corners[i + 1], (Stroke){colour, 1, LINE_SOLID});
}

// Both areas are in pixels, unless the texture's is in shares.
static void add_textured(Batch *batch, Area area, Area in_texture, Colour colour) {
    Vertex *vertices = extend(batch, 6);
    for (size_t i = 0; i < 6; i++) {
        double x = QUAD[i].x > 0, y = QUAD[i].y > 0;
        vertices[i] =
            (Vertex){{(float)(area.x + x * area.width), (float)(area.y + y * area.height), -1},
                     {(float)(in_texture.x + x * in_texture.width),
                      (float)(in_texture.y + y * in_texture.height)},
                     {0},
                     colour};
    }
}

static Glyph next_glyph(Easel *easel, Type type, const char **text) {
    return font_next(easel->font, text, (int)lround(type.size * easel->screen.scale), type.bold);
}

double easel_measure(Easel *easel, Type type, const char *text) {
    double width = 0;
    while (*text)
        width += next_glyph(easel, type, &text).advance / easel->screen.scale;
    return width;
}

double easel_text(Easel *easel, Point at, Type type, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    double scale = easel->screen.scale, width = easel_measure(easel, type, line);
    bool cut = type.room > 0 && width > type.room;
    width = cut ? type.room : width;
    double pen = round((at.x - width * (double)type.align / 2) * scale);
    double end = pen + (width - type.size) * scale;
    double baseline = round((at.y + 0.36 * type.size) * scale);
    for (const char *text = line; *text;) {
        Glyph glyph = next_glyph(easel, type, &text);
        if (cut && pen + glyph.advance > end) {
            text = "…";
            glyph = next_glyph(easel, type, &text);
        }
        add_textured(
            &easel->glyphs,
            (Area){round(pen) + glyph.left, baseline - glyph.top, glyph.width, glyph.height},
            (Area){glyph.x, glyph.y, glyph.width, glyph.height}, type.colour);
        pen += glyph.advance;
    }
    return width;
}

void easel_load(GLuint *texture, const Picture *picture) {
    if (!*texture)
        glGenTextures(1, texture);
    glBindTexture(GL_TEXTURE_2D, *texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, (GLsizei)picture->width, (GLsizei)picture->height, 0,
                 GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
}

void easel_picture(Easel *easel, Area area, GLuint texture) {
    double scale = easel->screen.scale;
    easel_flush(easel);
    add_textured(&easel->pictures,
                 (Area){area.x * scale, area.y * scale, area.width * scale, area.height * scale},
                 (Area){0, 0, 1, 1}, 0);
    draw_batch(easel, &easel->pictures, texture);
}
