import type { AdminRow, AdminStatement, Data, DatabaseDocument } from '@shardloom/spi';
import type { DatabaseFacts, Placement } from '@shardloom/spi';
import { doesNotExist, entriesIn, isDataMap, keyIn } from '@shardloom/spi';

const types = { partitioned: 'sharding', replicated: 'broadcast', whole: 'single' };

function sourcesOf(placement: Placement): readonly string[] {
  if (placement.kind === 'partitioned') return placement.nodes.map((node) => node.dataSource);
  return placement.kind === 'whole' ? [placement.dataSource] : placement.dataSources;
}

/** Only keys such as `writeDataSourceName` name members. The rest are balancers and settings. */
function membersOf(data: Data | undefined, isMember = false): string[] {
  if (typeof data === 'string') return isMember ? [data] : [];
  if (!isDataMap(data)) return (data ?? []).flatMap((item) => membersOf(item, isMember));
  return Object.entries(data).flatMap(([key, item]) =>
    membersOf(item, /data-?source-?name/i.test(key)),
  );
}

/** The groups that have the unit, and the tables that are on it or on one of those. */
function usersOf(unit: string, { rules }: DatabaseDocument, facts: DatabaseFacts): AdminRow[] {
  const expand = (text: string): string[] =>
    /\$\$\{|\$\{env:/.test(text) ? [text] : facts.expand(text);
  const groups = Object.entries(rules).flatMap(([tag, rule]) =>
    [...entriesIn(rule, 'dataSourceGroups'), ...entriesIn(rule, 'dataSources')].flatMap(
      ([key, entry]) =>
        // The groups of one expression take the members of each in turn.
        expand(key).map((name, index, all) => ({
          type: tag.toLowerCase(),
          name,
          members: membersOf(entry).flatMap((text) =>
            expand(text).filter((_, at) => at % all.length === index),
          ),
        })),
    ),
  );
  const names = new Set([unit]);
  for (const name of names)
    for (const group of groups) if (group.members.includes(name)) names.add(group.name);
  return [
    ...facts.tables
      .filter(({ placement }) => sourcesOf(placement).some((name) => names.has(name)))
      .map(({ name, placement }) => [types[placement.kind], name]),
    ...groups
      .filter(({ members }) => members.some((name) => names.has(name)))
      .map(({ type, name }) => [type, name]),
  ];
}

export const usageStatement: AdminStatement = {
  keywords: 'SHOW RULES USED STORAGE UNIT',
  read(words) {
    const wanted = words.text();
    return {
      kind: 'show',
      columns: ['type', 'name'],
      rows(document, facts) {
        const unit = keyIn(document.dataSources, wanted);
        if (unit === undefined) throw doesNotExist(`the storage unit "${wanted}"`);
        return usersOf(unit, document, facts);
      },
    };
  },
};
