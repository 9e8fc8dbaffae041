import { createHash, createHmac, pbkdf2, randomBytes, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { ProtocolViolation } from './message.ts';

export const scramMechanism = 'SCRAM-SHA-256';

/** What both sides of SCRAM (RFC 5802) derive from a password. */
export interface ScramKeys {
  readonly client: Buffer;
  readonly server: Buffer;
}

export async function scramKeys(
  password: string,
  salt: Buffer,
  iterations: number,
): Promise<ScramKeys> {
  const salted = await promisify(pbkdf2)(saslPrepare(password), salt, iterations, 32, 'sha256');
  return { client: hmac(salted, 'Client Key'), server: hmac(salted, 'Server Key') };
}

/** What each side sends to show that it knows the password, given the exchange so far. */
export function scramProofs(
  keys: ScramKeys,
  transcript: readonly string[],
): { client: string; server: string } {
  const signed = transcript.join(',');
  const signature = hmac(sha256(keys.client), signed);
  const proof = keys.client.map((byte, index) => byte ^ signature.readUInt8(index));
  return {
    client: Buffer.from(proof).toString('base64'),
    server: hmac(keys.server, signed).toString('base64'),
  };
}

export function scramNonce(): string {
  return randomBytes(18).toString('base64');
}

/** Finds `name=value` in a comma-separated SCRAM message. */
export function scramAttribute(text: string, name: string): string {
  const found = text.split(',').find((part) => part.startsWith(`${name}=`));
  if (found === undefined) throw new ProtocolViolation(`malformed SCRAM message: no "${name}"`);
  return found.slice(name.length + 1);
}

export function md5Response(user: string, password: string, salt: Buffer): string {
  const stored = createHash('md5').update(password).update(user).digest('hex');
  return `md5${createHash('md5').update(stored).update(salt).digest('hex')}`;
}

/** Takes the same time wherever the two differ, and whatever their lengths. */
export function sameSecret(left: string | Buffer, right: string | Buffer): boolean {
  return timingSafeEqual(sha256(left), sha256(right));
}

export function hmac(key: Buffer, text: string): Buffer {
  return createHmac('sha256', key).update(text).digest();
}

function sha256(data: string | Buffer): Buffer {
  return createHash('sha256').update(data).digest();
}

const spaces = /[\p{Zs}\u200B]/gu;
const invisibles =
  /\u034F|[\u180B-\u180D]|[\uFE00-\uFE0F]|\u200D|[\u00AD\u1806\u200C\u2060\uFEFF]/g;

/** RFC 4013. As in PostgreSQL, a password that it prohibits is used as it is. */
function saslPrepare(password: string): string {
  const prepared = password.replace(spaces, ' ').replace(invisibles, '').normalize('NFKC');
  return prepared === '' || /\p{C}/u.test(prepared) ? password : prepared;
}
