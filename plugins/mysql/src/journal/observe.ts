import type { JournalDialect, RunQuery, Settings, StepChange } from '@shardloom/spi';
import { SqlError } from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/quoting.ts';
import { serverOf } from '../settings/modes.ts';
import { unlessMissing } from '../supply/counter-store.ts';

const accessDenied = '1227';
const notLocked = '1100';

/** These can leave a definition as it was, but give the name to another stored table. */
const replacing: readonly StepChange['kind'][] = ['truncate', 'swap'];

export const definition: JournalDialect['definition'] = async (run, table) => {
  const rows = await unlessMissing(run(`SHOW CREATE TABLE ${quoteName(table)}`)).catch(
    async (error: unknown) => {
      // Under LOCK TABLES a server says this of missing tables too.
      if (!hasErrno(error, notLocked) || (await exists(run, table))) throw error;
      return undefined;
    },
  );
  return rows?.[0]?.[1]?.replace(/^(\).*?) AUTO_INCREMENT=\d+/m, '$1');
};

export const observer: JournalDialect['observer'] = (run, server) => {
  // The server goes through all its tables to answer, so it is asked once for all the steps.
  let ids: ReadonlyMap<string, string> | undefined;
  return async ({ kind, tables }) => {
    if (kind === 'routine') return [await routines(run)];
    const known = replacing.includes(kind) ? (ids ??= await tableIds(run, server)) : undefined;
    const seen = [];
    for (const { physical } of tables) {
      const text = await definition(run, physical);
      seen.push(text && (known?.get(physical) ?? '') + ownPart(text));
    }
    return seen;
  };
};

function hasErrno(error: unknown, errno: string): boolean {
  return error instanceof SqlError && error.diagnostic.extra?.errno === errno;
}

async function exists(run: RunQuery, table: string): Promise<boolean> {
  const rows = await run(
    `SELECT 1 FROM information_schema.tables
     WHERE table_schema = DATABASE() AND table_name = ${quoteText(table)} LIMIT 1`,
  );
  return rows.length > 0;
}

/** Without its name, or those that DDL on another table could change. */
function ownPart(text: string): string {
  return text
    .slice(text.indexOf('\n'))
    .replace(/^( {2}CONSTRAINT .* FOREIGN KEY .* REFERENCES ).*\)/gm, '$1');
}

/** InnoDB's own numbers, which only a user with the PROCESS privilege may read. */
async function tableIds(run: RunQuery, server: Settings): Promise<Map<string, string>> {
  const view = serverOf(server).mariadb ? 'innodb_sys_tables' : 'innodb_tables';
  const rows = await run(
    `SELECT SUBSTRING_INDEX(name, '/', -1), table_id FROM information_schema.${view}
     WHERE CAST(SUBSTRING_INDEX(name, '/', 1) AS BINARY) = CAST(DATABASE() AS BINARY) LIMIT 1000000`,
  ).catch((error: unknown) => {
    if (hasErrno(error, accessDenied)) return [];
    throw error;
  });
  return new Map(rows.map(([name, id]) => [name ?? '', id ?? '']));
}

async function routines(run: RunQuery): Promise<string> {
  const rows = await run(
    `SELECT routine_name, created, routine_definition FROM information_schema.routines
     WHERE routine_schema = DATABASE() AND routine_type = 'FUNCTION' ORDER BY 1 LIMIT 1000000`,
  );
  return JSON.stringify(rows);
}
