// Prints each message that node-mavlink accepts from standard input, as a line of JSON.
import { MavLinkPacketParser, MavLinkPacketSplitter, common, minimal } from "node-mavlink";

const registry = { ...minimal.REGISTRY, ...common.REGISTRY };
const plain = (key, value) => (typeof value === "bigint" ? Number(value) : value);

process.stdin
  .pipe(new MavLinkPacketSplitter())
  .pipe(new MavLinkPacketParser())
  .on("data", ({ header, protocol, payload }) => {
    const type = registry[header.msgid];
    console.log(JSON.stringify({ ...protocol.data(payload, type), name: type.MSG_NAME, header }, plain));
  });
