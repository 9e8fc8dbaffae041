import { authPlugin, capability, command, reply } from './codes.ts';
import { countSize, Packet, ProtocolViolation } from './packet.ts';
import type { Writer } from './writer.ts';

// Each reader takes a packet from its first byte, and each writer writes a whole one.

const protocolVersion = 10;
const sslRequestSize = 32;
const badHandshake = 1043;

export interface Greeting {
  readonly version: string;
  readonly connectionId: number;
  /** Twenty bytes, without the NUL that follows them. */
  readonly nonce: Buffer;
  readonly capabilities: number;
  readonly collation: number;
  readonly status: number;
  readonly plugin: string;
}

/** How a client's first packet begins. Alone, it is a request for TLS. */
export interface ClientOptions {
  readonly capabilities: number;
  readonly maxPacket: number;
  readonly collation: number;
}

/** The names are bytes in the character set of the collation that comes with them. */
export interface Credentials {
  readonly user: Buffer;
  readonly authResponse: Buffer;
  /** Unset if there is none, or it is empty. */
  readonly database: Buffer | undefined;
  readonly plugin: string;
  readonly attributes: ReadonlyMap<string, string>;
}

export interface HandshakeResponse extends ClientOptions, Credentials {}

export interface ChangeUser extends Credentials {
  readonly collation: number | undefined;
}

export interface AuthSwitch {
  readonly plugin: string;
  readonly nonce: Buffer;
}

export function writeGreeting(out: Writer, greeting: Greeting): void {
  const { nonce, capabilities } = greeting;
  out.begin().byte(protocolVersion).text(greeting.version).byte(0).int32(greeting.connectionId);
  out.bytes(nonce.subarray(0, 8)).byte(0).int16(capabilities);
  out.byte(greeting.collation).int16(greeting.status);
  out.int16(capabilities >>> 16).byte(nonce.length + 1);
  out.zeros(10).bytes(nonce.subarray(8)).byte(0).text(greeting.plugin).byte(0).end();
}

export function readGreeting(packet: Packet): Greeting {
  if (packet.byte() !== protocolVersion) {
    throw new ProtocolViolation('the server does not speak the MySQL protocol', badHandshake);
  }
  const version = packet.terminated().toString();
  const connectionId = packet.int32();
  const head = packet.bytes(8);
  const low = packet.skip(1).int16();
  const collation = packet.byte();
  const status = packet.int16();
  const capabilities = (low | (packet.int16() << 16)) >>> 0;
  const tailLength = Math.max(12, packet.byte() - 9);
  const nonce = Buffer.concat([head, packet.skip(10).bytes(tailLength)]);
  const plugin = readPlugin(packet.skip(1), capabilities);
  return { version, connectionId, nonce, capabilities, collation, status, plugin };
}

export function writeSslRequest(out: Writer, options: ClientOptions): void {
  writeOptions(out, options).end();
}

/** It leaves the cursor where it is. */
export function isSslRequest(packet: Packet): boolean {
  if (packet.length !== sslRequestSize) return false;
  return (packet.buffer.readUInt32LE(packet.start) & capability.ssl) !== 0;
}

function readClientOptions(packet: Packet): ClientOptions {
  const capabilities = packet.int32();
  if ((capabilities & capability.protocol41) === 0) {
    throw new ProtocolViolation('the client is too old: protocol 4.1 is needed', badHandshake);
  }
  const options = { capabilities, maxPacket: packet.int32(), collation: packet.byte() };
  packet.skip(23);
  return options;
}

export function writeHandshakeResponse(out: Writer, response: HandshakeResponse): void {
  const { capabilities, authResponse, database } = response;
  writeOptions(out, response).bytes(response.user).byte(0);
  if (capabilities & capability.longAuthData) out.counted(authResponse);
  else writeShortProof(out, authResponse, capabilities);
  if (capabilities & capability.connectWithDb) writeDatabase(out, database);
  writeTail(out, response, capabilities);
}

