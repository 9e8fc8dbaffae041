import { createSecureContext, type SecureContext } from 'node:tls';
// A bundle keeps a CommonJS library's names only for a static import, so this file is the lazy part.
import { generate } from 'selfsigned';

export async function selfSigned(): Promise<SecureContext> {
  const pems = await generate([{ name: 'commonName', value: 'localhost' }], {
    keyType: 'ec',
    algorithm: 'sha256',
  });
  return createSecureContext({ cert: pems.cert, key: pems.private });
}
