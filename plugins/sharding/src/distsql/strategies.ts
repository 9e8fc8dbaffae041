import type { AdminAction, AdminStatement, DataMap, RuleEditor, Words } from '@shardloom/spi';
import type { WrittenAlgorithm } from '@shardloom/spi';
import {
  alreadyExists,
  doesNotExist,
  editRule,
  keyIn,
  oneOf,
  readAlgorithm,
  remove,
  unacceptable,
} from '@shardloom/spi';
import { commaList } from '../rule/strategies.ts';
import { defaultKeys, shape } from './written.ts';

/** Makes a part of the rule. `stem` starts the name of any algorithm that it defines. */
export type Make<Made = DataMap> = (editor: RuleEditor, stem: readonly string[]) => Made;

export function defining(section: string, algorithm: WrittenAlgorithm): Make<string> {
  return ({ define }, stem) => define(section, [...stem, algorithm.type], algorithm);
}

/** Older releases create an algorithm by itself, and then name it. */
export function naming(section: string, noun: string, word: string): Make<string> {
  return ({ rule }) => {
    const name = keyIn(rule[section], word);
    if (name === undefined) throw doesNotExist(`the sharding ${noun} "${word}"`);
    return name;
  };
}

export function readShardingAlgorithm(words: Words): Make<string> {
  return words.sees('=')
    ? naming('shardingAlgorithms', 'algorithm', words.value())
    : defining('shardingAlgorithms', readAlgorithm(words));
}

/** The commas between columns look like those between options. */
function readColumns(words: Words): string {
  const columns = [words.value()];
  const next = [', SHARDING_ALGORITHM', ', SHARDING_COLUMN', ', TYPE ='];
  while (!next.some((option) => words.sees(option)) && words.accept(','))
    columns.push(words.text());
  return columns.join();
}

export function readStrategy(words: Words): Make {
  const said = words.options(
    {
      TYPE: () => words.value(),
      SHARDING_COLUMN: () => words.value(),
      SHARDING_COLUMNS: () => readColumns(words),
      SHARDING_ALGORITHM: () => readShardingAlgorithm(words),
    },
    ['TYPE'],
  );
  const kind = said.TYPE.toLowerCase();
  const columns = commaList(oneOf(said, 'SHARDING_COLUMN', 'SHARDING_COLUMNS'));
  const algorithm = said.SHARDING_ALGORITHM;
  const wrong = (problem: string): Error => unacceptable(`a strategy of type ${kind} ${problem}`);
  const using = (keys: DataMap): Make => {
    if (!algorithm) throw wrong('needs a SHARDING_ALGORITHM');
    return (editor, stem) => ({
      [kind]: { ...keys, shardingAlgorithmName: algorithm(editor, stem) },
    });
  };
  switch (kind) {
    case 'standard':
      if (columns.length > 1) throw wrong('has one SHARDING_COLUMN');
      // Without one it takes the rule's `defaultShardingColumn`.
      return using(columns.length > 0 ? { shardingColumn: columns.join() } : {});
    case 'complex':
      if (columns.length === 0) throw wrong('needs SHARDING_COLUMNS');
      return using({ shardingColumns: columns.join() });
    case 'hint':
      // Older releases required a column here, and did nothing with it.
      return using({});
    case 'none':
      if (algorithm || columns.length > 0) throw wrong('has no column or algorithm');
      return () => ({ none: null });
    default:
      throw unacceptable(`the strategy type "${said.TYPE}" is not standard, complex, hint or none`);
  }
}

export const defaultStatements = Object.entries(defaultKeys).flatMap(
  ([level, key]): AdminStatement[] => {
    const what = `the default sharding ${level.toLowerCase()} strategy`;

    function set(words: Words, replacing: boolean): AdminAction {
      const lenient = !replacing && words.accept('IF NOT EXISTS');
      const make = readStrategy(words);
      return editRule(shape, (editor) => {
        const exists = Boolean(editor.rule[key]);
        if (exists && lenient) return;
        if (exists !== replacing) throw (exists ? alreadyExists : doesNotExist)(what);
        editor.rule[key] = null;
        editor.rule[key] = make(editor, ['default', level]);
      });
    }

    function drop(words: Words): AdminAction {
      const lenient = words.accept('IF EXISTS');
      return editRule(shape, ({ rule }) => {
        if (!rule[key] && !lenient) throw doesNotExist(what);
        remove(rule, key);
      });
    }

    const spelling = `DEFAULT SHARDING ${level} STRATEGY`;
    return [
      { keywords: `CREATE ${spelling}`, read: (words) => set(words, false) },
      { keywords: `ALTER ${spelling}`, read: (words) => set(words, true) },
      { keywords: `DROP ${spelling}`, read: drop },
    ];
  },
);
