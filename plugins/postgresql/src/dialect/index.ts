import type { Dialect } from '@shardloom/spi';
import { bulk } from '../bulk/index.ts';
import { facade } from '../facade/index.ts';
import { withServer } from '../facade/server.ts';
import { rowCodec } from '../rows/index.ts';
import { sources } from '../sources/index.ts';
import { staging } from '../staging/index.ts';
import { twoPhase } from '../two-phase/index.ts';
import { lagGauge } from './lag.ts';
import { locks } from './locks.ts';
import { reachesServer } from './reaches-server.ts';
import { restate } from './restate.ts';
import { schema } from './schema.ts';
import { semantics } from './semantics.ts';
import { settings } from './settings.ts';
import { statements } from './statements.ts';
import { supply } from './supply.ts';
import { syntax } from './syntax.ts';
import { text } from './text.ts';

export const dialect: Dialect = {
  name: 'postgresql',
  syntax,
  statements,
  semantics,
  rows: () => rowCodec,
  settings,
  schema: withServer(schema),
  bulk,
  transactions: 'blocks',
  staging,
  twoPhase,
  locks,
  lagGauge,
  pages: true,
  reachesServer,
  restate,
  facade,
  supply,
  text,
  sources,
};
