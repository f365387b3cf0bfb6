// The schemas and channels that a reader has met.
#ifndef GHOSTPOOL_RECORD_MCAP_CATALOG_H
#define GHOSTPOOL_RECORD_MCAP_CATALOG_H

#include "record/mcap_bytes.h"

typedef struct {
    struct McapDefinition **by_id;
    size_t capacity;
} McapDefinitions;

// A zeroed one is empty.
typedef struct {
    McapDefinitions schemas, channels;
    size_t size; // in bytes of records
} McapCatalog;

// Copies the body of a schema or channel record. An id keeps its first meaning. A record is ignored
// if it is malformed, names an unknown schema, or would pass MCAP_LARGEST_CATALOG.
void mcap_catalog_add(McapCatalog *catalog, McapOpcode opcode, McapCursor body);

// NULL if unknown. It lasts as long as the catalog.
const McapChannel *mcap_catalog_channel(const McapCatalog *catalog, uint16_t id);

void mcap_catalog_free(McapCatalog *catalog);

#endif
