import type { Catalog, Diagnostic } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';

/** A statement as the client wrote it and as one unit received it. */
export interface Rewriting {
  readonly catalog: Catalog;
  readonly logical: string;
  readonly physical: string;
}

export function logicalError(error: unknown, rewriting: Rewriting): unknown {
  return error instanceof SqlError
    ? new SqlError(logicalDiagnostic(error.diagnostic, rewriting))
    : error;
}

export function logicalNotices(
  notify: (notice: Diagnostic) => void,
  rewriting: Rewriting,
): (notice: Diagnostic) => void {
  return (notice) => notify(logicalDiagnostic(notice, rewriting));
}

/** Makes what a shard said read as if the logical table's own database had said it. */
function logicalDiagnostic(diagnostic: Diagnostic, rewriting: Rewriting): Diagnostic {
  const { catalog } = rewriting;
  const prose = (text: string): string =>
    text.replace(
      /(?<=")[^".]+(?=[".])|(?<=\b(?:table|column|constraint|index|COPY) )\w+/g,
      (name) => catalog.logicalName(name),
    );
  const { offset, message, detail, hint, context, table, constraint, ...rest } = diagnostic;
  const moved = offset === undefined ? undefined : logicalOffset(offset, rewriting);
  return {
    ...rest,
    message: prose(message),
    ...(detail !== undefined && { detail: prose(detail) }),
    ...(hint !== undefined && { hint: prose(hint) }),
    ...(context !== undefined && { context: prose(context) }),
    ...(table !== undefined && { table: catalog.logicalName(table) }),
    ...(constraint !== undefined && { constraint: catalog.logicalName(constraint) }),
    ...(moved !== undefined && { offset: moved }),
  };
}

/** A position before the first rewrite or after the last is certain. Any other is dropped. */
function logicalOffset(offset: number, { logical, physical }: Rewriting): number | undefined {
  if (logical.startsWith(physical.slice(0, offset + 1))) return offset;
  const tail = physical.slice(offset);
  return logical.endsWith(tail) ? logical.length - tail.length : undefined;
}
