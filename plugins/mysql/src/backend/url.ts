import { readFileSync } from 'node:fs';
import { messageOf, serverAddress } from '@shardloom/spi';
import type { DataSourceConfig } from '@shardloom/spi';

export type TlsMode = 'disabled' | 'preferred' | 'required' | 'verify_ca' | 'verify_identity';

/** Everything that a data source's configuration says about reaching it. */
export interface Endpoint {
  readonly host: string;
  readonly port: number;
  /** For messages. */
  readonly address: string;
  readonly database: string;
  readonly user: string;
  readonly password: string;
  readonly tlsMode: TlsMode;
  /** The URL says nothing of TLS and the server is on this machine, where it would only cost. */
  readonly triesPlain: boolean;
  readonly rootCertificate: string | undefined;
  /** The key that a password is encrypted with when there is no TLS. */
  readonly publicKey: string | undefined;
  readonly mayAskForKey: boolean;
}

/** By lower-case name, since the two drivers differ in case: `useSSL`, `useSsl`. */
type Parameters = ReadonlyMap<string, string>;
type Mistake = (problem: string) => Error;

const expected =
  'expected mysql://host[:port]/database or mariadb://host[:port]/database, ' +
  'with or without "jdbc:" before it';

/** Connector/J's words and MariaDB's. */
const tlsModes = new Map<string, TlsMode>([
  ['disabled', 'disabled'],
  ['disable', 'disabled'],
  ['preferred', 'preferred'],
  ['required', 'required'],
  ['trust', 'required'],
  ['verify_ca', 'verify_ca'],
  ['verify_identity', 'verify_identity'],
  ['verify_full', 'verify_identity'],
]);
const tlsParameters = ['sslMode', 'useSSL', 'requireSSL', 'verifyServerCertificate'].concat(
  'trustServerCertificate',
  'serverSslCert',
  'disableSslHostnameVerification',
);
const loginParameters = ['user', 'password', 'serverRsaPublicKeyFile', 'allowPublicKeyRetrieval'];
const used = new Set([...tlsParameters, ...loginParameters].map((name) => name.toLowerCase()));

/** To ignore one of these would reach another server, or the same one by another way. */
const detours = [
  'localSocket',
  'pipe',
  'socketFactory',
  'socksProxyHost',
  'dbname',
  'host',
  'port',
];
/** Session variables that limit a statement's resources, and leave its meaning alone. */
const limits = /^\s*\w*(timeout|_size|_time)\s*=\s*\d+\s*$/i;

/** Parameters that only tune a JDBC driver are reported as ignored. No mistake quotes the URL. */
export function readEndpoint(config: DataSourceConfig): Endpoint {
  const mistake: Mistake = (problem) => config.mistake(['url'], problem);
  const url = parseUrl(config.url, mistake);
  const address = serverAddress(url, 3306, mistake);
  const { hostname, host, port, database } = address;
  if (database === undefined) throw mistake(`the URL names no database; ${expected}`);

  const parameters: Parameters = new Map(
    [...url.searchParams].map(([name, value]) => [name.toLowerCase(), value]),
  );
  requireSameMeaning(parameters, mistake);
  config.ignoreParameters?.([...url.searchParams.keys()].filter((n) => !used.has(n.toLowerCase())));
  const user = config.username ?? parameters.get('user') ?? address.login('username');
  if (user === undefined) throw mistake('no user is given, in the URL or as "username"');
  if (`${user}${database}`.includes('\0')) throw mistake('a user or database name has a NUL');
  return {
    host,
    port,
    address: `${hostname}:${port}/${database}`,
    database,
    user,
    password: config.password ?? parameters.get('password') ?? address.login('password') ?? '',
    tlsMode: readTlsMode(parameters, url.protocol === 'mariadb:', mistake),
    triesPlain:
      /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(hostname) &&
      !tlsParameters.some((name) => parameters.has(name.toLowerCase())),
    rootCertificate: readPem(parameters, 'serverSslCert', mistake),
    publicKey: readPem(parameters, 'serverRsaPublicKeyFile', mistake),
    mayAskForKey: readFlag(parameters, 'allowPublicKeyRetrieval', mistake) ?? true,
  };
}

