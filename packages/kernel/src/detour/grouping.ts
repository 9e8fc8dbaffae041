import type { Alternates, DatabaseConfig, Detours, FeatureContext } from '@shardloom/spi';
import type { ReplicaGroup, Replicas, SourceGroup } from '@shardloom/spi';
import { ConfigError } from '@shardloom/spi';
import type { Registry } from '../registry.ts';

/** Where a logical name leads. */
export interface Way {
  readonly primary: string;
  readonly group?: ReplicaGroup;
  /** The data source behind each of the group's replicas. */
  readonly replicas?: ReadonlyMap<string, string>;
}

/** A database's groups, checked and flattened. */
export interface Grouping {
  /** The names that are no group's member, each where its main source was written. */
  readonly dataSources: readonly string[];
  /** A group of alternates, by the name of its main member. */
  readonly aliases: ReadonlyMap<string, string>;
  readonly replicaNames: ReadonlySet<string>;
  readonly replicas: Replicas | undefined;
  readonly alternates: Alternates | undefined;
  readonly main: ReadonlyMap<string, Way>;
  /** It lacks the names that have no alternate. */
  readonly alternate: ReadonlyMap<string, Way>;
}

type Entry =
  | { readonly kind: 'replicas'; readonly group: ReplicaGroup }
  | { readonly kind: 'alternates'; readonly group: SourceGroup };

/** The group or data source that a word among a group's members stands for. */
type Meaning = (entry: Entry, word: string) => string;

export function groupingOf(
  { rules }: DatabaseConfig,
  { features }: Registry,
  context: FeatureContext,
): Grouping | undefined {
  const all: Detours[] = [];
  for (const feature of features) {
    const rule = rules.find(({ tag }) => tag === feature.tag);
    const detours = rule && feature.detours?.(rule, context);
    if (!rule || !detours?.groups.length) continue;
    if (all.some(({ kind }) => kind === detours.kind))
      throw rule.mistake([], `another rule has declared ${detours.kind} already`);
    all.push(detours);
  }
  if (all.length === 0) return undefined;
  const replicas = all.find((detours) => detours.kind === 'replicas');
  const alternates = all.find((detours) => detours.kind === 'alternates');
  const list: Entry[] = [
    ...(replicas?.groups ?? []).map((group) => ({ kind: 'replicas' as const, group })),
    ...(alternates?.groups ?? []).map((group) => ({ kind: 'alternates' as const, group })),
  ];
  const aliases = new Map(alternates?.groups.map(({ main, name }) => [main, name]));
  const meant: Meaning = ({ kind }, word) => (kind === 'replicas' && aliases.get(word)) || word;
  const owners = ownersOf(list, context.dataSources, meant);
  const entries = new Map(list.map((entry) => [entry.group.name, entry]));

  /** `diverted` says that an alternate is still wanted. */
  function wayOf(name: string, diverted: boolean): Way | undefined {
    const entry = entries.get(name);
    if (!entry) return diverted ? undefined : { primary: name };
    const { main, others } = entry.group;
    if (entry.kind === 'alternates') return wayOf((diverted ? others[0] : main) ?? main, false);
    const way = wayOf(meant(entry, main), diverted);
    const copies = others.flatMap((other) => {
      const copy = wayOf(meant(entry, other), diverted);
      return copy ? [[other, copy.primary] as const] : [];
    });
    return way && { ...way, group: entry.group, replicas: new Map(copies) };
  }

  const outermost = [...context.dataSources, ...entries.keys()].filter((name) => !owners.has(name));
  const ways = (diverted: boolean): Map<string, Way> =>
    new Map(
      outermost.flatMap((name) => {
        const way = wayOf(name, diverted);
        return way ? [[name, way] as const] : [];
      }),
    );
  const main = ways(false);
  const rank = (name: string): number => context.dataSources.indexOf(main.get(name)?.primary ?? '');
  const isReplica = (name: string): boolean => {
    const owner = owners.get(name);
    if (!owner) return false;
    const isCopy = owner.kind === 'replicas' && meant(owner, owner.group.main) !== name;
    return isCopy || isReplica(owner.group.name);
  };
  return {
    dataSources: outermost.toSorted((a, b) => rank(a) - rank(b)),
    aliases,
    replicaNames: new Set(context.dataSources.filter(isReplica)),
    replicas,
    alternates,
    main,
    alternate: ways(true),
  };
}

/** The group that each member belongs to. */
function ownersOf(
  entries: readonly Entry[],
  configured: readonly string[],
  meant: Meaning,
): Map<string, Entry> {
  const known = new Set(configured);
  for (const { group } of entries) {
    if (known.has(group.name))
      throw group.mistake(`there is already a data source or group named "${group.name}"`);
    known.add(group.name);
  }
  const owners = new Map<string, Entry>();
  for (const entry of entries) {
    const { main, others, mistake } = entry.group;
    for (const word of [main, ...others]) {
      if (!known.has(word)) throw mistake(`unknown data source "${word}"`, { word, known });
      const rival = owners.get(meant(entry, word))?.group.name;
      if (rival !== undefined) throw mistake(`"${word}" is already a member of "${rival}"`);
      owners.set(meant(entry, word), entry);
    }
  }
  // With two kinds, this also rules out every cycle.
  for (const { kind, group } of entries) {
    const parent = owners.get(group.name);
    const same = [parent, parent && owners.get(parent.group.name)].find((it) => it?.kind === kind);
    if (same)
      throw group.mistake(
        `"${group.name}" is inside "${same.group.name}", a group of its own rule`,
      );
  }
  return owners;
}

export function physicalHome(
  { main, alternate, alternates }: Grouping,
  home: string,
  database: string,
): string {
  if (alternates && !alternate.has(home)) {
    throw new ConfigError(
      `"${home}", the home data source of database "${database}", has no ${alternates.noun}: give it one, ` +
        'or make a source that has one the defaultDataSource of !SINGLE',
    );
  }
  return main.get(home)?.primary ?? home;
}
