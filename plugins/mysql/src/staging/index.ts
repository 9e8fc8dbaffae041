import { findAll } from '@shardloom/ast';
import type { Settings, StagingDialect } from '@shardloom/spi';
import { quoteText } from '../dialect/quoting.ts';
import { modesOf } from '../settings/modes.ts';
import { writing } from '../writing/index.ts';
import { columnCarrier, computedCarrier } from './carriers.ts';
import { dress } from './dress.ts';
import { searchDepth } from './search-depth.ts';
import { narrowed, stagedTable } from './table.ts';
import { timeLimit } from './time-limit.ts';

const strictGrouping = 'ONLY_FULL_GROUP_BY';

export const staging: StagingDialect = (settings, server, ast) => {
  const modes = [...modesOf(settings, server)];
  const session = { mariadb: server.get('flavour') === 'mariadb', modes };
  // The shells have checked the grouping, and staged rows lack the keys by which it may have passed.
  const lenient = modes.filter((mode) => mode !== strictGrouping && mode !== 'ANSI');
  const readsMode = (): boolean => findAll(ast, 'variable').some(({ name }) => name === 'sql_mode');
  function forStaged(): Settings {
    const own = new Map<string, string>();
    if (modes.includes(strictGrouping) && !readsMode())
      own.set('sql_mode', quoteText(lenient.join()));
    const depth = searchDepth(ast);
    if (depth !== undefined) own.set('optimizer_search_depth', String(depth));
    return own;
  }
  return {
    carrier: (column) => columnCarrier(column, session),
    computed: (column) => computedCarrier(column, session),
    table(columns, rows) {
      // A recursive table holds no longer strings than the columns that it starts from.
      const recurs = findAll(ast, 'with').some(({ recursive }) => recursive);
      return stagedTable(recurs ? columns : narrowed(columns, rows), rows, session);
    },
    count: (partial) => `CAST(COALESCE(SUM(${partial}), 0) AS SIGNED)`,
    fetchSettings: undefined,
    settings: forStaged,
    timeLimit: () => timeLimit(settings, ast),
    writing: writing(settings, modes, session.mariadb),
    writeInputLock: 'LOCK IN SHARE MODE',
    byPrimaryKey: 'FORCE INDEX (PRIMARY)',
    dress,
  };
};
