import type { SettingsDialect } from '@shardloom/spi';
import { variableSql } from './names.ts';

export function isDefaultMode(name: string): boolean {
  return /^(tx|transaction)_(isolation|read_only)$/.test(name);
}

export const modesFrom: SettingsDialect['modesFrom'] = async (run, names) => {
  const [row = []] = await run(
    `SELECT ${names.map((name) => `CAST(${variableSql(name)} AS BINARY)`).join(', ')} LIMIT 1`,
  );
  const modes = names.map((name, at) => {
    const value = row[at] ?? '';
    if (name.endsWith('isolation')) return `ISOLATION LEVEL ${value.replace('-', ' ')}`;
    return /^(1|ON)$/.test(value) ? 'READ ONLY' : 'READ WRITE';
  });
  return `SET TRANSACTION ${modes.join(', ')}`;
};
