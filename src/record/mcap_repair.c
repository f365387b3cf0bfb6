#include "record/mcap_repair.h"

#include "base/memory.h"
#include "record/mcap_reader.h"
#include "record/mcap_writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

static const char *const CAUSE_NAMES[] = {[MCAP_LOSS_TAIL] = "tail",
                                          [MCAP_LOSS_DAMAGE] = "damage",
                                          [MCAP_LOSS_CHANNEL] = "channel",
                                          [MCAP_LOSS_CHECKSUM] = "checksum",
                                          [MCAP_LOSS_SUMMARY] = "summary"};

typedef struct {
    McapReader *reader;
    McapWriter *writer;
    const Notifier *losses;
    McapRepairCounts *counts;
    uint16_t *new_ids; // by a channel's old id
} Repair;

static bool same_file(const char *one, const char *other) {
    struct stat a, b;
    return stat(one, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool copy_channel(Repair *repair, uint16_t id, Error *error) {
    const McapChannel *channel = mcap_reader_channel(repair->reader, id);
    if (!channel || repair->new_ids[id])
        return true;
    repair->new_ids[id] = mcap_writer_add_channel(repair->writer, channel, error);
    return repair->new_ids[id] != 0;
}

static bool note_loss(Repair *repair, const McapLoss *loss, Error *error) {
    notify(repair->losses, "%s", loss->text);
    repair->counts->losses++;
    repair->counts->skipped_bytes += loss->size;
    char bytes[24];
    snprintf(bytes, sizeof bytes, "%" PRIu64, loss->size);
    McapPair pairs[] = {{"cause", CAUSE_NAMES[loss->cause]}, {"bytes", bytes}};
    McapMetadata note = {MCAP_LOSS_METADATA, pairs, COUNT_OF(pairs)};
    return mcap_writer_add_metadata(repair->writer, &note, error);
}

static bool copy_item(Repair *repair, McapItem *item, Error *error) {
    switch (item->kind) {
    case MCAP_ITEM_MESSAGE:
        if (!copy_channel(repair, item->message.channel, error))
            return false;
        repair->counts->messages++;
        item->message.channel = repair->new_ids[item->message.channel];
        return mcap_writer_add_message(repair->writer, &item->message, error);
    case MCAP_ITEM_ATTACHMENT:
        repair->counts->attachments++;
        return mcap_writer_add_attachment(repair->writer, &item->attachment, error);
    case MCAP_ITEM_METADATA:
        repair->counts->metadata++;
        return mcap_writer_add_metadata(repair->writer, &item->metadata, error);
    case MCAP_ITEM_LOSS:
        return note_loss(repair, &item->loss, error);
    default:
        return true;
    }
}

static bool copy_all(Repair *repair, Error *error) {
    McapItem item;
    do {
        if (!mcap_reader_next(repair->reader, &item, error) || !copy_item(repair, &item, error))
            return false;
    } while (item.kind != MCAP_ITEM_END);
    for (unsigned id = 0; id <= UINT16_MAX; id++) // those with no messages
        if (!copy_channel(repair, (uint16_t)id, error))
            return false;
    return true;
}

bool mcap_repair(const char *source, const char *target, bool overwrite, const Notifier *losses,
                 McapRepairCounts *counts, Error *error) {
    *counts = (McapRepairCounts){0};
    if (same_file(source, target))
        return FAIL(error, ERROR_INPUT, "%s is the file being repaired; choose another name",
                    target);
    Repair repair = {.reader = mcap_reader_open(source, error), .losses = losses, .counts = counts};
    if (!repair.reader)
        return false;
    McapWriterOptions options = {.profile = mcap_reader_profile(repair.reader),
                                 .overwrite = overwrite};
    repair.writer = mcap_writer_open(target, options, error);
    repair.new_ids = memory_new(UINT16_MAX + 1, sizeof *repair.new_ids);
    bool done = repair.writer && copy_all(&repair, error);
    Error later_error;
    if (repair.writer && !done) // a copy that stopped short says so
        note_loss(&repair, &(McapLoss){.cause = MCAP_LOSS_TAIL, .text = "the copy is incomplete"},
                  &later_error);
    if (repair.writer)
        done = mcap_writer_close(repair.writer, done ? error : &later_error) && done;
    mcap_reader_close(repair.reader);
    free(repair.new_ids);
    return done;
}
