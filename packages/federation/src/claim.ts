import type { TableRef } from '@shardloom/ast';
import type { Block, TextRow } from '@shardloom/spi';
import { isGrouped, Refusal } from '@shardloom/spi';
import type { Spell } from './filters.ts';
import { carrierOf } from './fragment.ts';
import { isPortable, nameOf, outsideRefs, type Survey } from './survey.ts';
import { clause, contains, replace, type Edit } from './text.ts';
import { countOf, orderOf, topOf } from './top.ts';

/** Beyond those wanted, to make up for the rows that others hold. */
const spareCandidates = 100;

/**
 * LIMIT with SKIP LOCKED or NOWAIT must lock no more rows than it takes, or other workers would
 * find a queue empty. So candidates are read in order without locks, and then claimed by their keys.
 */
export async function claimRows(survey: Survey, block: Block): Promise<Edit[]> {
  const { host, write } = survey;
  const { select, query } = block;
  const impatient = query?.locking.filter(({ wait }) => wait !== 'wait') ?? [];
  const stages = [...survey.staged].some(({ node }) => contains(block.node, node));
  if (!select || !query?.limit?.count || impatient.length === 0 || !stages) return [];
  const { node, key, wanted, order } = claimOf(survey, block);
  const byKey = node.indexes ? write(node) : `${write(node)} ${survey.staging.byPrimaryKey ?? ''}`;

  const own = select.where ? [`(${write(select.where)})`] : [];
  const items = key.map(({ sql, fetch }) => fetch(sql)).join(', ');
  const among = (rows: readonly TextRow[]): string => {
    const isRow = (row: TextRow): string =>
      key.map(({ sql, literal }, at) => `${sql} = ${literal(row[at] ?? '')}`).join(' AND ');
    const [only, another] = key;
    if (rows.length === 0) return '1 = 0';
    // Each shard is sent only its own part of a list.
    if (only && !another)
      return `${only.sql} IN (${rows.map(([cell]) => only.literal(cell ?? '')).join(', ')})`;
    return `(${rows.map(isRow).join(' OR ')})`;
  };
  const keysWhere = (table: string, ...more: readonly string[]): string =>
    `SELECT ${items} FROM ${table}${clause('WHERE', [...own, ...more], ' AND ')}`;
  const locking = query.locking.map(write).join(' ');

  const claimed: TextRow[] = [];
  const tried = new Set<string>();
  for (let page = wanted + spareCandidates; claimed.length < wanted; page *= 2) {
    const candidates = `${keysWhere(write(node))}${order} LIMIT ${page}`;
    if (host.looking) await host.show(candidates);
    const found = host.looking ? [] : await host.fetch(candidates, 'whole');
    const fresh = found.filter((row) => !tried.has(JSON.stringify(row)));
    while (fresh.length > 0 && claimed.length < wanted) {
      const batch = fresh.splice(0, wanted - claimed.length);
      for (const row of batch) tried.add(JSON.stringify(row));
      const won = await host.fetch(`${keysWhere(byKey, among(batch))} ${locking}`, 'partial');
      const names = new Set(won.map((row) => JSON.stringify(row)));
      claimed.push(...batch.filter((row) => names.has(JSON.stringify(row))));
    }
    if (found.length < page) break;
  }

  const { offset } = query.limit;
  const taken = among(claimed.slice(offset ? countOf(survey, offset) : 0));
  return [
    ...(select.where
      ? [replace(node, byKey), replace(select.where, ` ${taken} `)]
      : [replace(node, `${byKey} WHERE ${taken} `)]),
    replace(query.limit, ' '),
  ];
}

interface Claim {
  readonly node: TableRef;
  readonly key: readonly {
    sql: string;
    fetch: (sql: string) => string;
    literal: (cell: string) => string;
  }[];
  readonly wanted: number;
  readonly order: string;
}

function claimOf(survey: Survey, block: Block): Claim {
  const { select } = block;
  const [source, another] = block.from;
  const table = source?.kind === 'table' && !another ? source.table : undefined;
  const spell: Spell = ({ base, name }) =>
    table && base?.table === table
      ? `${survey.quote(nameOf(table))}.${survey.quote(name)}`
      : undefined;
  const primary = table?.table.parts.find((part) => part.primary)?.unique?.columns ?? [];
  const key = (table?.columns ?? []).flatMap((column) => {
    const [sql, carrier] = [spell(column), carrierOf(survey, column)];
    const keys = primary.includes(column.base?.column.name ?? '') ? carrier?.keys : undefined;
    if (sql === undefined || !carrier || !keys) return [];
    return {
      sql,
      fetch: (it: string) => carrier.fetch(it),
      literal: (it: string) => keys.literal(it),
    };
  });
  const where = select?.where;
  const standsAlone =
    !where || (isPortable(survey, where) && outsideRefs(survey, where, block.node).length === 0);
  const plain = !select?.distinct && !select?.having && !isGrouped(survey, block);
  const [top, order] = [topOf(survey, block, spell), orderOf(survey, block, spell)];
  if (
    table &&
    key.length > 0 &&
    key.length === primary.length &&
    standsAlone &&
    plain &&
    top &&
    order !== undefined
  )
    return { node: table.node, key, wanted: top.rows, order };
  throw new Refusal(
    'this LIMIT with SKIP LOCKED or NOWAIT on several shards, where it would lock more rows than it takes',
    'Select from one table that has a primary key, or restrict the statement to one shard.',
  );
}
