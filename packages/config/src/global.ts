import type { KernelProps, Mode, ObserverConfig, User } from '@shardloom/spi';
import { z } from 'zod';
import { readAuthority } from './authority.ts';
import { readMode } from './mode.ts';
import { olderTypeKey, readProps, type Props } from './props.ts';
import { taggedRules } from './rules.ts';
import { anyValues, name } from './schemas.ts';
import type { Section } from './section.ts';

export interface GlobalConfig {
  readonly users: User[];
  /** Package names or paths, as written. */
  readonly plugins: string[];
  readonly props: Props;
  readonly mode: Mode;
  /** Only the plugin understands it. */
  readonly telemetry?: ObserverConfig | undefined;
}

const ignored = [
  'dataSources',
  'globalClock',
  'labels',
  'logging',
  'scaling',
  'sqlFederation',
  'sqlParser',
  'sqlTranslator',
  'traffic',
] as const;
const readTags = ['AUTHORITY', 'TRANSACTION'];
const ignoredTags = [
  'GLOBAL_CLOCK',
  'LOGGING',
  'SQL_FEDERATION',
  'SQL_PARSER',
  'SQL_TRANSLATOR',
  'TRAFFIC',
];

const schema = z.strictObject({
  ...anyValues(['authority', 'props', 'mode', 'transaction', 'telemetry']),
  plugins: z.array(name).default([]),
  rules: z.array(z.unknown()).optional(),
  ...anyValues(ignored),
});

export function readGlobal(file: Section, directory: string): GlobalConfig {
  const { plugins } = file.read(schema);
  file.ignore(ignored);
  const rules = taggedRules(file);
  for (const [word, rule] of rules) {
    if (ignoredTags.includes(word)) rule.unused();
    else if (!readTags.includes(word)) {
      throw rule.mistake([], 'not a global rule', { word, known: [...readTags, ...ignoredTags] });
    }
  }

  /** Older files write a block as a tagged rule. */
  function block(key: string): Section {
    const rule = rules.get(key.toUpperCase());
    if (rule && file.at(key).present) throw rule.mistake([], `means the same as ${key}; keep one`);
    return rule ?? file.at(key);
  }

  const mode = readMode(file.at('mode'));
  const transaction = readTransaction(block('transaction'), file.at('props', olderTypeKey));
  const users = readAuthority(block('authority'));
  const telemetry = file.at('telemetry').present ? file.at('telemetry') : undefined;
  const props = { ...readProps(file.at('props'), directory), transaction };
  return { users, plugins, mode, props, telemetry };
}

function readTransaction(section: Section, older: Section): KernelProps['transaction'] {
  const unused = ['providerType', 'props'] as const;
  section.read(z.strictObject(anyValues(['defaultType', ...unused])));
  section.ignore(unused);
  const [chosen, second] = [section.at('defaultType'), older].filter(({ present }) => present);
  if (!chosen) return undefined;
  const type = chosen.read(name).toUpperCase();
  if (second && second.read(name).toUpperCase() !== type)
    throw second.mistake([], `differs from transaction.defaultType, which is ${type}; keep one`);
  if (type === 'BASE')
    throw chosen.mistake([], 'Shardloom does not support BASE transactions; use XA');
  return { type, mistake: (...given) => chosen.mistake(...given) };
}
