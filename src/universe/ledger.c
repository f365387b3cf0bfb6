#include "universe/ledger.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

static const double RETELL_PERIOD = 0.04; // seconds
enum { MOST_NOTICES = 64, NOTICE_BYTES = 32 << 10, MOST_ENTRIES = 200000 };
enum { MOST_STATE_BYTES = 512 << 20 }; // in all; an honest state has a kilobyte or two

void ledger_clear(Ledger *ledger) {
    for (size_t i = 0; i < ledger->count; i++)
        free(ledger->entries[i].passage.state.data);
    free(ledger->entries);
}

static size_t place_of(const Ledger *ledger, uint32_t key) {
    size_t low = 0, high = ledger->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ledger->entries[middle].passage.key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// A vehicle that has never crossed is held by its home. NULL if that is not the sender.
static LedgerEntry *entry_for(Ledger *ledger, size_t sender, uint32_t key) {
    size_t place = place_of(ledger, key);
    if (place < ledger->count && ledger->entries[place].passage.key == key)
        return &ledger->entries[place];
    if (key_home(key) != sender || ledger->count == MOST_ENTRIES)
        return NULL;
    ledger->entries =
        memory_reserve(ledger->entries, &ledger->capacity, ledger->count + 1, sizeof(LedgerEntry));
    LedgerEntry *entry = &ledger->entries[place];
    memmove(entry + 1, entry, (ledger->count++ - place) * sizeof *entry);
    *entry = (LedgerEntry){.passage = GPOOL__PASSAGE__INIT, .settled = true};
    entry->passage.key = key;
    entry->passage.holder = (uint32_t)sender;
    return entry;
}

static void change_hands(LedgerEntry *entry, uint32_t holder) {
    entry->passage.turn++;
    entry->passage.holder = holder;
    entry->settled = false;
    entry->told = -INFINITY;
}

static void take_passage(Ledger *ledger, LedgerEntry *entry, size_t sender,
                         const Gpool__Passage *told) {
    Gpool__Passage *kept = &entry->passage;
    bool stays = told->holder == sender;
    size_t bytes = ledger->state_bytes - kept->state.len + told->state.len;
    if (kept->holder != sender || told->turn != kept->turn + !stays || bytes > MOST_STATE_BYTES)
        return;
    ledger->state_bytes = bytes;
    free(kept->state.data);
    kept->state =
        (ProtobufCBinaryData){told->state.len, memory_copy(told->state.data, told->state.len)};
    entry->settled = true;
    if (!stays)
        change_hands(entry, told->holder);
}

// Adds the vehicles that wait for that world.
static void add_arrivals(Ledger *ledger, size_t province, Gpool__BorderNews *news, double now) {
    size_t bytes = 0, most = news->n_passages + MOST_NOTICES;
    for (size_t i = 0; i < ledger->count && bytes < NOTICE_BYTES && news->n_passages < most; i++) {
        LedgerEntry *entry = &ledger->entries[i];
        if (entry->settled || entry->passage.holder != province ||
            now < entry->told + RETELL_PERIOD)
            continue;
        entry->told = now;
        bytes += entry->passage.state.len;
        news->passages[news->n_passages++] = &entry->passage;
    }
}

void ledger_take(Ledger *ledger, size_t sender, Gpool__Dispatch *dispatch, double now) {
    Gpool__Passage receipts[MOST_NOTICES], *passages[2 * MOST_NOTICES];
    size_t receipt_count = 0;
    for (size_t i = 0; i < dispatch->n_passages; i++) {
        const Gpool__Passage *told = dispatch->passages[i];
        LedgerEntry *entry = told->holder < ledger->provinces && told->state.len > 0
                                 ? entry_for(ledger, sender, told->key)
                                 : NULL;
        if (!entry)
            continue;
        take_passage(ledger, entry, sender, told);
        if (told->holder == sender || entry->passage.holder == sender ||
            receipt_count == MOST_NOTICES)
            continue;
        receipts[receipt_count] = entry->passage;
        receipts[receipt_count++].state = (ProtobufCBinaryData){0};
    }
    Gpool__Dispatch passed = *dispatch;
    passed.sender = (uint32_t)sender;
    passed.n_passages = passed.n_revisions = 0;
    passed.status = NULL;
    for (size_t province = 0; province < ledger->provinces; province++) {
        Gpool__BorderNews news = GPOOL__BORDER_NEWS__INIT;
        news.passages = passages;
        for (; province == sender && news.n_passages < receipt_count; news.n_passages++)
            passages[news.n_passages] = &receipts[news.n_passages];
        add_arrivals(ledger, province, &news, now);
        news.dispatch = province == sender ? NULL : &passed;
        if (news.dispatch || news.n_passages > 0)
            ledger->send(ledger->context, province, &news);
    }
}

void ledger_restart(Ledger *ledger, size_t province, Gpool__Region *region, Scratch *scratch) {
    Gpool__Passage *drafts = scratch_new(scratch, ledger->count, sizeof *drafts);
    region->passages = scratch_new(scratch, ledger->count, sizeof(void *));
    for (size_t i = 0; i < ledger->count; i++) {
        LedgerEntry *entry = &ledger->entries[i];
        if (entry->passage.turn == 0)
            continue;
        entry->settled &= entry->passage.holder != province;
        drafts[i] = entry->passage;
        drafts[i].state = (ProtobufCBinaryData){0};
        region->passages[region->n_passages++] = &drafts[i];
    }
}

void ledger_evict(Ledger *ledger, size_t province) {
    for (size_t i = 0; i < ledger->count; i++) {
        LedgerEntry *entry = &ledger->entries[i];
        if (entry->passage.holder == province && key_home(entry->passage.key) != province)
            change_hands(entry, key_home(entry->passage.key));
    }
}
