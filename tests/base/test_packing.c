#include "base/packing.h"
#include "base/random.h"
#include "support/suite.h"

#include <string.h>

enum { COUNT = 9 * PACKED_RUN, ROOM = 5 * COUNT };

TEST(the_form_is_the_protocols) {
    uint16_t items[PACKED_RUN];
    uint8_t room[ROOM];
    for (size_t i = 0; i < PACKED_RUN; i++)
        items[i] = 0x0705;
    items[8 * 3 + 1] += 1;
    items[8 * 7 + 2] += 2;
    const uint8_t expected[] = {5, 2, 7, 0, 0,      1 << 3, 0, 0, 0, 0,
                                0, 0, 0, 0, 1 << 7, 0,      0, 0, 0, 0};
    ck_assert_uint_eq(packing_pack(items, PACKED_RUN, 2, room), sizeof expected);
    ck_assert_mem_eq(room, expected, sizeof expected);
}

TEST(every_width_comes_back_whole_and_a_damaged_one_is_refused) {
    uint8_t items[COUNT][4], back[COUNT][4], room[ROOM];
    Random random = {1};
    for (size_t i = 0; i < COUNT; i++)
        for (size_t part = 0; part < 4; part++)
            items[i][part] = (uint8_t)(255 - random_bits(&random) % (1U << i / PACKED_RUN));
    size_t size = packing_pack(items, COUNT, 4, room);
    ck_assert_uint_eq(size, (size_t)4 * (9 * 2 + 8 * 36));
    ck_assert(packing_unpack((Packed){room, size}, COUNT, 4, back));
    ck_assert_mem_eq(back, items, sizeof items);
    ck_assert(!packing_unpack((Packed){room, size - 1}, COUNT, 4, back));
    ck_assert(!packing_unpack((Packed){room, size + 8}, COUNT, 4, back));
    ck_assert(!packing_unpack((Packed){room, 3}, COUNT, 4, back));
    room[1] = 9;
    ck_assert(!packing_unpack((Packed){room, size + 72}, COUNT, 4, back));
}
