import type { Mistake, RuleConfig, Schema } from './config.ts';
import type { ConfigPath } from './errors.ts';
import type { FeatureContext, ServiceKind } from './plugin.ts';
import type { Configurable } from './props.ts';

/** What each part of the reading of a rule needs. */
export interface RuleReading<Rule> {
  readonly rule: Rule;
  readonly context: FeatureContext;
  readonly mistake: Mistake;
  /** Logs what `mistake` would throw. */
  readonly warn: (...problem: Parameters<Mistake>) => void;
}

export function readingOf<Rule>(
  config: RuleConfig,
  schema: Schema<Rule>,
  context: FeatureContext,
): RuleReading<Rule> {
  const { tag, mistake } = config;
  return {
    rule: config.read(schema),
    context,
    mistake,
    warn: (...problem) => context.logger.warn({ rule: tag }, mistake(...problem).message),
  };
}

/** The same, with paths that start further in. */
export function within(mistake: Mistake, start: ConfigPath): Mistake {
  return (path, ...rest) => mistake([...start, ...path], ...rest);
}

interface Entry {
  readonly type: string;
  readonly props?: Readonly<Record<string, unknown>> | null | undefined;
}

type Entries = Readonly<Record<string, Entry>> | null | undefined;

/** A section of named entries, each with a `type` and `props`. */
export interface Definitions<Made> {
  /** `path` is where the name is used. */
  get(name: string, path: ConfigPath): Made;
  warnOfUnused(): void;
}

/** An entry is made when it is first used, so one that is left over cannot stop start-up. */
export function definitionsOf<Section extends string, Made>(
  {
    rule,
    context: { services, folder, identity },
    mistake,
    warn,
  }: RuleReading<{ readonly [Key in NoInfer<Section>]?: Entries }>,
  section: Section,
  kind: ServiceKind<Configurable<Made>>,
): Definitions<Made> {
  const entries = new Map<string, Entry>(Object.entries(rule[section] ?? {}));
  const made = new Map<string, Made>();

  function create(name: string, path: ConfigPath): Made {
    const entry = entries.get(name);
    if (!entry)
      throw mistake(path, `unknown ${kind.name} "${name}"`, { word: name, known: entries.keys() });
    const { type } = entry;
    const service = services.find(kind, type);
    if (!service) {
      const known = services.types(kind);
      throw mistake(
        [section, name, 'type'],
        `the ${kind.name} type "${type}" is not supported; there are ${known.join(', ')}`,
        { word: type, known },
      );
    }
    const inProps = [section, name, 'props'];
    const props = Object.entries(entry.props ?? {}).map(
      ([k, value]) => [k, String(value)] as const,
    );
    const { props: known } = service;
    for (const [word] of props) {
      if (known && !known.includes(word))
        warn([...inProps, word], `${type} has no such prop, so it has no effect`, { word, known });
    }
    return service.create(Object.fromEntries(props), within(mistake, inProps), folder, identity);
  }

  return {
    get(name, path) {
      const value = made.get(name) ?? create(name, path);
      made.set(name, value);
      return value;
    },
    warnOfUnused() {
      for (const name of entries.keys())
        if (!made.has(name)) warn([section, name], 'no table uses it, so it has no effect');
    },
  };
}
