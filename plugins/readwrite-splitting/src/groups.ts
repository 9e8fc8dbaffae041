import type { FeatureContext, Member, Mistake, ReplicaGroup } from '@shardloom/spi';
import type { RuleConfig, Services } from '@shardloom/spi';
import { messageOf, nameLists } from '@shardloom/spi';
import { loadBalancers, type Balance } from './balancers.ts';
import { openRotation } from './rotation.ts';
import { ruleSchema, type GroupRule, type Rule, type Strategy } from './schema.ts';

/** One group, with its names expanded. */
interface Written extends Pick<ReplicaGroup, 'name' | 'main' | 'others'> {
  readonly entry: GroupRule;
  readonly mistake: Mistake;
}

/** Before 5.4, a balancer's type also said what became of reads in a transaction. */
const olderTypes: readonly (readonly [RegExp, Strategy])[] = [
  [/^TRANSACTION_/i, 'DYNAMIC'],
  [/^FIXED_REPLICA_/i, 'FIXED'],
];

export function olderType(type: string): (typeof olderTypes)[number] | undefined {
  return olderTypes.find(([older]) => older.test(type));
}

export function readGroups(config: RuleConfig, context: FeatureContext): ReplicaGroup[] {
  const { services, dialect, logger } = context;
  const rule = config.read(ruleSchema);
  const groups = (['dataSourceGroups', 'dataSources'] as const).flatMap((section) =>
    Object.entries(rule[section] ?? {}).flatMap(([key, entry]) =>
      expand(key, entry, services, (path, ...rest) =>
        config.mistake([section, key, ...path], ...rest),
      ),
    ),
  );
  return groups.map((group) => {
    const { name, main, others, entry, mistake } = group;
    const { maxReplicaLagMilliseconds: maxLagMs } = entry;
    const { lagGauge } = dialect;
    if (maxLagMs !== undefined && !lagGauge)
      throw mistake(['maxReplicaLagMilliseconds'], `${dialect.name} cannot tell a replica's lag`);
    const { balance, implied } = balancerOf(group, groups, rule, config.mistake, services);
    const isEnabled = ({ name }: Member): boolean => !entry.disabledDataSourceNames?.includes(name);
    const policy = {
      group: name,
      balance,
      strategy: entry.transactionalReadQueryStrategy ?? implied ?? 'PRIMARY',
      lag: maxLagMs !== undefined && lagGauge ? { maxMs: maxLagMs, gauge: lagGauge } : undefined,
      logger,
    };
    return {
      name,
      main,
      others,
      mistake: (problem, unknown) => mistake([], problem, unknown),
      open: (primary, replicas) => openRotation(policy, primary, replicas.filter(isEnabled)),
    };
  });
}

/** With inline expressions, the nth group takes the nth name of each member's expression. */
function expand(key: string, entry: GroupRule, services: Services, mistake: Mistake): Written[] {
  function namesOf(expression: string): string[] {
    try {
      const inline = services.find(nameLists, 'INLINE');
      return inline?.(expression) ?? expression.split(',').map((name) => name.trim());
    } catch (error) {
      throw mistake([], `in "${expression}": ${messageOf(error)}`);
    }
  }
  const { write, reads } = membersOf(entry, mistake);
  const names = namesOf(key);
  const primaries = namesOf(write);
  const replicas = reads.map(namesOf);
  if (primaries.length !== names.length || replicas.some(({ length }) => length % names.length))
    throw mistake([], `each data source must have one name for each of ${names.length} group(s)`);
  entry.disabledDataSourceNames?.forEach((word, at) => {
    const known = replicas.flat();
    if (known.includes(word)) return;
    const problem = `"${word}" is not a read data source`;
    throw mistake(['disabledDataSourceNames', at], problem, { word, known });
  });
  return names.map((name, index) => ({
    name,
    main: primaries[index] ?? write,
    others: replicas.flat().filter((_, at) => at % names.length === index),
    entry,
    mistake,
  }));
}

function membersOf(entry: GroupRule, mistake: Mistake): { write: string; reads: string[] } {
  const { staticStrategy, props, type = 'Static' } = entry;
  const discovers = [entry.dynamicStrategy, entry.autoAwareDataSourceName].some(Boolean);
  if (discovers || type.toLowerCase() !== 'static')
    throw mistake([], 'a primary is not discovered; name it with writeDataSourceName');
  const { writeDataSourceName, readDataSourceNames } = staticStrategy ?? entry;
  const write = writeDataSourceName ?? props?.['write-data-source-name'];
  const reads = readDataSourceNames ?? [props?.['read-data-source-names'] ?? []].flat();
  if (write === undefined) throw mistake([], 'writeDataSourceName is required');
  if (reads.length === 0) throw mistake([], 'readDataSourceNames needs at least one name');
  return { write, reads };
}

function balancerOf(
  { entry: { loadBalancerName: name }, mistake }: Written,
  groups: readonly Written[],
  rule: Rule,
  inRule: Mistake,
  services: Services,
): { balance: Balance; implied: Strategy | undefined } {
  const entries = new Map(Object.entries(rule.loadBalancers ?? {}));
  const entry = name === undefined ? { type: 'ROUND_ROBIN' } : entries.get(name);
  if (!entry) {
    const unknown = { word: name ?? '', known: entries.keys() };
    throw mistake(['loadBalancerName'], `unknown load balancer "${unknown.word}"`, unknown);
  }
  const { type, props } = entry;
  if (type.toUpperCase() === 'FIXED_PRIMARY')
    return { balance: () => undefined, implied: 'PRIMARY' };
  const [prefix = '', implied] = olderType(type) ?? [];
  const service =
    services.find(loadBalancers, type) ?? services.find(loadBalancers, type.replace(prefix, ''));
  const path = ['loadBalancers', name ?? ''];
  if (!service) {
    const known = services.types(loadBalancers);
    throw inRule(
      [...path, 'type'],
      `the load balancer type "${type}" is not supported; there are ${known.join(', ')}`,
      { word: type, known },
    );
  }
  const served = groups.flatMap(({ entry, others }) =>
    entry.loadBalancerName === name ? others : [],
  );
  const inProps: Mistake = (rest, ...problem) => inRule([...path, 'props', ...rest], ...problem);
  return { balance: service.create(props ?? {}, served, inProps), implied };
}
