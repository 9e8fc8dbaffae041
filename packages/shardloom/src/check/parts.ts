import type { DatabaseView } from '@shardloom/kernel';
import type { TablePart } from '@shardloom/spi';
import { keysMissingFrom } from '@shardloom/spi';
import { fault, listOf, note, type Finding } from './finding.ts';
import { groupBy } from './groups.ts';
import type { Holder, PlacedTable } from './tables.ts';

const isForeignKey = ({ signature }: TablePart): boolean => signature.startsWith('FOREIGN KEY');

/** Keys, indexes and constraints are matched by definition, since each node has its own names. */
export function compareParts(
  { layout, schema }: DatabaseView,
  { logical, shell, holders }: PlacedTable,
): Finding[] {
  const all = [...(shell ? [shell] : []), ...holders];
  const atHome = all.find(
    ({ dataSource, table }) => dataSource === layout.home && table === logical.name,
  );
  const declared = atHome?.found.parts.filter(isForeignKey) ?? [];
  const owned = all.flatMap((holder) => holder.found.parts.map((part) => ({ holder, part })));

  return [
    ...groupBy(owned, ({ holder, part }) => holder.unqualified(part.signature)).values(),
  ].flatMap((twins) => {
    const owners = new Set(twins.map(({ holder }) => holder));
    const [first] = twins;
    if (!first) return [];
    const { part, holder: owner } = first;
    // Only home declares a foreign key that cannot be enforced, with any index that came with it.
    const unenforced = declared.some(
      ({ signature }) =>
        signature === part.signature || signature.startsWith(`FOREIGN ${part.signature} `),
    );
    if (unenforced && owners.size === 1 && owner === atHome) return [];
    const lacking = all.filter(
      (holder) => !owners.has(holder) && (holder !== shell || shellNeeds(holder, part)),
    );
    if (lacking.length === 0) return [];
    const name = schema.current.catalog.logicalName(part.name);
    return fault(
      `${kindOf(part)} "${name}" of ${owner.label} has no match on ${listOf(lacking.map(({ label }) => label))}`,
    );
  });
}

/** A shell that is made for existing nodes may get nothing but their unique keys, in plain form. */
function shellNeeds({ found }: Holder, { unique }: TablePart): boolean {
  return (
    unique?.total === true &&
    !found.parts.some((part) => part.unique?.columns.join() === unique.columns.join())
  );
}

function kindOf(part: TablePart): string {
  if (part.primary) return 'primary key';
  if (part.unique) return 'unique key';
  if (part.isIndex) return 'index';
  return isForeignKey(part) ? 'foreign key' : 'constraint';
}

const refused = '; strict-schema would refuse this';

/** What `strict-schema` refuses in a new table, and an existing one may have. */
export function noteLooseKeys({ logical: { placement }, shell, holders }: PlacedTable): Finding[] {
  const model = (shell ?? holders[0])?.found;
  if (placement.kind !== 'partitioned' || !model || placement.nodes.length < 2) return [];
  const lower = (name: string): string => name.toLowerCase();
  const keys = [...new Set(placement.keys)];
  const generated = model.columns
    .filter(
      ({ name, counter, sequence }) =>
        counter === true || sequence !== undefined || lower(name) === placement.generated?.column,
    )
    .map(({ name }) => name);

  const loose = (holders[0]?.found ?? model).parts.flatMap(({ unique }) => {
    if (!unique || unique.columns.some((name) => generated.includes(name))) return [];
    const missing = keysMissingFrom(placement, unique.columns);
    if (missing.length === 0 && !placement.hinted) return [];
    const columns = unique.columns.join(', ') || 'an expression';
    const local = `the unique key on (${columns}) holds only within each shard`;
    // Where hints place the rows no key could do better, so none is refused.
    return placement.hinted
      ? local
      : `${local}, since it lacks the sharding key ${missing.join(', ')}${refused}`;
  });
  const inexact = model.columns
    .filter(
      ({ name, type }) => keys.includes(lower(name)) && type.collation?.deterministic === false,
    )
    .map(
      ({ name }) =>
        `the collation of the sharding key "${name}" equates different text, and rows are placed by their characters${refused}`,
    );
  return [...loose, ...inexact].map(note);
}
