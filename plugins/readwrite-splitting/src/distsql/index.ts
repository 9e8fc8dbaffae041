import type { AdminRow, AdminStatement, DataMap, NamedEntries } from '@shardloom/spi';
import type { RuleEditor, RuleView, Words, WrittenAlgorithm } from '@shardloom/spi';
import {
  algorithmCells,
  countStatement,
  entryStatements,
  nameAmong,
  oneOf,
  put,
  remove,
  required,
  setAside,
  showEachOrAll,
  textIn,
  textsIn,
  unacceptable,
} from '@shardloom/spi';
import { olderType } from '../groups.ts';
import { balancerOf, disabling, groupsOf, lagKey, only, separate, shape } from './written.ts';
import type { Written } from './written.ts';

interface Body {
  readonly primary: string;
  readonly replicas: string[];
  readonly strategy: string | undefined;
  readonly balancer: WrittenAlgorithm | undefined;
  readonly lag: string | undefined;
}

const noun = 'readwrite-splitting rule';

function readBody(words: Words): Body {
  const value = (): string => words.value();
  const names = (): string[] => words.inParentheses(() => words.list(() => words.text()));
  const said = words.options({
    WRITE_STORAGE_UNIT: value,
    READ_STORAGE_UNITS: names,
    TRANSACTIONAL_READ_QUERY_STRATEGY: value,
    TYPE: () => words.algorithm(),
    MAX_REPLICA_LAG_MILLISECONDS: value,
    // Before ShardingSphere 5.3.
    WRITE_RESOURCE: value,
    READ_RESOURCES: names,
  });
  const primary = oneOf(said, 'WRITE_STORAGE_UNIT', 'WRITE_RESOURCE');
  const replicas = oneOf(said, 'READ_STORAGE_UNITS', 'READ_RESOURCES');
  if (primary === undefined || !replicas)
    throw unacceptable(`a ${noun} needs WRITE_STORAGE_UNIT and READ_STORAGE_UNITS`);
  const strategy = said.TRANSACTIONAL_READ_QUERY_STRATEGY?.toUpperCase();
  return {
    primary,
    replicas,
    strategy,
    balancer: said.TYPE,
    lag: said.MAX_REPLICA_LAG_MILLISECONDS,
  };
}

function groupNamed(view: RuleView, word: string): Written | undefined {
  const groups = groupsOf(view);
  const name = nameAmong(
    groups.map((group) => group.name),
    word,
  );
  return groups.find((group) => group.name === name);
}

/** Gives the group as it was. A WEIGHT that it shares may weigh only the replicas that it serves. */
function leaveBalancer(editor: RuleEditor, name: string): Written | undefined {
  separate(editor, name);
  const group = groupNamed(editor, name);
  if (!group) return undefined;
  const balancer = balancerOf(editor.rule, group);
  if (/WEIGHT$/i.test(textIn(balancer, 'type') ?? ''))
    for (const replica of group.replicas) remove(balancer.props, replica);
  remove(group.entry, 'loadBalancerName');
  return group;
}

function write(editor: RuleEditor, name: string, body: Body): void {
  const { rule, define } = editor;
  const { primary, replicas, strategy, balancer, lag } = body;
  if (/\$\{|\$->\{|,|^</.test(name))
    throw unacceptable(`"${name}" is an expression`, 'List the rules one by one.');
  const old = leaveBalancer(editor, name);
  if (old) setAside(editor.document, [old.primary, ...old.replicas]);
  const entry: DataMap = {
    writeDataSourceName: primary,
    readDataSourceNames: [...replicas],
    // ShardingSphere's statement cannot say these, so one that is silent leaves them.
    ...only(old?.entry ?? {}, lagKey),
    ...disabling(old?.disabled.filter((each) => replicas.includes(each)) ?? []),
  };
  if (lag?.toUpperCase() === 'NONE') remove(entry, lagKey);
  else if (lag !== undefined) entry[lagKey] = lag;
  if (strategy !== undefined) entry.transactionalReadQueryStrategy = strategy;
  if (balancer) entry.loadBalancerName = define('loadBalancers', [name, balancer.type], balancer);
  put(rule, old?.section ?? 'dataSourceGroups', name, entry);
}

const groups: NamedEntries<Body> = {
  shape,
  spellings: ['READWRITE_SPLITTING RULE'],
  noun,
  read: readBody,
  find: (view, name) => groupNamed(view, name)?.name,
  write,
  drop(editor, name) {
    const group = leaveBalancer(editor, name);
    if (!group) return;
    remove(editor.rule[group.section], group.key);
    setAside(editor.document, group.replicas);
  },
};

interface Status {
  readonly enabled: boolean;
  readonly word: string;
}

function setStatus(editor: RuleEditor, name: string, { enabled, word }: Status): void {
  const { replicas, entry } = required(groupNamed(editor, name), 'a group');
  const replica = nameAmong(replicas, word);
  if (replica === undefined)
    throw unacceptable(`"${word}" is not a read storage unit of "${name}"`);
  const others = textsIn(entry, 'disabledDataSourceNames').filter((each) => each !== replica);
  remove(entry, 'disabledDataSourceNames');
  Object.assign(entry, disabling(enabled ? others : [...others, replica]));
}

/** After the name, ALTER takes either a body or `ENABLE|DISABLE replica`. */
const alterations: NamedEntries<Body | Status> = {
  ...groups,
  read(words) {
    const enabled = words.accept('ENABLE');
    return enabled || words.accept('DISABLE') ? { enabled, word: words.text() } : readBody(words);
  },
  write(editor, name, body) {
    if ('enabled' in body) setStatus(editor, name, body);
    else write(editor, name, body);
  },
};

function ruleRows(view: RuleView): AdminRow[] {
  return groupsOf(view).map((group) => {
    const [type, props] = algorithmCells(balancerOf(view.rule, group));
    const strategy = textIn(group.entry, 'transactionalReadQueryStrategy') ?? olderType(type)?.[1];
    const { name, primary, replicas, entry } = group;
    const lag = textIn(entry, lagKey) ?? '';
    return [name, primary, replicas.join(), strategy ?? 'PRIMARY', type, props, lag];
  });
}

function statusRows(view: RuleView): AdminRow[] {
  return groupsOf(view).flatMap(({ name, replicas, disabled }) =>
    replicas.map((each) => [name, each, disabled.includes(each) ? 'DISABLED' : 'ENABLED']),
  );
}

const ruleColumns = [
  'name',
  'write_storage_unit_name',
  'read_storage_unit_names',
  'transactional_read_query_strategy',
  'load_balancer_type',
  'load_balancer_props',
  'max_replica_lag_milliseconds',
];
const statusColumns = ['name', 'storage_unit', 'status'];

export const statements: AdminStatement[] = [
  ...entryStatements(groups, ['CREATE', 'DROP']),
  ...entryStatements(alterations, ['ALTER']),
  ...showEachOrAll('SHOW READWRITE_SPLITTING', shape, ruleColumns, ruleRows),
  ...showEachOrAll('SHOW STATUS FROM READWRITE_SPLITTING', shape, statusColumns, statusRows),
  countStatement('READWRITE_SPLITTING', shape, (view) => ({
    readwrite_splitting: groupsOf(view).length,
  })),
];
