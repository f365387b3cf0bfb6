// Where in a file a log time is: from its summary, or else from marks left while reading it.
#ifndef GHOSTPOOL_RECORD_MCAP_INDEX_H
#define GHOSTPOOL_RECORD_MCAP_INDEX_H

#include "record/mcap_catalog.h"
#include "record/mcap_input.h"

enum { MCAP_MOST_MARKS = 1024 };

typedef struct {
    uint64_t offset;
    uint64_t latest; // no message before the offset has a later log time
} McapMark;

typedef struct {
    bool has_footer;
    bool sound; // so are the footer and the summary, if there is one
    bool has_chunks;
    uint64_t summary_start, summary_end;
    McapMark marks[MCAP_MOST_MARKS];
    size_t mark_count;
    uint64_t mark_spacing; // bytes
} McapIndex;

// Fills a zeroed index from the file's end, and adds the summary's channels to the catalog.
void mcap_index_load(McapIndex *index, McapInput *input, McapCatalog *catalog);

// Offers the start of a record. Marks thin out as the file goes on.
void mcap_index_mark(McapIndex *index, McapMark mark);

// A place to read from that misses no message logged at `time` or later; offset 0 at worst.
McapMark mcap_index_find(const McapIndex *index, McapInput *input, uint64_t time);

#endif
