import type {
  ColumnDefinition,
  Constraint,
  Expression,
  ReferentialAction,
  References,
  TextOptions,
} from '@shardloom/ast';
import { findAll } from '@shardloom/ast';
import type { LogicalTable, Token } from '@shardloom/spi';
import { keysMissingFrom, Refusal } from '@shardloom/spi';
import { isDistributed, lookUp, newPartName, rename, unenforceable } from './command.ts';
import type { Command, Target } from './command.ts';

/** The constraints that one statement declares for a table, with the columns that it declares. */
export interface Declared {
  readonly table: LogicalTable;
  readonly columns: readonly ColumnDefinition[];
  readonly constraints: readonly Constraint[];
  readonly text?: TextOptions | undefined;
  /** Its key columns are there already. */
  readonly altered?: boolean;
}

/** Checks each constraint, and returns the foreign keys that no node can enforce. */
export function checkConstraints(command: Command, declared: Declared): Constraint[] {
  const { table } = declared;
  for (const column of declared.columns) {
    checkKeyCollation(command, declared, column);
    checkFrozenDefault(command, table, column);
  }
  return declared.constraints.filter((constraint) => {
    const { type, columns, references, index } = constraint;
    // An index that exists has been judged already.
    if (!index && (type === 'primaryKey' || type === 'unique' || type === 'exclude')) {
      const names = columns.map(({ name }) => name);
      checkUnique(command, table, names, declared.columns);
    }
    if (!references || isEnforceable(command, declared, constraint, references)) return false;
    unenforceable(
      command,
      `a foreign key from "${table.name}" to "${references.table.name.name.name}" that crosses shards`,
      'it is not enforced',
      'Refer to a broadcast table, or to a bound table by the sharding key.',
    );
    return true;
  });
}

export function checkUnique(
  command: Command,
  table: LogicalTable,
  columns: readonly string[],
  declared: readonly ColumnDefinition[],
): void {
  const { placement } = table;
  const missing = placement.kind === 'partitioned' ? keysMissingFrom(placement, columns) : [];
  if (columns.some((column) => isGenerated(command, table, column, declared))) return;
  const what = `a unique key (${columns.join(', ')}) on "${table.name}"`;
  const effect = 'it holds only within each shard';
  if (placement.kind === 'partitioned' && placement.hinted) {
    // No key could do better, so there is nothing to refuse it in favour of.
    unenforceable({ ...command, strict: false }, `${what}, whose rows go by hints`, effect, '');
  } else if (missing.length > 0) {
    const without = `${what} without the sharding key ${missing.join(', ')}`;
    unenforceable(command, without, effect, 'Add the sharding key to it.');
  }
}

export function keysOf({ placement }: LogicalTable): readonly string[] {
  return placement.kind === 'partitioned' ? placement.keys : [];
}

/** Whether a column takes its values from a sequence, and so is unique wherever it is stored. */
export function drawsFromSequence({ dialect }: Command, column: ColumnDefinition): boolean {
  const identity = column.constraints.some(({ type }) => type === 'identity');
  return identity || dialect.semantics.declaredType(column.type) === 'serial';
}

/** Sequences are only at home, so such a default can be nowhere else. */
export function namesSequence(expression: Expression | undefined): boolean {
  return (
    expression !== undefined &&
    findAll(expression, 'call').some(({ name }) => name.name.name === 'nextval')
  );
}

function isGenerated(
  command: Command,
  table: LogicalTable,
  name: string,
  declared: readonly ColumnDefinition[],
): boolean {
  const { placement } = table;
  if (placement.kind === 'partitioned' && placement.generated?.column === name.toLowerCase())
    return true;
  const definition = declared.find((column) => column.name.name === name);
  if (definition) {
    return (
      drawsFromSequence(command, definition) ||
      definition.constraints.some(({ expression }) => namesSequence(expression))
    );
  }
  const stored = table.columns.find((column) => column.name === name);
  return stored?.counter === true || stored?.sequence !== undefined;
}

/** The server reads a default of 'now' once, and each copy would read it at another moment. */
function checkFrozenDefault(
  { dialect }: Command,
  table: LogicalTable,
  column: ColumnDefinition,
): void {
  const words = findAll(column, 'literal').map(({ value }) => value.trim().toLowerCase());
  if (table.placement.kind !== 'replicated' || !words.includes('now')) return;
  if (dialect.semantics.declaredType(column.type) === 'text') return;
  throw new Refusal(
    `a default of 'now' in "${table.name}", whose copies would differ`,
    'Use now().',
  );
}

