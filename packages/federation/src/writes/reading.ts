import type { Delete, Insert, Merge, Node, Span, Update, Write } from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { Federated } from '@shardloom/spi';
import { Refusal, sourcesOf } from '@shardloom/spi';
import type { Wanted } from './constants.ts';
import type { Survey } from '../survey.ts';
import { editing, replace, type Writer } from '../text.ts';

/** Puts the rows of the tables that a statement only reads in their place, if it has any to move. */
export type Stage = () => Promise<Federated | undefined>;

/** Writes a statement's queries so that, run apart from it, they take the locks that they would in it. */
export function underLocks({ blocks, staging }: Survey, base: Writer): Writer {
  const lock = staging.writeInputLock;
  if (lock === undefined) return base;
  const reading = blocks.flatMap((block) => {
    const { select, query } = block;
    const reads = sourcesOf(block).some(({ kind }) => kind === 'table');
    return select && reads && !query?.locking.length ? { span: query ?? select, bare: !query } : [];
  });
  const length = ({ start, stop }: Span): number => stop - start;
  return reading
    .sort((a, b) => length(a.span) - length(b.span))
    .reduce((write, { span, bare }) => {
      const locked = `${write(span)} ${lock}`;
      return editing(write, [replace(span, bare ? `(${locked})` : locked)]);
    }, base);
}

/** The write's own WITH, to stand before a query that is made of its parts. */
export function withOf(node: Write, write: Writer): string {
  return node.with ? `${write(node.with)} ` : '';
}

/** What a look at a write shows when its rows decide the rest. */
export function shown(query: string, then: string): Federated {
  return { sql: `${query} /* ${then} */` };
}

/** Values are read under settings that keep them exact, and text that is made of them would differ. */
export function requireSameText(
  survey: Survey,
  parts: readonly Node[],
  wanted: readonly Wanted[],
): void {
  if (!survey.staging.fetchSettings) return;
  const formats = parts.some(
    (part) =>
      findAll(part, 'call').length + findAll(part, 'cast').length > 0 ||
      findAll(part, 'binary').some(({ operator }) => operator === '||'),
  );
  const converts = wanted.some(({ target, expression, from }) => {
    const isText = expression?.kind === 'literal' || from?.type.collation !== undefined;
    return target.type.collation !== undefined && !isText;
  });
  if (!formats && !converts) return;
  throw new Refusal(
    'a write across shards that may turn values into text, under settings that show them inexactly',
    'Use the default settings for the text of dates and floats.',
  );
}

/**
 * A query with the columns that a write would return, and no rows. Its locking clause makes it fail
 * where the write would: in a read-only transaction.
 */
export function nothingFrom({ write }: Survey, node: Insert | Update | Delete | Merge): string {
  const items = node.returning.map((item) => write(item)).join(', ');
  const head = items ? `${withOf(node, write)}SELECT ${items}` : 'SELECT 1';
  return `${head} FROM ${write(node.table)} WHERE 1 = 0 FOR UPDATE`;
}
