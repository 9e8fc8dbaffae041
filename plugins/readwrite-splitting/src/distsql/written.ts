import type { DataMap, RuleShape, RuleView } from '@shardloom/spi';
import {
  definitionIn,
  entriesIn,
  mapIn,
  put,
  remove,
  textIn,
  textsIn,
  unacceptable,
} from '@shardloom/spi';

export const sections = ['dataSourceGroups', 'dataSources'] as const;

export const shape: RuleShape = {
  tag: 'READWRITE_SPLITTING',
  uses: (rule) => ({
    loadBalancers: sections
      .flatMap((section) => entriesIn(rule, section))
      .map(([, entry]) => textIn(entry, 'loadBalancerName')),
  }),
};

/** One group, in whichever shape the rule has it. Those of one inline expression share an entry. */
export interface Written {
  readonly name: string;
  readonly primary: string;
  readonly replicas: readonly string[];
  readonly disabled: readonly string[];
  readonly section: string;
  readonly key: string;
  readonly entry: DataMap;
  /** It has a name that only the environment can complete. */
  readonly vague: boolean;
}

const placeholder = /\$\$\{|\$\{env:/;

export function groupsOf({ rule, facts }: RuleView): Written[] {
  const expand = (text: string): string[] => (placeholder.test(text) ? [text] : facts.expand(text));
  return sections.flatMap((section) =>
    Object.keys(mapIn(rule, section)).flatMap((key) => {
      const entry = mapIn(rule[section], key);
      const members = entry.staticStrategy ? mapIn(entry, 'staticStrategy') : entry;
      const either = (current: string, prop: string): string[] =>
        members[current] ? textsIn(members, current) : textsIn(mapIn(entry, 'props'), prop);
      const names = expand(key);
      const primaries = either('writeDataSourceName', 'write-data-source-name').flatMap(expand);
      const reads = either('readDataSourceNames', 'read-data-source-names').flatMap(expand);
      const vague = placeholder.test([key, ...primaries, ...reads].join());
      return names.map((name, index): Written => {
        const replicas = reads.filter((_, at) => at % names.length === index);
        const disabled = textsIn(entry, 'disabledDataSourceNames').filter((each) =>
          replicas.includes(each),
        );
        const primary = primaries[index] ?? '';
        return { name, primary, replicas, disabled, section, key, entry, vague };
      });
    }),
  );
}

/** Gives a group an entry to itself, under its own name, and so too any that shared its entry. */
export function separate(view: RuleView, name: string): void {
  const groups = groupsOf(view);
  const group = groups.find((each) => each.name === name);
  if (!group || group.key === name) return;
  const { section, key, entry } = group;
  if (group.vague)
    throw unacceptable(`"${name}" cannot be parted from "${key}", which has a placeholder`);
  remove(view.rule[section], key);
  for (const each of groups.filter((other) => other.section === section && other.key === key)) {
    put(view.rule, section, each.name, {
      writeDataSourceName: each.primary,
      readDataSourceNames: [...each.replicas],
      ...only(entry, 'transactionalReadQueryStrategy', 'loadBalancerName', lagKey),
      ...disabling(each.disabled),
    });
  }
}

export const lagKey = 'maxReplicaLagMilliseconds';

export function only(entry: DataMap, ...keys: string[]): DataMap {
  return Object.fromEntries(Object.entries(entry).filter(([key]) => keys.includes(key)));
}

export function disabling(names: readonly string[]): DataMap {
  return names.length > 0 ? { disabledDataSourceNames: [...names] } : {};
}

export function balancerOf(rule: DataMap, { entry }: Written): DataMap {
  return definitionIn(rule, 'loadBalancers', textIn(entry, 'loadBalancerName'));
}