/** `offered` is what the greeting had. The result has only the capabilities that both sides do. */
export function readHandshakeResponse(packet: Packet, offered = ~0): HandshakeResponse {
  const options = readClientOptions(packet);
  const capabilities = (options.capabilities & offered) >>> 0;
  const user = packet.terminated();
  const authResponse =
    capabilities & capability.longAuthData
      ? packet.counted()
      : readShortProof(packet, capabilities);
  const database = capabilities & capability.connectWithDb ? readDatabase(packet) : undefined;
  const tail = readTail(packet, capabilities);
  return { ...options, capabilities, user, authResponse, database, ...tail };
}

export function writeChangeUser(out: Writer, change: ChangeUser, capabilities: number): void {
  out.command(command.changeUser).bytes(change.user).byte(0);
  writeShortProof(out, change.authResponse, capabilities);
  writeDatabase(out, change.database);
  writeTail(out.int16(change.collation ?? 0), change, capabilities);
}

/** It reads from the first byte even if the command has been taken from `message`. */
export function readChangeUser(message: Packet, capabilities: number): ChangeUser {
  const packet = new Packet(message.payload).skip(1);
  const user = packet.terminated();
  const authResponse = readShortProof(packet, capabilities);
  const database = readDatabase(packet);
  const id = packet.remaining > 0 ? packet.int16() : 0;
  const collation = id === 0 ? undefined : id;
  return { user, authResponse, database, collation, ...readTail(packet, capabilities) };
}

export function writeAuthSwitch(out: Writer, { plugin, nonce }: AuthSwitch): void {
  out.begin().byte(reply.authSwitch).text(plugin).byte(0).bytes(nonce).byte(0).end();
}

export function readAuthSwitch(packet: Packet): AuthSwitch {
  const plugin = packet.skip(1).terminated().toString();
  const data = packet.rest();
  return { plugin, nonce: data.at(-1) === 0 ? data.subarray(0, -1) : data };
}

/** A step of `sha2Step`, or the server's public key. */
export function writeMoreAuthData(out: Writer, data: Buffer): void {
  out.begin().byte(reply.moreAuthData).bytes(data).end();
}

export function readMoreAuthData(packet: Packet): Buffer {
  return packet.skip(1).rest();
}

function writeOptions(out: Writer, options: ClientOptions): Writer {
  out.begin().int32(options.capabilities).int32(options.maxPacket);
  return out.byte(options.collation).zeros(23);
}

function writeShortProof(out: Writer, proof: Buffer, capabilities: number): void {
  if (capabilities & capability.secureConnection) out.byte(proof.length).bytes(proof);
  else out.bytes(proof).byte(0);
}

function readShortProof(packet: Packet, capabilities: number): Buffer {
  if (capabilities & capability.secureConnection) return packet.bytes(packet.byte());
  return packet.terminated();
}

function writeDatabase(out: Writer, database: Buffer | undefined): void {
  if (database !== undefined) out.bytes(database);
  out.byte(0);
}

function readDatabase(packet: Packet): Buffer | undefined {
  const name = packet.terminated();
  return name.length === 0 ? undefined : name;
}

function readPlugin(packet: Packet, capabilities: number): string {
  const name = capabilities & capability.pluginAuth ? packet.terminated().toString() : '';
  return name === '' ? authPlugin.native : name;
}

function writeTail(out: Writer, { plugin, attributes }: Credentials, capabilities: number): void {
  if (capabilities & capability.pluginAuth) out.text(plugin).byte(0);
  if (capabilities & capability.connectAttributes) {
    const texts = [...attributes].flat().map((text) => Buffer.from(text));
    out.count(texts.reduce((sum, { length }) => sum + countSize(length) + length, 0));
    for (const text of texts) out.counted(text);
  }
  out.end();
}

function readTail(
  packet: Packet,
  capabilities: number,
): Pick<Credentials, 'plugin' | 'attributes'> {
  const plugin = readPlugin(packet, capabilities);
  const attributes = new Map<string, string>();
  if (capabilities & capability.connectAttributes && packet.remaining > 0) {
    const pairs = new Packet(packet.counted());
    while (pairs.remaining > 0) {
      attributes.set(pairs.counted().toString(), pairs.counted().toString());
    }
  }
  return { plugin, attributes };
}
