#include "viewer/draw/font.h"

#include "base/memory.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_FREETYPE_H
#include <string.h>

enum { SLOTS = 8192, MOST_FACES = 8 };

struct Font {
    FT_Library library;
    size_t face_count;
    FT_Face faces[MOST_FACES]; // plain, bold, and then those for other scripts
    GLuint texture;
    int x, y, row_height;
    size_t used;
    bool full;
    struct {
        uint64_t key;
        Glyph glyph;
    } slots[SLOTS];
};

// False unless a font has that character.
static bool add_face(Font *font, uint32_t character, bool bold) {
    FcPattern *wanted = FcNameParse(
        (const FcChar8 *)(bold ? "DejaVu Sans,sans-serif:bold" : "DejaVu Sans,sans-serif"));
    FcCharSet *characters = FcCharSetCreate(), *has = NULL;
    FcCharSetAddChar(characters, character);
    FcPatternAddCharSet(wanted, FC_CHARSET, characters);
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result;
    FcPattern *found = FcFontMatch(NULL, wanted, &result);
    FcChar8 *path = NULL;
    bool added = found && font->face_count < MOST_FACES &&
                 FcPatternGetCharSet(found, FC_CHARSET, 0, &has) == FcResultMatch &&
                 FcCharSetHasChar(has, character) &&
                 FcPatternGetString(found, FC_FILE, 0, &path) == FcResultMatch &&
                 FT_New_Face(font->library, (char *)path, 0, &font->faces[font->face_count]) == 0;
    font->face_count += added;
    if (found)
        FcPatternDestroy(found);
    FcCharSetDestroy(characters);
    FcPatternDestroy(wanted);
    return added;
}

Font *font_open(Error *error) {
    Font *font = memory_new(1, sizeof *font);
    if (FT_Init_FreeType(&font->library) != 0 || !add_face(font, 'a', false) ||
        !add_face(font, 'a', true)) {
        error_set(error, ERROR_INPUT, "there is no font to write with; install fonts-dejavu-core");
        font_close(font);
        return NULL;
    }
    glGenTextures(1, &font->texture);
    glBindTexture(GL_TEXTURE_2D, font->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIDE, ATLAS_SIDE, 0, GL_RED, GL_UNSIGNED_BYTE,
                 NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return font;
}

void font_close(Font *font) {
    FT_Done_FreeType(font->library);
    free(font);
}

GLuint font_texture(const Font *font) {
    return font->texture;
}

void font_tidy(Font *font) {
    if (!font->full)
        return;
    memset(font->slots, 0, sizeof font->slots);
    font->x = font->y = font->row_height = 0;
    font->used = 0;
    font->full = false;
}

static FT_Face face_for(Font *font, uint32_t character, bool bold) {
    if (FT_Get_Char_Index(font->faces[bold], character))
        return font->faces[bold];
    for (size_t i = 0; i < font->face_count; i++)
        if (FT_Get_Char_Index(font->faces[i], character))
            return font->faces[i];
    return font->faces[add_face(font, character, false) ? font->face_count - 1 : 0];
}

static Glyph render(Font *font, uint32_t character, int pixels, bool bold) {
    FT_Face face = face_for(font, character, bold);
    if (FT_Set_Pixel_Sizes(face, 0, (FT_UInt)pixels) != 0 ||
        FT_Load_Char(face, character, FT_LOAD_RENDER | FT_LOAD_NO_BITMAP) != 0)
        return (Glyph){0};
    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    int width = (int)bitmap->width, height = (int)bitmap->rows;
    if (font->x + width > ATLAS_SIDE) {
        font->y += font->row_height + 1;
        font->x = font->row_height = 0;
    }
    if (font->y + height > ATLAS_SIDE || width > ATLAS_SIDE) {
        font->full = true;
        return (Glyph){0};
    }
    Glyph glyph = {font->x,
                   font->y,
                   width,
                   height,
                   face->glyph->bitmap_left,
                   face->glyph->bitmap_top,
                   (double)face->glyph->advance.x / 64};
    glBindTexture(GL_TEXTURE_2D, font->texture);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, bitmap->pitch);
    glTexSubImage2D(GL_TEXTURE_2D, 0, glyph.x, glyph.y, width, height, GL_RED, GL_UNSIGNED_BYTE,
                    bitmap->buffer);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    font->x += width + 1;
    font->row_height = height > font->row_height ? height : font->row_height;
    return glyph;
}

Glyph font_next(Font *font, const char **text, int pixels, bool bold) {
    FcChar32 character = '?';
    int length = FcUtf8ToUcs4((const FcChar8 *)*text, &character, (int)strnlen(*text, 4));
    *text += length > 0 ? length : 1;
    uint64_t key = (uint64_t)character << 16 | (uint64_t)pixels << 1 | bold;
    size_t slot = (key * 0x9e3779b97f4a7c15u >> 32) % SLOTS;
    while (font->slots[slot].key && font->slots[slot].key != key)
        slot = (slot + 1) % SLOTS;
    if (font->slots[slot].key)
        return font->slots[slot].glyph;
    if (font->used >= SLOTS / 2) {
        font->full = true;
        return (Glyph){0};
    }
    font->used++;
    font->slots[slot].key = key;
    return font->slots[slot].glyph = render(font, character, pixels, bold);
}
