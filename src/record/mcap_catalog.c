#include "record/mcap_catalog.h"

#include "base/memory.h"

typedef struct McapDefinition {
    McapChannel channel; // a schema fills only `schema`
    uint8_t *fields;
    McapPair *pairs;
} Definition;

static Definition *find(const McapDefinitions *definitions, size_t id) {
    return id < definitions->capacity ? definitions->by_id[id] : NULL;
}

static void free_definition(Definition *definition) {
    if (!definition)
        return;
    free(definition->fields);
    free(definition->pairs);
    free(definition);
}

static bool parse_schema(McapCursor fields, McapSchema *schema) {
    schema->name = mcap_take_text(&fields);
    schema->encoding = mcap_take_text(&fields);
    McapCursor data = mcap_take_array(&fields);
    schema->data = data.at;
    schema->size = data.left;
    return !fields.overrun;
}

static bool parse_channel(const McapCatalog *catalog, McapCursor fields, Definition *definition) {
    McapChannel *channel = &definition->channel;
    size_t schema_id = (size_t)mcap_take_number(&fields, 2);
    const Definition *schema = find(&catalog->schemas, schema_id);
    if (schema_id && schema)
        channel->schema = schema->channel.schema;
    channel->topic = mcap_take_text(&fields);
    channel->encoding = mcap_take_text(&fields);
    channel->pairs = definition->pairs = mcap_take_pairs(&fields, &channel->pair_count);
    return !fields.overrun && (!schema_id || schema);
}

void mcap_catalog_add(McapCatalog *catalog, McapOpcode opcode, McapCursor body) {
    bool is_schema = opcode == MCAP_OP_SCHEMA;
    McapDefinitions *known = is_schema ? &catalog->schemas : &catalog->channels;
    size_t id = (size_t)mcap_take_number(&body, 2);
    if (find(known, id) || body.left > MCAP_LARGEST_CATALOG - catalog->size)
        return;
    Definition *definition = memory_new(1, sizeof *definition);
    body.at = definition->fields = memory_copy(body.at, body.left);
    if (is_schema ? !parse_schema(body, &definition->channel.schema)
                  : !parse_channel(catalog, body, definition)) {
        free_definition(definition);
        return;
    }
    known->by_id = memory_reserve(known->by_id, &known->capacity, id + 1, sizeof(Definition *));
    known->by_id[id] = definition;
    catalog->size += body.left;
}

const McapChannel *mcap_catalog_channel(const McapCatalog *catalog, uint16_t id) {
    const Definition *definition = find(&catalog->channels, id);
    return definition ? &definition->channel : NULL;
}

static void free_definitions(McapDefinitions *definitions) {
    for (size_t id = 0; id < definitions->capacity; id++)
        free_definition(definitions->by_id[id]);
    free(definitions->by_id);
}

void mcap_catalog_free(McapCatalog *catalog) {
    free_definitions(&catalog->schemas);
    free_definitions(&catalog->channels);
}
