import { isIP } from 'node:net';
import type { User } from '@shardloom/spi';
import { z } from 'zod';
import { accountKey, anyHost, parseAccount } from './account.ts';
import { readPrivileges } from './privileges.ts';
import { anyValues, name } from './schemas.ts';
import type { Section } from './section.ts';

const userSchema = z.strictObject({
  user: name,
  password: z.string(),
  admin: z.boolean().optional(),
  authenticationMethodName: name.optional(),
});

const schema = z.strictObject({
  users: z.array(z.union([userSchema, z.string()])).default([]),
  authenticators: z
    .record(z.string(), z.strictObject({ type: name, ...anyValues(['props']) }))
    .default({}),
  defaultAuthenticator: name.optional(),
  ...anyValues(['privilege', 'provider']),
});

export const noUsers =
  'needs at least one entry with "user" and "password"; there is no default user';

export function readAuthority(section: Section): User[] {
  const { users: entries, authenticators, defaultAuthenticator } = section.read(schema);
  if (entries.length === 0) throw section.mistake(['users'], noUsers);
  const types = new Map(Object.entries(authenticators).map(([key, { type }]) => [key, type]));
  for (const key of types.keys()) section.at('authenticators', key).ignore(['props']);

  function authenticatorType(word: string | undefined, at: Section): string | undefined {
    if (word === undefined) return undefined;
    const type = types.get(word);
    if (type !== undefined) return type.toUpperCase();
    throw at.mistake([], 'unknown authenticator', { word, known: types.keys() });
  }

  const defaultType = authenticatorType(defaultAuthenticator, section.at('defaultAuthenticator'));
  const seen = new Set<string>();
  const users = entries.map((entry, index) => {
    const at = section.at('users', index);
    const fields = typeof entry === 'string' ? parseOneLine(entry, at) : entry;
    const account = parseAccount(fields.user);
    if (account.name === '') throw at.mistake(['user'], 'needs a name before the "@"');
    if (account.host !== anyHost && !isIP(account.host) && !/^[\w.-]+$/.test(account.host)) {
      throw at.mistake(['user'], 'the host must be one address, one host name, or "%" for any');
    }
    if (seen.has(accountKey(account))) throw at.mistake(['user'], 'repeats an earlier user');
    seen.add(accountKey(account));
    const own = authenticatorType(
      fields.authenticationMethodName,
      at.at('authenticationMethodName'),
    );
    const { password, admin = false } = fields;
    return { ...account, password, admin, authentication: own ?? defaultType };
  });

  const [privilege, provider] = [section.at('privilege'), section.at('provider')];
  if (privilege.present && provider.present) {
    throw provider.mistake([], 'means the same as privilege; keep one');
  }
  const databasesOf = readPrivileges(provider.present ? provider : privilege, users);
  return users.map((user) => ({ ...user, databases: user.admin ? undefined : databasesOf(user) }));
}

/** The older way to write a user. */
function parseOneLine(text: string, at: Section): z.output<typeof userSchema> {
  const colon = text.indexOf(':');
  if (colon < 0) throw at.mistake([], 'expected "user" and "password" keys, or name@host:password');
  return { user: text.slice(0, colon), password: text.slice(colon + 1) };
}
