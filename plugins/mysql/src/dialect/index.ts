import type { Dialect } from '@shardloom/spi';
import { bulk } from '../bulk/index.ts';
import { databases, facade } from '../databases/index.ts';
import { journal } from '../journal/index.ts';
import { rowCodec } from '../rows/index.ts';
import { schema } from '../schema/index.ts';
import { settings } from '../settings/index.ts';
import { sources } from '../sources/index.ts';
import { staging } from '../staging/index.ts';
import { supply } from '../supply/index.ts';
import { twoPhase } from '../two-phase/index.ts';
import { faults } from './faults.ts';
import { lagGauge } from './lag.ts';
import { locks } from './locks.ts';
import { restate } from './restate.ts';
import { semantics } from './semantics.ts';
import { summarizeInsert } from './summary.ts';
import { syntax } from './syntax.ts';
import { text } from './text.ts';

export const dialect: Dialect = {
  name: 'mysql',
  syntax,
  // Each has a LIMIT, since the client's `sql_select_limit` may be 0.
  statements: {
    checkCommit: 'DO 0',
    transactionTime: 'SELECT CAST(@@timestamp * 1000000 AS UNSIGNED) LIMIT 1',
    foundRows: 'SELECT FOUND_ROWS() LIMIT 1',
    unlockTables: 'UNLOCK TABLES',
  },
  semantics,
  rows: rowCodec,
  settings,
  schema,
  bulk,
  transactions: 'implicit',
  staging,
  faults,
  twoPhase,
  locks,
  lagGauge,
  pages: false,
  restate,
  summarizeInsert,
  databases,
  facade,
  journal,
  supply,
  text,
  sources,
};
