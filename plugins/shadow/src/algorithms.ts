import type { Configurable, Marks, Mistake, Provided, ServiceKind } from '@shardloom/spi';
import { defineServiceKind, messageOf, propReader } from '@shardloom/spi';

const operations = ['insert', 'update', 'delete', 'select'] as const;
export type Operation = (typeof operations)[number];

/** Knows shadow rows by the text of one column's value. */
export interface ColumnAlgorithm {
  readonly kind: 'column';
  readonly column: string;
  readonly operation: Operation;
  matches(text: string): boolean;
}

/** Knows shadow statements by their hints or comments. */
export interface HintAlgorithm {
  readonly kind: 'hint';
  matches(marks: Marks): boolean;
}

export type ShadowAlgorithm = ColumnAlgorithm | HintAlgorithm;

export const shadowAlgorithms: ServiceKind<Configurable<ShadowAlgorithm>> =
  defineServiceKind('shadow algorithm');

function byColumn(
  prop: string,
  compile: (setting: string, mistake: Mistake) => ColumnAlgorithm['matches'],
): Configurable<ShadowAlgorithm> {
  return {
    props: ['column', 'operation', prop],
    create(props, mistake) {
      const read = propReader(props, mistake);
      const word = read.text('operation').toLowerCase();
      const operation = operations.find((known) => known === word);
      if (!operation) throw mistake(['operation'], `expected one of ${operations.join(', ')}`);
      const matches = compile(read.text(prop), mistake);
      return { kind: 'column', column: read.text('column'), operation, matches };
    },
  };
}

const valueMatch = byColumn('value', (value) => (text) => text === value);

const regexMatch = byColumn('regex', (regex, mistake) => {
  try {
    const pattern = wholeMatch(regex);
    return (text) => pattern.test(text);
  } catch (error) {
    throw mistake(['regex'], messageOf(error));
  }
});

/** In Unicode mode, most of what only Java knows is an error rather than another meaning. */
function wholeMatch(java: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([is]+)\)/.exec(java) ?? [];
  // Java lets any sign be escaped.
  const source = java
    .slice(prefix.length)
    .replace(
      /\\([^\p{L}\p{N}])/gu,
      (_, sign: string) => `\\u{${sign.codePointAt(0)?.toString(16)}}`,
    );
  if (/\[[^\]]*(&&|\[)/.test(source)) throw new Error('nested character classes are not supported');
  return new RegExp(`^(?:${new RegExp(source, 'u').source})$`, `u${flags}`);
}

const sqlHint: Configurable<ShadowAlgorithm> = {
  create: () => ({ kind: 'hint', matches: ({ hint }) => hint('SHADOW')?.toLowerCase() === 'true' }),
};

/** Looks for a comment that has all its props, as in `shadow:true,foo:bar`. */
const simpleHint: Configurable<ShadowAlgorithm> = {
  create(props, mistake) {
    const wanted = Object.entries(props).map(([name, value = '']) => `${name}:${value}`);
    if (wanted.length === 0) throw mistake([], 'at least one prop is required');
    const pairsIn = (comment: string): string[] =>
      comment.split(',').map((pair) =>
        pair
          .split(':')
          .map((part) => part.trim())
          .join(':'),
      );
    return {
      kind: 'hint',
      matches: ({ comments }) =>
        comments.map(pairsIn).some((pairs) => wanted.every((pair) => pairs.includes(pair))),
    };
  },
};

export const builtInAlgorithms: readonly Provided[] = [
  shadowAlgorithms.provide('VALUE_MATCH', valueMatch),
  shadowAlgorithms.provide('REGEX_MATCH', regexMatch),
  shadowAlgorithms.provide('SQL_HINT', sqlHint),
  // From older versions of ShardingSphere.
  shadowAlgorithms.provide('SIMPLE_HINT', simpleHint),
  shadowAlgorithms.provide('SIMPLE_NOTE', simpleHint),
  shadowAlgorithms.provide('COLUMN_VALUE_MATCH', valueMatch),
  shadowAlgorithms.provide('COLUMN_REGEX_MATCH', regexMatch),
];
