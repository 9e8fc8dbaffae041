import type { AdminAction, AdminStatement, DataMap, Words } from '../admin.ts';
import { SqlError } from '../errors.ts';
import { keyIn, put, remove } from './data.ts';
import { editRule, type RuleEditor, type RuleShape, type RuleView } from './editing.ts';
import { alreadyExists, doesNotExist, unacceptable } from './mistakes.ts';

// CREATE, ALTER and DROP, as the DistSQL of every rule has them.

export type WrittenAlgorithm = ReturnType<Words['algorithm']>;

/** Things of one kind that a rule has by name, such as its tables. */
export interface NamedEntries<Body> {
  readonly shape: RuleShape;
  /** What follows CREATE, ALTER or DROP, in each spelling. */
  readonly spellings: readonly string[];
  readonly noun: string;
  /** Reads what follows the name. */
  read(words: Words): Body;
  /** The name as the rule has it, if it does. */
  find(view: RuleView, name: string): string | undefined;
  /** For ALTER, comes for all the names before any `write`. */
  release?(editor: RuleEditor, name: string): void;
  write(editor: RuleEditor, name: string, body: Body): void;
  drop(editor: RuleEditor, name: string): void;
}

/** `CREATE x [IF NOT EXISTS] name body, ...`, `ALTER x name body, ...`, `DROP x [IF EXISTS] name, ...` */
export function entryStatements<Body>(
  entries: NamedEntries<Body>,
  verbs: readonly ('CREATE' | 'ALTER' | 'DROP')[] = ['CREATE', 'ALTER', 'DROP'],
): AdminStatement[] {
  const { shape, noun } = entries;
  const bodies = (words: Words): [string, Body][] =>
    namedList(words, noun, () => entries.read(words));
  const readers = {
    CREATE: (words: Words): AdminAction => {
      const lenient = words.accept('IF NOT EXISTS');
      const listed = bodies(words);
      return editRule(shape, (editor) => {
        for (const [name, body] of listed) {
          const found = entries.find(editor, name);
          if (found === undefined) entries.write(editor, name, body);
          else if (!lenient) throw alreadyExists(`the ${noun} "${found}"`);
        }
      });
    },
    ALTER: (words: Words): AdminAction => {
      const listed = bodies(words);
      return editRule(shape, (editor) => {
        const found = listed.map(([word, body]) => {
          const name = entries.find(editor, word);
          if (name === undefined) throw doesNotExist(`the ${noun} "${word}"`);
          return { name, body };
        });
        for (const { name } of found) entries.release?.(editor, name);
        for (const { name, body } of found) entries.write(editor, name, body);
      });
    },
    DROP: (words: Words): AdminAction => {
      const lenient = words.accept('IF EXISTS');
      const listed = namedList(words, noun, () => undefined);
      return editRule(shape, (editor) => {
        for (const [name] of listed) {
          const found = entries.find(editor, name);
          if (found !== undefined) entries.drop(editor, found);
          else if (!lenient) throw doesNotExist(`the ${noun} "${name}"`);
        }
      });
    },
  };
  return entries.spellings.flatMap((spelling) =>
    verbs.map((verb) => ({ keywords: `${verb} ${spelling}`, read: readers[verb] })),
  );
}

/** The same for a section of algorithms, where the body is `(TYPE(...))`. One in use cannot go. */
export function definitionStatements(
  shape: RuleShape,
  section: string,
  spelling: string,
): AdminStatement[] {
  const noun = spelling.toLowerCase();
  return entryStatements<DataMap>({
    shape,
    spellings: [spelling],
    noun,
    read: readAlgorithm,
    find: ({ rule }, name) => keyIn(rule[section], name),
    write: ({ rule }, name, algorithm) => put(rule, section, name, { ...algorithm }),
    drop({ rule }, name) {
      if (shape.uses?.(rule)[section]?.includes(name))
        throw new SqlError({ code: '2BP01', message: `the ${noun} "${name}" is still in use` });
      remove(rule[section], name);
    },
  });
}

function namedList<Body>(words: Words, noun: string, body: () => Body): [string, Body][] {
  return distinct(
    noun,
    words.list((): [string, Body] => [usableName(words.text()), body()]),
  );
}

/** Throws if two have one name. */
export function distinct<Body>(noun: string, named: [string, Body][]): [string, Body][] {
  const seen = new Set<string>();
  for (const [name] of named) {
    if (seen.has(name.toLowerCase())) throw unacceptable(`the ${noun} "${name}" is named twice`);
    seen.add(name.toLowerCase());
  }
  return named;
}

/** The option that is given under either of its spellings. */
export function oneOf<Said, Key extends keyof Said & string>(
  said: Said,
  current: Key,
  older: Key,
): Said[Key] {
  if (said[current] === undefined || said[older] === undefined) return said[current] ?? said[older];
  throw unacceptable(`give either ${current} or ${older}`);
}

/** The `(TYPE(...))` that holds one algorithm. */
export function readAlgorithm(words: Words): WrittenAlgorithm {
  return words.options({ TYPE: () => words.algorithm() }, ['TYPE']).TYPE;
}

/** Rules are read by schemas that trim names, and pass over the key `__proto__` without a word. */
export function usableName(name: string): string {
  if (name !== '' && name === name.trim() && name !== '__proto__') return name;
  throw unacceptable(`"${name}" cannot be a name in a rule`);
}
