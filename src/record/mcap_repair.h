// Copies all that can be read of a cut or damaged MCAP file into a whole, indexed one.
#ifndef GHOSTPOOL_RECORD_MCAP_REPAIR_H
#define GHOSTPOOL_RECORD_MCAP_REPAIR_H

#include "base/error.h"

#include <stdint.h>

// Each loss leaves metadata of this name in its place, so that the copy cannot pass for a recording
// with no gaps. Its keys are `cause` (tail, damage, channel, checksum or summary) and `bytes`.
#define MCAP_LOSS_METADATA "ghostpool.loss"

typedef struct {
    uint64_t messages, attachments, metadata; // copied
    uint64_t losses, skipped_bytes;
} McapRepairCounts;

// Blocks. Tells `losses` of each one. Channels may get new ids. Fails with ERROR_INPUT, also if
// `target` is `source`; a failure part of the way leaves what was copied until then.
bool mcap_repair(const char *source, const char *target, bool overwrite, const Notifier *losses,
                 McapRepairCounts *counts, Error *error);

#endif
