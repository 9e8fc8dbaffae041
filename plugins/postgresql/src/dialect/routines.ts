import type { Routine, SessionEffect } from '@shardloom/spi';
import { Refusal } from '@shardloom/spi';

/** The functions that give the time at which the transaction began, and as what type. */
export const clockTypes: ReadonlyMap<string, string> = new Map([
  ['now', 'timestamptz'],
  ['transaction_timestamp', 'timestamptz'],
  ['current_timestamp', 'timestamptz'],
  ['localtimestamp', 'timestamp'],
  ['current_date', 'date'],
  ['current_time', 'timetz'],
  ['localtime', 'time'],
]);

/** Written like functions, but not in pg_proc. */
const pureSyntax = [
  ...['coalesce', 'nullif', 'greatest', 'least', 'extract', 'grouping', 'treat', 'merge_action'],
  ...['xmlconcat', 'xmlelement', 'xmlattributes', 'xmlforest', 'xmlparse', 'xmlpi', 'xmlroot'],
  ...['xmlserialize', 'json_array', 'json_exists', 'json_query', 'json_value', 'json_scalar'],
  ...['json', 'json_serialize', 'json_table'],
];
const localSyntax = ['current_catalog', 'current_role', 'user'];

function syntactic(name: string, behaviour: Routine['behaviour']): Routine {
  return { name, aggregate: false, returnsSet: false, behaviour, code: undefined };
}

export const syntacticRoutines: readonly Routine[] = [
  ...pureSyntax.map((name) => syntactic(name, 'pure')),
  ...['json_arrayagg', 'json_objectagg'].map((name) => ({
    ...syntactic(name, 'pure'),
    aggregate: true,
  })),
  ...localSyntax.map((name) => syntactic(name, 'local')),
  ...[...clockTypes.keys()].map((name) => syntactic(name, 'clock')),
];

export const asksForDatabase = /^current_(database|catalog)$/;

const perRow =
  /^(random(_normal)?|gen_random_uuid|uuidv[47]|clock_timestamp|timeofday|pg_sleep.*|array_(shuffle|sample))$/;

/** Declared stable, yet they answer for the server, database or connection that runs them. */
const aboutTheServer =
  /^(pg_(?!typeof|column_size|size_pretty|size_bytes|collation_for|input_)|has_|to_reg|txid_|inet_(client|server)|lo_|current_(database|query|schemas?|user)$|(session|system)_user$|statement_timestamp$|version$|format_type$|.*_description$)/;

/** `volatility` is as in pg_proc: immutable, stable or volatile. */
export function behaviourOf(
  name: string,
  volatility: string,
  code: string | undefined,
): Routine['behaviour'] {
  // A user's routine that touches an unsharded table fails on the shards, where there is none.
  if (code !== undefined) return volatility === 'v' ? 'random' : 'pure';
  if (clockTypes.has(name)) return 'clock';
  if (perRow.test(name)) return 'random';
  return volatility === 'v' || aboutTheServer.test(name) ? 'local' : 'pure';
}

export function callEffect(name: string): SessionEffect | undefined {
  if (/^(query|table|cursor|schema|database)_to_xml|^ts_(stat|rewrite)$/.test(name)) {
    throw new Refusal(
      `${name}(), which reads tables behind its back`,
      'Query the tables directly.',
    );
  }
  if (name === 'pg_cancel_backend' || name === 'pg_terminate_backend') {
    throw new Refusal(
      `${name}(): a server process is not one client's`,
      "Use the driver's cancel request.",
    );
  }
  if (name === 'set_config') return 'setting';
  if (name === 'nextval' || name === 'setval') return 'draw';
  if (name === 'currval' || name === 'lastval') return 'lastDrawn';
  return /^(pg_(try_)?advisory_lock(_shared)?|setseed)$/.test(name) ? 'pin' : undefined;
}

/** SET at the start of a statement, which tells it from the SET of an UPDATE. */
const lastingSet =
  /(?:^|;|\b(?:begin|then|else|loop)\s|\bexecute\s+(?:format\s*\(\s*)?')\s*(?:reset|set(?!\s+(?:local|constraints|transaction)\b))\s/i;
const setConfig = /\bset_config\s*\((?:[^;](?!\bset_config\b))*/gi;
const keptState =
  /\bpg_(?:try_)?advisory_lock(?:_shared)?\b|\b(?:create|into)\s+(?:local\s+|global\s+)?temp(?:orary)?\b|\bpg_temp\b/i;

export function codePins(code: string): boolean {
  const lastingCall = (code.match(setConfig) ?? []).some((call) => !/,\s*true\s*\)/i.test(call));
  if (
    lastingCall ||
    lastingSet.test(code) ||
    /\bupdate\s+(?:pg_catalog\.)?pg_settings\b/i.test(code)
  ) {
    throw new Refusal(
      'code on the server that changes a setting for the whole session',
      'Send SET from the client, so that it reaches every shard and no other client.',
    );
  }
  return keptState.test(code);
}