function parseUrl(written: string, mistake: Mistake): URL {
  // A URL that was copied from XML has its ampersands escaped.
  const text = written
    .trim()
    .replace(/^jdbc:/i, '')
    .replaceAll('&amp;', '&');
  const mode = /^\w+:(replication|loadbalance|load-balance-read|sequential|failover|aurora):/i.exec(
    text,
  )?.[1];
  if (mode !== undefined)
    throw mistake(
      `Shardloom does not support "${mode}" URLs; name the one server that takes writes`,
    );
  const hosts = /^(?:mysql|mariadb):\/\/(?:[^/?]*@)?([^/?]*)/i.exec(text)?.[1];
  if (hosts?.includes('(')) throw mistake('write the address as host:port, not as (host=...)');
  if (hosts?.includes(',')) throw mistake('a data source has one host, not a list');
  if (hosts === undefined || !URL.canParse(text)) throw mistake(expected);
  return new URL(text);
}

function requireSameMeaning(parameters: Parameters, mistake: Mistake): void {
  const detour = detours.find((name) => parameters.has(name.toLowerCase()));
  if (detour !== undefined)
    throw mistake(
      `Shardloom does not support ${detour}; it connects by TCP to the URL's own host, port and database`,
    );
  const variables = parameters.get('sessionvariables')?.split(/[,;]/) ?? [];
  const changesSession = {
    sessionVariables: variables.some((variable) => variable !== '' && !limits.test(variable)),
    initSql: parameters.has('initsql'),
    transactionIsolation: parameters.has('transactionisolation'),
    forceConnectionTimeZoneToSession: readFlag(
      parameters,
      'forceConnectionTimeZoneToSession',
      mistake,
    ),
  };
  const [name] = Object.entries(changesSession).find(([, changes]) => changes) ?? [];
  if (name !== undefined)
    throw mistake(
      `Shardloom does not apply ${name}; make the setting the server's default, or have clients SET it`,
    );
}

function readTlsMode(parameters: Parameters, mariadb: boolean, mistake: Mistake): TlsMode {
  const mode = namedTlsMode(parameters, mistake) ?? legacyTlsMode(parameters, mariadb, mistake);
  if (mode === 'disabled') return mode;
  // To ignore a misspelt or unsupported one might send everything in the clear.
  const isAboutTls = (name: string): boolean => /^(use|require)?ssl|(key|trust)store/.test(name);
  if ([...parameters.keys()].some((name) => isAboutTls(name) && !used.has(name))) {
    throw mistake(`the only TLS parameters are ${tlsParameters.join(', ')}`);
  }
  if (mode === 'verify_identity' && readFlag(parameters, 'disableSslHostnameVerification', mistake))
    return 'verify_ca';
  const unchecked = mode === 'preferred' || mode === 'required';
  return unchecked && parameters.has('serversslcert') ? 'verify_ca' : mode;
}

function namedTlsMode(parameters: Parameters, mistake: Mistake): TlsMode | undefined {
  const word = parameters.get('sslmode');
  if (word === undefined) return undefined;
  const mode = tlsModes.get(word.toLowerCase().replace('-', '_'));
  if (mode !== undefined) return mode;
  throw mistake(`sslMode must be one of ${[...tlsModes.keys()].join(', ')}`);
}

function legacyTlsMode(parameters: Parameters, mariadb: boolean, mistake: Mistake): TlsMode {
  const flag = (name: string): boolean | undefined => readFlag(parameters, name, mistake);
  const [use, require, verify] = [
    flag('useSSL'),
    flag('requireSSL'),
    flag('verifyServerCertificate'),
  ];
  if (use === false) return 'disabled';
  if (verify === true) return 'verify_ca';
  if (use !== true && require !== true) return 'preferred';
  // MariaDB's driver checks everything unless it is told not to.
  const checks = mariadb && verify !== false && flag('trustServerCertificate') !== true;
  return checks ? 'verify_identity' : 'required';
}

function readFlag(parameters: Parameters, name: string, mistake: Mistake): boolean | undefined {
  const word = parameters.get(name.toLowerCase())?.toLowerCase();
  if (word === undefined) return undefined;
  if (['', 'true', 'yes', '1'].includes(word)) return true;
  if (['false', 'no', '0'].includes(word)) return false;
  throw mistake(`${name} must be true or false`);
}

function readPem(parameters: Parameters, name: string, mistake: Mistake): string | undefined {
  const path = parameters.get(name.toLowerCase());
  try {
    return path === undefined ? undefined : readFileSync(path, 'utf8');
  } catch (error) {
    throw mistake(`cannot read ${name}: ${messageOf(error)}`);
  }
}
