import type { Catalog, Diagnostic, LogicalNames } from '@shardloom/spi';
import type { Client } from '../session/client.ts';
import type { Physical } from './units.ts';

/** Makes what a shard says of its statement read as if one database said it of the client's. */
export function restater(
  client: Client,
  catalog: Catalog,
  logical: string,
  { unit, sql }: Physical,
): (diagnostic: Diagnostic) => Diagnostic {
  const { censor } = client;
  return ({ offset, ...rest }) => {
    client.transaction.noteError(rest.code);
    const { name, dialect } = client.database;
    const known = catalog.names(unit.dataSource);
    const own = catalog.server(unit.dataSource)?.database;
    // A name that the server cannot find is the client's own, however much it looks like a shard's.
    const isTyped = (word: string): boolean =>
      rest.code.startsWith('42') && logical.split(/[^\p{L}\p{N}_$]+/u).includes(word);
    const names: LogicalNames = {
      ...known,
      database: (physical) => (physical === own ? name : physical),
      object(physical) {
        const found = known.object(physical);
        return found !== physical && isTyped(physical) ? physical : found;
      },
    };
    const inLogicalNames = dialect.restate(rest, names, unit.rows);
    const restated = censor?.(inLogicalNames) ?? inLogicalNames;
    const moved = offset === undefined ? undefined : logicalOffset(offset, logical, sql);
    return moved === undefined ? restated : { ...restated, offset: moved };
  };
}

/** A position is certain before the first rewrite, after the last, and at text that occurs once. */
function logicalOffset(offset: number, logical: string, physical: string): number | undefined {
  if (logical.startsWith(physical.slice(0, offset + 1))) return offset;
  const tail = physical.slice(offset);
  if (logical.endsWith(tail)) return logical.length - tail.length;
  const [words] = /^\S+(\s+\S+)?/.exec(tail) ?? [];
  const found = words === undefined ? -1 : logical.indexOf(words);
  return found >= 0 && found === logical.lastIndexOf(words ?? '') ? found : undefined;
}
