import type { AdminAction, AdminStatement, Words } from '@shardloom/spi';
import { doesNotExist } from '@shardloom/spi';
import { command, listing } from './operate.ts';

const columns = ['variable_name', 'variable_value'];

/** A variable is a prop with underscores for its hyphens. */
const propOf = (variable: string): string => variable.toLowerCase().replaceAll('_', '-');

function set(words: Words): AdminAction {
  const name = propOf(words.text());
  const value = words.value();
  return command((operations) => operations.setVariable(name, value));
}

function showOne(words: Words): AdminAction {
  words.expect('WHERE NAME');
  const name = words.value().toLowerCase();
  return listing(columns, (operations) => {
    const value = operations.variables().get(propOf(name));
    if (value === undefined) throw doesNotExist(`the variable "${name}"`);
    return [[name, value]];
  });
}

function showAll(words: Words): AdminAction {
  const pattern = words.accept('LIKE') ? words.text().toLowerCase() : '%';
  return listing(columns, (operations) =>
    [...operations.variables()]
      .map(([prop, value]) => [prop.replaceAll('-', '_'), value] as const)
      .filter(([name]) => isLike(name, pattern)),
  );
}

/** Keeps the lengths of the name that the pattern so far can match, so no pattern takes long. */
function isLike(name: string, pattern: string): boolean {
  let ends = [0];
  for (const sign of pattern) {
    const [least = Infinity] = ends;
    ends =
      sign === '%'
        ? [...Array(name.length + 1).keys()].filter((end) => end >= least)
        : ends
            .filter((end) => name[end] === sign || (sign === '_' && end < name.length))
            .map((end) => end + 1);
  }
  return ends.includes(name.length);
}

const transactionRule = listing(['default_type'], ({ global }) => [
  [global.transactionType ?? 'XA, or LOCAL where a server cannot prepare'],
]);

const authorityRule = listing(['user', 'admin', 'databases'], ({ global }) =>
  global.users.map(({ name, host, admin, databases }) => [
    `${name}@${host}`,
    admin,
    databases?.join(',') ?? '*',
  ]),
);

export const settingStatements: AdminStatement[] = [
  { keywords: 'SET DIST VARIABLE', read: set },
  { keywords: 'SHOW DIST VARIABLE', read: showOne },
  { keywords: 'SHOW DIST VARIABLES', read: showAll },
  { keywords: 'SHOW TRANSACTION RULE', read: () => transactionRule },
  { keywords: 'SHOW AUTHORITY RULE', read: () => authorityRule },
];
