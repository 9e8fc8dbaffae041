import { Deferral, Refusal } from '@shardloom/spi';
import type { ShardedTable } from '../rule/index.ts';
import type { Facts } from '../tree/facts.ts';
import type { Level } from '../tree/tree.ts';

const hintNames = { dataSource: 'SHARDING_DATABASE_VALUE', table: 'SHARDING_TABLE_VALUE' };

export function hintOf({ picks }: Level): string {
  return hintNames[picks];
}

/** Says why the facts of a row do not lead to exactly one node. */
export function insertMiss(rule: ShardedTable, facts: Facts): Refusal {
  for (let { fork } = rule.root; fork;) {
    const choice = fork.choose(facts);
    const names = [...new Set([choice ?? []].flat())];
    if (choice === undefined || names.length > 1) return undecided(rule, fork.level);
    const branch = names[0] === undefined ? undefined : fork.named(names[0]);
    if (!branch) return outsideNodes(rule, `an insert into "${rule.name}"`, fork.level, names[0]);
    fork = branch.fork;
  }
  return new Refusal(
    `an insert into "${rule.name}" whose shard cannot be decided`,
    `Give the table ${rule.lacks ?? 'a strategy'}.`,
  );
}

export function undecided({ name }: ShardedTable, level: Level): Deferral {
  return new Deferral(
    `an insert into "${name}" whose shard cannot be decided from ${inputOf(level)}`,
    level.kind === 'hint'
      ? `Start it with /* SHARDINGSPHERE_HINT: ${hintOf(level)}=... */, giving one value.`
      : "Give the sharding key as a literal or parameter that is valid for the column's type.",
  );
}

export function outsideNodes(
  rule: ShardedTable,
  statement: string,
  level: Level,
  target: string | undefined,
): Refusal {
  const nodes = rule.nodes.map((node) => `${node.dataSource}.${node.table}`);
  const listed = nodes.length > 16 ? [...nodes.slice(0, 15), '...', ...nodes.slice(-1)] : nodes;
  const leads = target === undefined ? 'none of' : `"${target}", which is not among`;
  return new Refusal(
    `${statement}: its ${inputOf(level)} leads to ${leads} the nodes ${listed.join(', ')}`,
    'Use a value that the sharding algorithm maps to one of them.',
  );
}

function inputOf(level: Level): string {
  if (level.kind === 'hint') return hintOf(level);
  return level.columns.map((column) => `"${column}"`).join(' with ');
}
