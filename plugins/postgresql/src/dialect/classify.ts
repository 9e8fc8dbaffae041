import type { Opaque } from '@shardloom/ast';
import type { OpaqueTraits } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';
import { statementsIn } from './block.ts';
import { codePins } from './routines.ts';

const atHome: OpaqueTraits = {
  runsOn: 'home',
  access: 'write',
  prelude: [],
  changesSchema: false,
  standalone: false,
  effect: undefined,
};
const harmless: OpaqueTraits = { ...atHome, access: 'none' };
const definition: OpaqueTraits = { ...atHome, changesSchema: true };
const shared: OpaqueTraits = {
  ...definition,
  runsOn: 'everywhere',
  // A function's body may read unsharded tables, which only the home source has.
  prelude: ['SET LOCAL check_function_bodies = off'],
};

const define = '^(create|alter|drop)( or replace)?';

/** Patterns over a statement's words, of which the first to match applies. */
const refused: readonly (readonly [RegExp, construct: string, wayRound: string])[] = [
  [
    /^(create|alter|drop) database\b/,
    'DDL on a database',
    'Logical databases are set up in database-*.yaml.',
  ],
  [
    /^alter system\b|^(create|alter|drop) (tablespace|subscription|event trigger)\b/,
    'a change to a whole server',
    'Run it on each data source.',
  ],
  [
    /^prepare transaction$|^(commit|rollback) prepared\b/,
    "a client's own two-phase commit",
    'Use COMMIT.',
  ],
  [
    /^set (local |session )?transaction snapshot\b/,
    'SET TRANSACTION SNAPSHOT',
    'Shards have no snapshot in common.',
  ],
  [
    /^reindex\b.* (database|system)( concurrently)? (?!concurrently$)/,
    'REINDEX of a database by name',
    'Use REINDEX SCHEMA.',
  ],
  [/^listen\b/, 'LISTEN', 'Listen on the home data source, which is where NOTIFY goes.'],
];

const classes: readonly (readonly [RegExp, OpaqueTraits])[] = [
  [/^(show|notify|unlisten|deallocate|comment|checkpoint)\b/, harmless],
  [/^discard all\b/, { ...harmless, standalone: true, effect: 'discard' }],
  [/^discard\b/, harmless],
  [/^(prepare|load)\b/, { ...atHome, effect: 'pin' }],
  [/^(execute|call)\b/, { ...atHome, effect: 'unknown' }],
  [/^do\b/, { ...definition, effect: 'unknown' }],
  [/^reindex\b/, { ...harmless, runsOn: 'everywhere', standalone: true }],
  [
    /^create( or replace)? ((global |local )?temp(orary)?\b|\w+ pg_temp\b)/,
    { ...definition, effect: 'pin' },
  ],
  [/^drop \w+( if exists)? pg_temp\b/, definition],
  [/^alter sequence\b/, { ...definition, access: 'none', runsOn: 'owner' }],
  [new RegExp(`${define}( unlogged)? (sequence|statistics)\\b`), { ...definition, access: 'none' }],
  [/^(alter|drop) (materialized )?view\b/, { ...definition, access: 'none' }],
  [/^drop (function|procedure|routine|aggregate)\b/, { ...shared, access: 'none' }],
  [new RegExp(`${define} (type|domain|extension|collation)\\b`), { ...shared, access: 'none' }],
  [
    new RegExp(
      `${define}( default)? (function|procedure|routine|aggregate|schema|cast|operator|conversion|text search|language|privileges|owned)\\b`,
    ),
    shared,
  ],
  [
    /^(grant|revoke)\b.* on (all|schema|function|procedure|routine|type|domain|language)\b/,
    { ...shared, access: 'none', changesSchema: false },
  ],
  [/^(grant|revoke)\b/, harmless],
  [/^reassign owned\b/, shared],
  [/^(create|alter|drop|import)\b/, definition],
];

export function classify({ words, strings }: Opaque): OpaqueTraits {
  const text = words.slice(0, 64).join(' ');
  const refusal = refused.find(([pattern]) => pattern.test(text));
  if (refusal) throw new Refusal(refusal[1], refusal[2]);
  const traits = classOf(text);
  if (words[0] === 'do') return { ...traits, ...placeOfBlock(strings.join(';')) };
  return { ...traits, claims: claimedBy(words, text) };
}

function classOf(text: string): OpaqueTraits {
  return classes.find(([pattern]) => pattern.test(text))?.[1] ?? atHome;
}

const acts = /^(create|alter|drop|insert|update|delete|merge|truncate|copy|call|refresh|with)\b/;

/** Migrations make types and the like in a DO block, so as to pass over those that exist. */
function placeOfBlock(code: string): Partial<OpaqueTraits> {
  const places = statementsIn(code).flatMap((text) =>
    acts.test(text) ? classOf(text).runsOn : [],
  );
  if (!places.includes('everywhere')) return {};
  const whole = places.every((place) => place === 'everywhere') && !codePins(code);
  return { runsOn: whole ? 'everywhere' : 'torn', prelude: shared.prelude };
}

function claimedBy(words: readonly string[], text: string): string | undefined {
  if (/^alter (sequence|(materialized )?view|foreign table) .* rename to /.test(text))
    return words.at(-1);
  const [head] = /^create (\w+ )?sequence( if not exists)? /.exec(text) ?? [];
  return head === undefined ? undefined : words[head.split(' ').length - 1];
}
