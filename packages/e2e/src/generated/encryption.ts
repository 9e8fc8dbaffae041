import { secretWords, wordedTables } from '@shardloom/testkit';
import type { Deployment } from '../deployment.ts';
import { queryOnce, type Engine } from '../engines.ts';
import { statementLog } from '../statement-log.ts';

const key = Buffer.alloc(32, 7).toString('base64');
const schemes = [
  { cipher: { type: 'AES', props: { 'aes-key-value': key } }, assisted: { type: 'MD5' } },
  {
    cipher: { type: 'AES_GCM', props: { 'key-id': 'a', 'key.a': key } },
    assisted: { type: 'HMAC', props: { key } },
  },
];

/** Encrypts the column `w` of every table, of which one is sharded by it. Seeds take turns with the ciphers. */
export function encryptionRule(seed: number): string {
  const w = {
    cipher: { name: 'w_cipher', encryptorName: 'cipher' },
    assistedQuery: { name: 'w_assisted', encryptorName: 'assisted' },
    likeQuery: { name: 'w_like', encryptorName: 'like' },
  };
  const tables = Object.fromEntries(wordedTables.map((name) => [name, { columns: { w } }]));
  // The layouts take turns too, and there are four of them.
  const scheme = schemes[(seed + Math.floor(seed / 4)) % schemes.length];
  return `
  - !ENCRYPT
    tables: ${JSON.stringify(tables)}
    encryptors: ${JSON.stringify({ ...scheme, like: { type: 'CHAR_DIGEST_LIKE' } })}
`;
}

/** Throws if the shards hold, or their logging server has been sent, a value of an encrypted column. */
export async function requireNoPlaintext(engine: Engine, { shards }: Deployment): Promise<void> {
  const schema = engine.protocol === 'mysql' ? 'DATABASE()' : 'current_schema';
  const seen: string[] = [];
  for (const shard of shards) {
    const listing = `SELECT table_name FROM information_schema.columns WHERE table_schema = ${schema} AND column_name = 'w_cipher'`;
    const tables = await queryOnce(engine, shard, listing);
    for (const [table] of tables)
      seen.push(JSON.stringify(await queryOnce(engine, shard, `SELECT * FROM ${String(table)}`)));
  }
  const log = shards[0] ? await statementLog(engine, shards[0]) : '';
  if (!seen.some((rows) => rows !== '[]') || !/INSERT INTO.*w_cipher/.test(log))
    throw new Error('The scan for plaintext has found no rows or no statements to look at.');
  const spellings = secretWords.flatMap((word) => [word, Buffer.from(word).toString('hex')]);
  const leak = new RegExp(`.{0,200}(${spellings.join('|')})`, 'i');
  const found = [...seen, ...log.split('\n')].find((text) =>
    spellings.some((each) => text.toLowerCase().includes(each)),
  );
  if (found !== undefined)
    throw new Error(`Plaintext has reached a shard: ${leak.exec(found)?.[0] ?? ''}`);
}
