// Usage: node read_mcap.js FILE
//
// Reads a whole MCAP file with other people's code, once through its indexes and once as a stream,
// and fails unless every CRC is right and the two agree. Prints JSON of what it holds, with the
// messages in order of log time. 64-bit integers and numbers that are not finite are strings, and
// bytes are base64. A message in an encoding that is not known here has `data` and no `value`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

import rosmsg from "@foxglove/rosmsg";
import ros2 from "@foxglove/rosmsg2-serialization";
import { McapIndexedReader, McapStreamReader } from "@mcap/core";
import { decompress } from "fzstd";
import protobuf from "protobufjs";
import descriptor from "protobufjs/ext/descriptor.js";

const DATA_END_SIZE = 13;
const decompressHandlers = { zstd: (bytes) => decompress(bytes) };

const base64 = (bytes) => Buffer.from(bytes).toString("base64");
const text = (bytes) => Buffer.from(bytes).toString();
const byLogTime = (a, b) => Number(a.logTime - b.logTime);

// Node 18 has no function for it, but a gzip stream ends with the CRC-32 and the size.
function crc32(bytes) {
  const gzip = gzipSync(bytes, { level: 0 });
  return gzip.readUInt32LE(gzip.length - 8);
}

// The library hands out views of buffers that it goes on to reuse.
const keep = (record) => (record.data ? { ...record, data: Uint8Array.from(record.data) } : record);

async function gather(records) {
  const all = [];
  for await (const record of records) all.push(keep(record));
  return all;
}

function readAsStream(file) {
  const reader = new McapStreamReader({
    decompressHandlers,
    validateCrcs: true,
    includeChunks: true,
  });
  reader.append(file);
  const records = [];
  for (let record; (record = reader.nextRecord()); ) records.push(keep(record));
  assert(reader.done(), "the file has no end");
  const data = records.slice(0, records.findIndex((record) => record.type === "DataEnd") + 1);
  const all = (type) => data.filter((record) => record.type === type);
  const byId = (type) => new Map(all(type).map((record) => [record.id, record]));
  return {
    schemas: byId("Schema"),
    channels: byId("Channel"),
    messages: all("Message").sort(byLogTime),
    attachments: all("Attachment"),
    metadata: all("Metadata"),
    chunks: all("Chunk"),
    dataCrc: data.at(-1).dataSectionCrc,
  };
}

async function readThroughIndexes(file) {
  const readable = {
    size: async () => BigInt(file.length),
    read: async (offset, size) => file.subarray(Number(offset), Number(offset + size)),
  };
  const reader = await McapIndexedReader.Initialize({ readable, decompressHandlers });
  return {
    reader,
    schemas: new Map([...reader.schemasById].map(([id, schema]) => [id, keep(schema)])),
    channels: new Map(reader.channelsById),
    messages: await gather(reader.readMessages({ validateCrcs: true })),
    attachments: await gather(reader.readAttachments({ validateCrcs: true })),
    metadata: await gather(reader.readMetadata()),
  };
}

// The library passes a CRC of zero unchecked, and does not check the data section's.
function checkCrcs(file, stream, footer) {
  assert.notEqual(footer.summaryCrc, 0, "the summary has no CRC");
  for (const chunk of stream.chunks) assert.notEqual(chunk.uncompressedCrc, 0, "a chunk has no CRC");
  const data = file.subarray(0, Number(footer.summaryStart) - DATA_END_SIZE);
  assert.equal(stream.dataCrc, crc32(data), "the data section's CRC");
}

function checkStatistics(stream, reader) {
  const counts = new Map([...stream.channels.keys()].map((id) => [id, 0n]));
  for (const { channelId } of stream.messages) counts.set(channelId, counts.get(channelId) + 1n);
  assert.equal(reader.chunkIndexes.length, stream.chunks.length, "the number of chunk indexes");
  assert.deepEqual(reader.statistics, {
    type: "Statistics",
    messageCount: BigInt(stream.messages.length),
    schemaCount: stream.schemas.size,
    channelCount: stream.channels.size,
    attachmentCount: stream.attachments.length,
    metadataCount: stream.metadata.length,
    chunkCount: stream.chunks.length,
    messageStartTime: stream.messages.at(0)?.logTime ?? 0n,
    messageEndTime: stream.messages.at(-1)?.logTime ?? 0n,
    channelMessageCounts: counts,
  });
}

function compare(stream, indexed) {
  for (const part of ["schemas", "channels", "attachments", "metadata"])
    assert.deepEqual(indexed[part], stream[part], `the ${part} differ between the two readings`);
  // Messages of one log time may come in any order.
  const lines = ({ messages }) =>
    messages
      .map((m) => [m.logTime, m.publishTime, m.channelId, m.sequence, base64(m.data)].join())
      .sort();
  assert.deepEqual(lines(indexed), lines(stream), "the messages differ between the two readings");
}

function makeDecoder(channel, schema) {
  if (channel.messageEncoding === "protobuf") {
    const files = descriptor.FileDescriptorSet.decode(schema.data);
    const root = protobuf.Root.fromDescriptor(files, { keepCase: true });
    const type = root.lookupType(schema.name);
    const options = { longs: String, enums: String, bytes: String, defaults: true };
    return (data) => type.toObject(type.decode(data), options);
  }
  if (channel.messageEncoding === "cdr" && schema?.encoding === "ros2msg") {
    const reader = new ros2.MessageReader(rosmsg.parse(text(schema.data), { ros2: true }));
    return (data) => reader.readMessage(data);
  }
  if (channel.messageEncoding === "json") return (data) => JSON.parse(text(data));
  return undefined;
}

function describe({ schemas, channels, attachments, metadata, messages, chunks }, header) {
  const decoders = new Map(
    [...channels].map(([id, channel]) => [id, makeDecoder(channel, schemas.get(channel.schemaId))]),
  );
  return {
    profile: header.profile,
    library: header.library,
    chunks: chunks.length,
    channels: [...channels.values()].map((channel) => ({
      id: channel.id,
      topic: channel.topic,
      encoding: channel.messageEncoding,
      schema: schemas.get(channel.schemaId)?.name ?? null,
      schema_encoding: schemas.get(channel.schemaId)?.encoding ?? null,
      metadata: channel.metadata,
    })),
    attachments: attachments.map((attachment) => ({
      name: attachment.name,
      media_type: attachment.mediaType,
      log_time: attachment.logTime,
      create_time: attachment.createTime,
      data: attachment.data,
    })),
    metadata: metadata.map((record) => ({ name: record.name, values: record.metadata })),
    messages: messages.map(({ channelId, sequence, logTime, publishTime, data }) => ({
      topic: channels.get(channelId).topic,
      sequence,
      log_time: logTime,
      publish_time: publishTime,
      ...(decoders.get(channelId) ? { value: decoders.get(channelId)(data) } : { data }),
    })),
  };
}

function plainValue(_key, value) {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return String(value);
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Uint8Array) return base64(value);
  return ArrayBuffer.isView(value) ? Array.from(value) : value;
}

assert.equal(process.argv.length, 3, "usage: node read_mcap.js FILE");
const file = new Uint8Array(readFileSync(process.argv[2]));
const stream = readAsStream(file);
const indexed = await readThroughIndexes(file);
checkCrcs(file, stream, indexed.reader.footer);
checkStatistics(stream, indexed.reader);
compare(stream, indexed);
console.log(JSON.stringify(describe(stream, indexed.reader.header), plainValue));
