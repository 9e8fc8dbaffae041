import { readFileSync } from 'node:fs';
import { messageOf } from '@shardloom/spi';
import type { DataSourceConfig } from '@shardloom/spi';

const tlsModes = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
export type TlsMode = (typeof tlsModes)[number];

/** Everything that a data source's configuration says about reaching it. */
export interface Endpoint {
  readonly host: string;
  readonly port: number;
  /** For messages. */
  readonly address: string;
  readonly database: string;
  readonly user: string;
  readonly password: string | undefined;
  readonly searchPath: string | undefined;
  readonly tlsMode: TlsMode;
  readonly rootCertificate: Buffer | undefined;
}

const expected = 'expected postgresql://host[:port]/database, with or without "jdbc:" before it';

/** Parameters that only tune the JDBC driver are ignored. No mistake quotes the URL. */
export function readEndpoint(config: DataSourceConfig): Endpoint {
  const mistake = (problem: string): Error => config.mistake(['url'], problem);
  const decode = (part: string): string | undefined => {
    try {
      return part === '' ? undefined : decodeURIComponent(part);
    } catch {
      throw mistake('the URL has a "%" that is not an escape; write it as %25');
    }
  };

  const text = config.url.replace(/^jdbc:/i, '');
  if (!/^postgres(ql)?:\/\//i.test(text) || !URL.canParse(text)) throw mistake(expected);
  const url = new URL(text);
  // Either is the sign of an unescaped password, part of which would pass for the address.
  if (url.hash !== '' || /[@/]/.test(url.pathname.slice(1))) {
    throw mistake('the URL has a stray "/", "@" or "#"; write them as %2F, %40 and %23');
  }
  if (url.hostname === '') throw mistake(expected);
  if (url.hostname.includes(',')) throw mistake('a data source has one host, not a list');
  const parameter = (name: string): string | undefined => url.searchParams.get(name) ?? undefined;

  const user = config.username ?? parameter('user') ?? decode(url.username);
  if (user === undefined) throw mistake('no user is given, in the URL or as "username"');
  const database = decode(url.pathname.slice(1)) ?? user;
  const port = url.port === '' ? 5432 : Number(url.port);

  // Ignoring a misspelt or unsupported one could send everything in the clear.
  if (
    [...url.searchParams.keys()].some(
      (name) => /^ssl/i.test(name) && !/^ssl(mode|rootcert)?$/.test(name),
    )
  ) {
    throw mistake('the only TLS parameters are ssl, sslmode and sslrootcert');
  }
  // As in the JDBC driver, `ssl=true` asks for every check.
  const wantsTls = ['', 'true', '1'].includes(parameter('ssl')?.toLowerCase() ?? 'false');
  const modeName = parameter('sslmode')?.toLowerCase() ?? (wantsTls ? 'verify-full' : 'prefer');
  const tlsMode = tlsModes.find((mode) => mode === modeName);
  if (tlsMode === undefined) throw mistake(`sslmode must be one of ${tlsModes.join(', ')}`);

  const certificatePath = parameter('sslrootcert');
  let rootCertificate: Buffer | undefined;
  try {
    if (certificatePath !== undefined) rootCertificate = readFileSync(certificatePath);
  } catch (error) {
    throw mistake(`cannot read sslrootcert: ${messageOf(error)}`);
  }

  return {
    host: url.hostname.replace(/^\[(.*)\]$/, '$1'),
    port,
    address: `${url.hostname}:${port}/${database}`,
    database,
    user,
    password: config.password ?? parameter('password') ?? decode(url.password),
    searchPath: parameter('currentSchema'),
    tlsMode,
    rootCertificate,
  };
}
