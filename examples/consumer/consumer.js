// Appends the events of a deployment's run to a file, as JSON Lines:
//
//   node consumer.js JOIN.json RUN FILE
//
// The server keeps its place, so it can be killed and started again. An event is
// acknowledged only once it is on disk: none is missed, and a repeat has the same seq.
import { fsyncSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { decode } from "@msgpack/msgpack";
import { AckPolicy, jetstream, jetstreamManager } from "@nats-io/jetstream";
import { connect, nanos, nkeyAuthenticator } from "@nats-io/transport-node";

/** @typedef {{url: string, certificate: string, server_name: string, key: string}} Join */
/** @typedef {{v: number, kind: string, time: number, body: Record<string, unknown>}} Envelope */

const [joinFile, run, file] = process.argv.slice(2);
if (!file) throw new Error("usage: node consumer.js JOIN.json RUN FILE");

/** @type {Join} */
const join = JSON.parse(readFileSync(joinFile, "utf8"));
const tls = { ca: join.certificate, servername: join.server_name };
const connection = await connect({
  servers: join.url,
  tls,
  authenticator: nkeyAuthenticator(new TextEncoder().encode(join.key)),
  maxReconnectAttempts: -1,
});

const stream = `hone-run-${run}`;
const name = "example";
const manager = await jetstreamManager(connection);
await manager.consumers.add(stream, {
  durable_name: name,
  ack_policy: AckPolicy.Explicit,
  // What a killed consumer held comes again after this time,
  ack_wait: nanos(1000),
  // and no later event can overtake it.
  max_ack_pending: 1,
});
const consumer = await jetstream(connection).consumers.get(stream, name);

/** @returns {Promise<boolean>} whether the run has finished and all its events are acknowledged */
async function isDone() {
  const { state } = await manager.streams.info(stream, { subjects_filter: `hone.${run}.selector.finished.*` });
  const { ack_floor } = await consumer.info();
  return Object.keys(state.subjects ?? {}).length > 0 && ack_floor.stream_seq >= state.last_seq;
}

const out = openSync(file, "a");
for (let done = await isDone(); !done; ) {
  const message = await consumer.next({ expires: 1000 });
  if (!message) {
    done = await isDone();
    continue;
  }
  const { v, kind, time, body } = /** @type {Envelope} */ (decode(message.data));
  if (v !== 1) throw new Error(`event ${message.seq} has format ${v}, and this program reads format 1`);
  writeFileSync(out, JSON.stringify({ run, seq: message.seq, kind, time: new Date(time / 1e6), body }) + "\n");
  fsyncSync(out);
  await message.ackAck();
  done = kind === "finished" && (await isDone());
}
await connection.drain();
