import type { ConfigPath, Logger, Mistake } from '@shardloom/spi';
import type { Rule } from './schema.ts';

const keyGeneration = 'key generators are not supported';
const auditing = 'auditors are not supported';

const refused = new Map([
  ['keyGenerateStrategy', keyGeneration],
  ['keyGenerateStrategies', keyGeneration],
  ['defaultKeyGenerateStrategy', keyGeneration],
  ['auditStrategy', auditing],
  ['defaultAuditStrategy', auditing],
  ['broadcastTables', 'it is not supported here; list the tables in a !BROADCAST rule'],
]);

/** Leaving these out changes nothing, once the keys that would use them are refused. */
const ignored = ['keyGenerators', 'auditors', 'shardingCache'] as const;

export function reportUnsupported(rule: Rule, mistake: Mistake, logger: Logger): void {
  function refuseIn(section: object, path: ConfigPath): void {
    for (const [key, value] of Object.entries(section)) {
      const reason = refused.get(key);
      if (reason && value !== null) throw mistake([...path, key], `cannot use ${key}: ${reason}`);
    }
  }

  refuseIn(rule, []);
  for (const section of ['tables', 'autoTables'] as const) {
    for (const [name, table] of Object.entries<object | null>(rule[section] ?? {})) {
      refuseIn(table ?? {}, [section, name]);
    }
  }
  for (const key of ignored) {
    if (rule[key]) logger.warn({ rule: 'SHARDING', key }, `${key} is not supported and is ignored`);
  }
}
