import type { AdminAction, AdminStatement, ComputeNode, Words } from '@shardloom/spi';
import { command, listing } from './operate.ts';

function nodes(isListed: (node: ComputeNode) => boolean): AdminAction {
  const columns = ['instance_id', 'host', 'port', 'status', 'mode_type', 'worker_id', 'pid'];
  return listing(columns, async (operations) =>
    (await operations.nodes())
      .filter(isListed)
      .map(({ id, host, port, alive, workerId, pid }) => [
        id,
        host,
        port,
        alive ? 'OK' : 'DEAD',
        operations.global.mode,
        workerId,
        pid,
      ]),
  );
}

function removal(words: Words): AdminAction {
  const id = words.text();
  return command((operations) => operations.removeNode(id));
}

const mode = listing(['type', 'repository'], ({ global }) => [[global.mode, global.repository]]);

/** MySQL's columns come first, for the tools that read them. */
const processes = listing(
  ['Id', 'User', 'Host', 'db', 'Command', 'Time', 'State', 'Info', 'Node'],
  async (operations) =>
    (await operations.processes()).map(
      ({ id, user, address, database, state, seconds, statement, node }) => [
        id,
        user,
        address,
        database,
        state === 'active' ? 'Query' : 'Sleep',
        seconds,
        state,
        statement,
        node,
      ],
    ),
);

const inDoubt = listing(
  ['database', 'transaction', 'storage_unit', 'decision'],
  async (operations) =>
    (await operations.inDoubt()).map((each) => [
      each.database,
      each.transaction,
      each.dataSource,
      each.decision,
    ]),
);

export const nodeStatements: AdminStatement[] = [
  { keywords: 'SHOW COMPUTE NODES', read: () => nodes(() => true) },
  { keywords: 'SHOW COMPUTE NODE INFO', read: () => nodes(({ self }) => self) },
  { keywords: 'SHOW COMPUTE NODE MODE', read: () => mode },
  ...['UNREGISTER', 'REMOVE', 'DROP', 'DISABLE'].map((verb) => ({
    keywords: `${verb} COMPUTE NODE`,
    read: removal,
  })),
  { keywords: 'SHOW PROCESSLIST', shared: true, read: () => processes },
  { keywords: 'SHOW FULL PROCESSLIST', shared: true, read: () => processes },
  { keywords: 'SHOW IN DOUBT TRANSACTIONS', read: () => inDoubt },
  { keywords: 'SHOW IN-DOUBT TRANSACTIONS', read: () => inDoubt },
];
