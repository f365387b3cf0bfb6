#include "base/memory.h"
#include "support/suite.h"
#include "universe/ledger.h"

enum { MEBIBYTE = 1 << 20 };

static void note_receipt(void *received, size_t province, Gpool__BorderNews *news) {
    *(bool *)received |= province == 0 && news->n_passages > 0;
}

// World 0 tells of a vehicle of its own. Whether it hears that another now holds it.
static bool tell(Ledger *ledger, size_t vehicle, uint32_t holder, size_t state_size) {
    Gpool__Passage passage = GPOOL__PASSAGE__INIT, *passages[] = {&passage};
    passage.key = key_make(0, vehicle);
    passage.turn = passage.holder = holder;
    passage.state = (ProtobufCBinaryData){state_size, memory_new(state_size, 1)};
    Gpool__Dispatch dispatch = GPOOL__DISPATCH__INIT;
    dispatch.n_passages = 1;
    dispatch.passages = passages;
    bool received = false;
    ledger->context = &received;
    ledger_take(ledger, 0, &dispatch, 0);
    ledger->context = NULL;
    free(passage.state.data);
    return received;
}

TEST(the_states_of_a_region_s_vehicles_take_512_mebibytes_at_most) {
    Ledger ledger = {.provinces = 2, .send = note_receipt};
    for (size_t vehicle = 0; vehicle < 511; vehicle++)
        tell(&ledger, vehicle, 0, MEBIBYTE);
    ck_assert(tell(&ledger, 511, 1, MEBIBYTE));
    ck_assert(!tell(&ledger, 512, 1, 1));
    tell(&ledger, 0, 0, MEBIBYTE - 1); // a state that replaces another gives its room back
    ck_assert(!tell(&ledger, 512, 1, 2));
    ck_assert(tell(&ledger, 512, 1, 1));
    ledger_clear(&ledger);
}
