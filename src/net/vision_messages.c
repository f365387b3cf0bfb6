#include "net/vision_messages.h"

#include "base/text.h"
#include "net/messages.h"

#include <stdio.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "pixels go on the wire as they are");

Gpool__Look *draft_look(LookDraft *draft, const Shot *shot) {
    Gpool__Look *look = &draft->message;
    gpool__look__init(look);
    draft->pose = draft_pose(shot->pose);
    look->pose = &draft->pose;
    look->panned_case = isnan(shot->pan) ? GPOOL__LOOK__PANNED__NOT_SET : GPOOL__LOOK__PANNED_PAN;
    look->tilted_case = isnan(shot->tilt) ? GPOOL__LOOK__TILTED__NOT_SET : GPOOL__LOOK__TILTED_TILT;
    look->pan = shot->pan;
    look->tilt = shot->tilt;
    look->width = (uint32_t)shot->width;
    look->height = (uint32_t)shot->height;
    look->rescale = shot->rescale;
    look->fusion = (Gpool__Fusion)shot->fusion;
    look->water = (ProtobufCBinaryData){shot->has_water ? 3 : 0, (uint8_t *)shot->water};
    look->wants_depth = shot->wants_depth;
    look->wants_pool = shot->wants_pool;
    look->wants_things = shot->wants_things;
    look->takes_packed = shot->takes_packed;
    return look;
}

bool read_look_message(const Gpool__Look *message, Shot *shot) {
    *shot = (Shot){.pan = message->panned_case ? message->pan : NAN,
                   .tilt = message->tilted_case ? message->tilt : NAN,
                   .width = message->width,
                   .height = message->height,
                   .rescale = message->rescale,
                   .fusion = (FusionMode)message->fusion,
                   .has_water = message->water.len == 3,
                   .wants_depth = message->wants_depth,
                   .wants_pool = message->wants_pool,
                   .wants_things = message->wants_things,
                   .takes_packed = message->takes_packed};
    if (shot->has_water)
        memcpy(shot->water, message->water.data, 3);
    return read_pose_message(message->pose, &shot->pose) && (unsigned)shot->fusion < FUSION_MODES &&
           (shot->has_water || message->water.len == 0);
}

static size_t cell_count(const GhostPicture *picture, size_t beyond) {
    return (cells_along(picture->width) + beyond) * (cells_along(picture->height) + beyond);
}

static ProtobufCBinaryData bytes_of(void *items, size_t size) {
    return (ProtobufCBinaryData){items ? size : 0, items};
}

Gpool__Seen *draft_seen(SeenDraft *draft, const GhostPicture *picture) {
    Gpool__Seen *seen = &draft->message;
    size_t pixels = picture->tile_count * TILE_PIXELS;
    gpool__seen__init(seen);
    seen->width = (uint32_t)picture->width;
    seen->height = (uint32_t)picture->height;
    seen->n_tiles = picture->tile_count;
    seen->tiles = picture->tiles;
    seen->colours = bytes_of(picture->colours, pixels * sizeof *picture->colours);
    seen->depths = bytes_of(picture->depths, pixels * sizeof *picture->depths);
    seen->marks = bytes_of(picture->marks, pixels * sizeof *picture->marks);
    seen->pool = bytes_of(picture->pool, cell_count(picture, 1) * sizeof *picture->pool);
    seen->water = bytes_of(picture->water, cell_count(picture, 0) * sizeof *picture->water);
    seen->packed_colours = bytes_of(picture->packed_colours.bytes, picture->packed_colours.size);
    seen->packed_depths = bytes_of(picture->packed_depths.bytes, picture->packed_depths.size);
    seen->packed_marks = bytes_of(picture->packed_marks.bytes, picture->packed_marks.size);
    seen->things = draft->thing_list;
    for (; seen->n_things < picture->thing_count; seen->n_things++) {
        Gpool__SeenThing *thing = seen->things[seen->n_things] = &draft->things[seen->n_things];
        gpool__seen_thing__init(thing);
        thing->id = picture->things[seen->n_things].id;
        thing->name = picture->things[seen->n_things].name;
    }
    return seen;
}

// NULL unless it is of just that size.
static void *items_of(ProtobufCBinaryData bytes, size_t size) {
    return bytes.len == size && size > 0 ? bytes.data : NULL;
}

bool read_seen_message(const Gpool__Seen *message, SeenThing things[MOST_SEEN_THINGS],
                       GhostPicture *picture) {
    *picture = (GhostPicture){message->width,
                              message->height,
                              message->n_tiles,
                              message->tiles,
                              .thing_count = message->n_things,
                              .things = things};
    if (!frame_size_is_sane(picture->width, picture->height) ||
        message->n_things > MOST_SEEN_THINGS ||
        message->n_tiles > tiles_along(picture->width) * tiles_along(picture->height))
        return false;
    picture->packed_colours = (Packed){message->packed_colours.data, message->packed_colours.len};
    picture->packed_depths = (Packed){message->packed_depths.data, message->packed_depths.len};
    picture->packed_marks = (Packed){message->packed_marks.data, message->packed_marks.len};
    size_t pixels = picture->tile_count * TILE_PIXELS;
    picture->colours = items_of(message->colours, pixels * sizeof *picture->colours);
    picture->depths = items_of(message->depths, pixels * sizeof *picture->depths);
    picture->marks = items_of(message->marks, pixels * sizeof *picture->marks);
    picture->pool = items_of(message->pool, cell_count(picture, 1) * sizeof *picture->pool);
    picture->water = items_of(message->water, cell_count(picture, 0) * sizeof *picture->water);
    for (size_t i = 0; i < message->n_things; i++) {
        things[i].id = message->things[i]->id;
        snprintf(things[i].name, NAME_SIZE, "%s", message->things[i]->name);
        text_make_printable(things[i].name);
    }
    for (size_t i = 1; i < message->n_tiles; i++)
        if (message->tiles[i] <= message->tiles[i - 1])
            return false;
    return picture->colours || picture->packed_colours.size > 0 || pixels == 0;
}
