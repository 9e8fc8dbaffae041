import { readFile } from 'node:fs/promises';
import { createSecureContext, type SecureContext } from 'node:tls';
import { ConfigError, messageOf, type Logger } from '@shardloom/spi';

/** Paths of PEM files: both, or neither for a self-signed certificate. */
export interface TlsOptions {
  readonly certFile?: string | undefined;
  readonly keyFile?: string | undefined;
  /** No client may log in without TLS. */
  readonly required?: boolean | undefined;
}

export async function secureContext(
  { certFile, keyFile }: TlsOptions,
  logger: Logger,
): Promise<SecureContext> {
  if (certFile === undefined && keyFile === undefined) {
    logger.warn({}, 'TLS uses a self-signed certificate, which clients cannot verify');
    return (await import('./self-signed.ts')).selfSigned();
  }
  if (certFile === undefined || keyFile === undefined) {
    throw new ConfigError('TLS needs both a certificate file and a key file, or neither');
  }
  try {
    return createSecureContext({ cert: await readFile(certFile), key: await readFile(keyFile) });
  } catch (cause) {
    const files = `the certificate ${certFile} and the key ${keyFile}`;
    throw new ConfigError(`cannot set up TLS with ${files}: ${messageOf(cause)}`, { cause });
  }
}
