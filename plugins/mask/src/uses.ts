import type { Expression, Node } from '@shardloom/ast';
import type { Lineage, Planning, Use } from '@shardloom/spi';
import type { Masked } from './rule.ts';

/** They neither keep their arguments anywhere nor quote them in an error. */
const quietFunctions = new Set(
  `lower upper lcase ucase length char_length character_length btrim ltrim rtrim trim coalesce ifnull
  nullif concat concat_ws left right substr substring replace reverse position strpos instr locate
  starts_with md5 extract year month day min max sum avg`.split(/\s+/),
);
const comparisons =
  /^(=|<>|<|<=|>|>=|<=>|is (not )?distinct from|!?~\*?|(not )?regexp|\|\||[-+*])$/;

/** A masked value may be selected as it is, counted, tested for NULL, and used to choose and order rows. */
export function checkUse(
  planning: Planning,
  lineage: Lineage<Masked>,
  { expression, secret }: Use<Masked>,
): void {
  const parent = lineage.parentOf(expression);
  // The outlets say where a select list's values go.
  if (parent?.kind === 'selectItem') return;
  if (!onlyChooses(planning, lineage, expression))
    lineage.refuse(
      'an expression over',
      secret,
      'Select it as it is; it may be compared in WHERE, ON and HAVING.',
    );
}

export function onlyChooses(
  planning: Planning,
  lineage: Lineage<Masked>,
  node: Node,
  direct = true,
): boolean {
  const parent = lineage.parentOf(node);
  if (!parent) return false;
  if (direct && tellsOnlyPresence(parent, node)) return true;
  if (isCondition(parent, node)) return true;
  if (parent.kind === 'sortItem' || parent.kind === 'window' || parent.kind === 'groupingSet')
    return true;
  return passesQuietly(planning, parent) && onlyChooses(planning, lineage, parent, false);
}

function tellsOnlyPresence(parent: Node, node: Node): boolean {
  if (parent.kind === 'is') return parent.test === 'null';
  return (
    parent.kind === 'call' &&
    /^(count|grouping)$/.test(parent.name.name.name) &&
    parent.args.includes(node as Expression)
  );
}

function isCondition(parent: Node, node: Node): boolean {
  if (parent.kind === 'select') return node.kind !== 'selectItem';
  if (parent.kind === 'join' || parent.kind === 'merge') return parent.on === node;
  if (parent.kind === 'onConflict') return true;
  if (parent.kind === 'mergeBranch') return parent.condition === node;
  return 'where' in parent && parent.where === node;
}

function passesQuietly({ catalog, dialect }: Planning, node: Node): boolean {
  if (node.kind === 'binary' || node.kind === 'quantified') return comparisons.test(node.operator);
  if (node.kind === 'unary') return node.operator === 'not' || node.operator === 'binary';
  if (node.kind === 'cast') return dialect.text.isPlain(node.type);
  if (node.kind === 'call') {
    const { name } = node.name.name;
    return quietFunctions.has(name) && catalog.routine(name)?.code === undefined;
  }
  return ['logical', 'is', 'between', 'like', 'in', 'row', 'collate', 'case'].includes(node.kind);
}
