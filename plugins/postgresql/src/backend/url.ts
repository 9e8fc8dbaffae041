import { readFileSync } from 'node:fs';
import { messageOf, serverAddress } from '@shardloom/spi';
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

type Mistake = (problem: string) => Error;

const tlsParameters = ['ssl', 'sslmode', 'sslrootcert', 'sslfactory'];
const used = ['user', 'password', 'currentSchema', 'options', ...tlsParameters];

/** Parameters that may not be ignored: they choose the server, or protect it. */
const refused = [
  /^((pg)?(host|port|dbname)|socketFactory|service)=/i,
  /^readOnly=true$/,
  /^(channelBinding|gssEncMode)=require$/,
  /^requireAuth=/,
];
/** Settings that limit or label a session, and leave the meaning of its statements alone. */
const harmless = /(_timeout|_mem|^application_name|^jit)$/;

/** Parameters that only tune the JDBC driver are reported as ignored. No mistake quotes the URL. */
export function readEndpoint(config: DataSourceConfig): Endpoint {
  const mistake: Mistake = (problem) => config.mistake(['url'], problem);
  const url = parseUrl(config.url, mistake);
  const address = serverAddress(url, 5432, mistake);
  const { hostname, host, port } = address;
  const parameter = (name: string): string | undefined => url.searchParams.get(name) ?? undefined;

  const user = config.username ?? parameter('user') ?? address.login('username');
  if (user === undefined) throw mistake('no user is given, in the URL or as "username"');
  const database = address.database ?? user;

  for (const [name, value] of url.searchParams) {
    if (refused.some((pattern) => pattern.test(`${name}=${value}`)))
      throw mistake(`Shardloom does not support the parameter ${name}`);
  }
  const options = readOptions(parameter('options') ?? '', mistake);
  config.ignoreParameters?.([
    ...[...url.searchParams.keys()].filter((name) => !used.includes(name)),
    ...[...options.keys()].filter((name) => harmless.test(name)).map((name) => `options.${name}`),
  ]);

  const certificatePath = parameter('sslrootcert');
  let rootCertificate: Buffer | undefined;
  try {
    if (certificatePath !== undefined) rootCertificate = readFileSync(certificatePath);
  } catch (error) {
    throw mistake(`cannot read sslrootcert: ${messageOf(error)}`);
  }

  return {
    host,
    port,
    address: `${hostname}:${port}/${database}`,
    database,
    user,
    password: config.password ?? parameter('password') ?? address.login('password'),
    searchPath: parameter('currentSchema') ?? options.get('search_path'),
    tlsMode: readTlsMode(url.searchParams, mistake),
    rootCertificate,
  };
}

function parseUrl(written: string, mistake: Mistake): URL {
  const text = written
    .trim()
    // The JDBC driver's short form, for a database on this machine.
    .replace(/^jdbc:postgresql:(?=\w+(\?|$))/i, 'postgresql:///')
    .replace(/^jdbc:/i, '')
    // As it is written in XML.
    .replaceAll('&amp;', '&');
  const hosts = /^postgres(?:ql)?:\/\/(?:[^/?]*@)?([^/?]*)/i.exec(text)?.[1];
  if (hosts?.includes(',')) throw mistake('a data source has one host, not a list');
  if (hosts !== undefined && URL.canParse(text)) return new URL(text);
  throw mistake(expected);
}

/** `-c name=value` and `--name=value`, between spaces that have no backslash before them. */
function readOptions(text: string, mistake: Mistake): Map<string, string> {
  const settings = new Map<string, string>();
  for (const word of text.match(/(?:-c\s*)?(?:\\.|\S)+/g) ?? []) {
    const [, spelled = '', value = ''] = /^(?:-c\s*|--)([\w-]+)=(.*)$/.exec(word) ?? [];
    const name = spelled.toLowerCase().replaceAll('-', '_');
    if (name !== 'search_path' && !harmless.test(name))
      throw mistake(
        'of "options", Shardloom applies only search_path; set the others with ALTER ROLE',
      );
    settings.set(name, value.replace(/\\(.)/g, '$1'));
  }
  return settings;
}

function readTlsMode(parameters: URLSearchParams, mistake: Mistake): TlsMode {
  // Ignoring a misspelt or unsupported one could send everything in the clear.
  if ([...parameters.keys()].some((name) => /^ssl/i.test(name) && !tlsParameters.includes(name)))
    throw mistake(`the only TLS parameters are ${tlsParameters.join(', ')}`);
  const factory = parameters.get('sslfactory') ?? 'org.postgresql.ssl.LibPQFactory';
  if (!/^org\.postgresql\.ssl\.(LibPQ|DefaultJavaSSL|NonValidating)Factory$/.test(factory))
    throw mistake('this sslfactory is Java code; use sslmode and sslrootcert');

  // As in the JDBC driver, `ssl=true` asks for every check, unless the factory makes none.
  const wantsTls = ['', 'true', '1'].includes(parameters.get('ssl')?.toLowerCase() ?? 'false');
  const strongest = factory.includes('NonValidating') ? 'require' : 'verify-full';
  const name = parameters.get('sslmode')?.toLowerCase() ?? (wantsTls ? strongest : 'prefer');
  const mode = tlsModes.find((known) => known === name);
  if (mode === undefined) throw mistake(`sslmode must be one of ${tlsModes.join(', ')}`);
  // That factory checks the certificate whatever the mode.
  return mode === 'require' && factory.includes('DefaultJava') ? 'verify-ca' : mode;
}
