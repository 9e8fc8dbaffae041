import type { AdminAction, DatabaseDocument, DatabaseFacts, DataMap } from '../admin.ts';
import { mapIn } from '../admin.ts';
import { keyIn, put, remove } from './data.ts';

export interface RuleShape {
  readonly tag: string;
  /** By each section of named algorithms, the names in it that the rule refers to. */
  uses?(rule: DataMap): Readonly<Record<string, readonly (string | undefined)[]>>;
  /** Keys that are no reason to keep a rule that has nothing else. */
  readonly minor?: readonly string[];
}

export interface RuleView {
  /** Empty if the database has no such rule. */
  readonly rule: DataMap;
  readonly document: DatabaseDocument;
  readonly facts: DatabaseFacts;
}

export interface RuleEditor extends RuleView {
  /** Adds an algorithm, and gives its name: these words, and a number if that name is taken. */
  readonly define: (section: string, words: readonly string[], algorithm: DataMap) => string;
}

/** Algorithms that the edit leaves without a user go, and so does a rule that it leaves empty. */
export function editRule(shape: RuleShape, edit: (editor: RuleEditor) => void): AdminAction {
  const run = (document: DatabaseDocument, facts: DatabaseFacts): void => {
    const rule = mapIn(document.rules, shape.tag);
    const usedIn = (section: string): Set<string | undefined> =>
      new Set(shape.uses?.(rule)[section]);
    const sections = Object.keys(shape.uses?.(rule) ?? {});
    const usedBefore = new Map(sections.map((section) => [section, usedIn(section)]));

    function prune(section: string, names: readonly string[]): void {
      const used = usedIn(section);
      for (const name of names)
        if (!used.has(name) && usedBefore.get(section)?.delete(name)) remove(rule[section], name);
    }
    const define: RuleEditor['define'] = (section, words, algorithm) => {
      const stem = words
        .join('_')
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, '_');
      for (let count = 1; ; count++) {
        const name = count === 1 ? stem : `${stem}_${count}`;
        // What an ALTER replaces gives up its name.
        if (usedBefore.get(section)?.has(name)) prune(section, [name]);
        if (keyIn(rule[section], name) !== undefined) continue;
        put(rule, section, name, { ...algorithm });
        return name;
      }
    };

    edit({ rule, document, facts, define });
    for (const section of sections) prune(section, Object.keys(mapIn(rule, section)));
    document.rules[shape.tag] = rule;
    tidyRule(document, shape);
  };
  return { kind: 'edit', edit: run };
}

/** Keeps data sources from becoming ordinary ones, which hold tables. It lasts until a rule names them. */
export function setAside(
  { dataSources }: DatabaseDocument,
  names: readonly (string | undefined)[],
): void {
  for (const [name, source] of Object.entries(dataSources))
    if (names.includes(name)) source.spare = 'true';
}

export function tidyRule({ rules }: DatabaseDocument, { tag, minor = [] }: RuleShape): void {
  const rule = mapIn(rules, tag);
  for (const [key, value] of Object.entries(rule))
    if (Object.keys(value ?? {}).length === 0) remove(rule, key);
  if (Object.keys(rule).every((key) => minor.includes(key))) remove(rules, tag);
}
