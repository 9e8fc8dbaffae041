import type { Catalog, Diagnostic } from '@shardloom/spi';

/** Makes what a shard says of its statement read as if one database said it of the client's. */
export function restater(
  catalog: Catalog,
  logical: string,
  physical: string,
): (diagnostic: Diagnostic) => Diagnostic {
  return (diagnostic) => restate(diagnostic, catalog, logical, physical);
}

function restate(
  diagnostic: Diagnostic,
  catalog: Catalog,
  logical: string,
  physical: string,
): Diagnostic {
  const prose = (text: string): string =>
    text.replace(
      /(?<=")[^".]+(?=[".])|(?<=\b(?:table|column|constraint|index|COPY) )\w+/g,
      (name) => catalog.logicalName(name),
    );
  const { offset, message, detail, hint, context, table, constraint, ...rest } = diagnostic;
  const moved = offset === undefined ? undefined : logicalOffset(offset, logical, physical);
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
function logicalOffset(offset: number, logical: string, physical: string): number | undefined {
  if (logical.startsWith(physical.slice(0, offset + 1))) return offset;
  const tail = physical.slice(offset);
  return logical.endsWith(tail) ? logical.length - tail.length : undefined;
}