export function looseKeyCollation(command: Command, key: string): void {
  unenforceable(
    command,
    `the sharding key "${key}" under a collation that equates different text`,
    'rows are placed by their bytes',
    'Give it a deterministic or binary collation.',
  );
}

function checkKeyCollation(
  command: Command,
  { table, text, altered }: Declared,
  column: ColumnDefinition,
): void {
  const { catalog, dialect } = command;
  const isKey = keysOf(table).includes(column.name.name.toLowerCase());
  if (!isKey || dialect.semantics.declaredType(column.type) !== 'text') return;
  const collation = column.collation?.name.name ?? collationIn(column.text) ?? collationIn(text);
  // A key that is defined again without one has had to keep the collation that it has.
  if (collation === undefined && altered) return;
  if (catalog.collation(collation ?? 'default')?.deterministic === false)
    looseKeyCollation(command, column.name.name);
}

function collationIn({ collation, characterSet }: TextOptions = {}): string | undefined {
  return collation ?? (characterSet && `charset ${characterSet}`);
}

function isEnforceable(
  command: Command,
  declared: Declared,
  constraint: Constraint,
  references: References,
): boolean {
  const own = declared.table.placement;
  const parent = lookUp(command, references.table.name);
  const columns = constraint.columns.map(({ name }) => name.toLowerCase());

  // The server would change a row's sharding key, and leave the row where it is.
  const rewrites = (action: ReferentialAction): boolean => action.startsWith('set ');
  const cascades = references.onUpdate === 'cascade' && parent.placement.kind !== 'partitioned';
  const onKey = keysOf(declared.table).some((key) => columns.includes(key));
  if (onKey && (cascades || rewrites(references.onUpdate) || rewrites(references.onDelete))) {
    return false;
  }

  switch (parent.placement.kind) {
    case 'replicated':
      return true;
    case 'whole':
      return own.kind === 'whole' && own.dataSource === parent.placement.dataSource;
    case 'partitioned': {
      if (own.kind !== 'partitioned' || own.group !== parent.placement.group) return false;
      if (own.hinted || parent.placement.hinted) return false;
      const referenced = referencedColumns(declared, parent, references);
      const parentKeys = parent.placement.keys;
      return own.keys.every((key, level) => referenced[columns.indexOf(key)] === parentKeys[level]);
    }
  }
}

function referencedColumns(
  declared: Declared,
  parent: LogicalTable,
  references: References,
): string[] {
  const ownKey =
    parent.name === declared.table.name
      ? declared.constraints.find(({ type }) => type === 'primaryKey')?.columns
      : undefined;
  const written = references.columns.length > 0 ? references.columns : ownKey;
  const names =
    written?.map(({ name }) => name) ?? parent.parts.find((part) => part.primary)?.unique?.columns;
  return (names ?? []).map((name) => name.toLowerCase());
}

/**
 * The constraints that a target goes without. A shell has no rows to check, so it alone keeps the
 * foreign keys that are `loose`; and only the first target keeps a default that names a sequence.
 */
export function omittedOn(
  command: Command,
  { table, constraints }: Declared,
  target: Target,
  loose: readonly Constraint[],
): readonly Constraint[] {
  const drawing = lacksSequences(command, table, target)
    ? constraints.filter(({ type, expression }) => type === 'default' && namesSequence(expression))
    : [];
  return target.shell ? drawing : [...loose, ...drawing];
}

export function lacksSequences({ catalog }: Command, table: LogicalTable, target: Target): boolean {
  return (
    isDistributed(table) && (target.dataSource !== catalog.home || target.table !== table.name)
  );
}

/** Gives a node's constraints their own names, and points foreign keys at the paired node. */
export function constraintTokens(
  command: Command,
  { table, constraints }: Declared,
  target: Target,
  omitted: readonly Constraint[],
): Token[] {
  return constraints
    .filter((constraint) => !omitted.includes(constraint))
    .flatMap(({ name, keyName, sequence, index, references }) => {
      const tokens = [name, keyName, sequence].flatMap((given) =>
        given ? rename(command, given, newPartName(command, table, given.name, target)) : [],
      );
      if (index)
        tokens.push(
          ...rename(
            command,
            index,
            command.catalog.partName(table, index.name, target) ?? index.name,
          ),
        );
      const parent = references && lookUp(command, references.table.name).placement;
      const node = parent?.kind === 'partitioned' ? parent.nodes[target.position ?? -1] : undefined;
      return node && references
        ? [...tokens, ...rename(command, references.table.name.name, node.table)]
        : tokens;
    });
}
