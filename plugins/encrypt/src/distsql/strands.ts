import type { DataMap, Stranding } from '@shardloom/spi';
import { mapIn, sameName, textIn } from '@shardloom/spi';
import { columnsOf, roles, type Written, type WrittenPart } from './written.ts';

export function strands(before: DataMap, after: DataMap): Stranding {
  const [olds, news] = [byName(before), byName(after)];
  const lost = [...olds].filter(([name]) => !news.has(name));
  const changed = [...news].filter(([name, column]) => isRecoded(olds.get(name), column));
  return { recoded: [...new Set([...lost, ...changed].map(([, { table }]) => table))] };
}

function byName(rule: DataMap): Map<string, Written> {
  return new Map(
    columnsOf(rule).map((each) => [JSON.stringify([each.table, each.column]).toLowerCase(), each]),
  );
}

function isRecoded(old: Written | undefined, now: Written): boolean {
  // Under another name, the cipher column may hold what was encrypted elsewhere.
  if (!old) return sameName(now.cipher?.name, now.column);
  // An assisted or like column that is given up would show, and its keys would no longer hold.
  return roles.some((role) => (now[role] ? !reads(now[role], old[role]) : old[role] !== undefined));
}

/** Whether a part makes sense of all that another has stored. */
function reads(now: WrittenPart, old: WrittenPart | undefined): boolean {
  if (!old || !sameName(now.name, old.name)) return false;
  const type = typeOf(old.encryptor);
  if (type !== typeOf(now.encryptor)) return false;
  const [had, has] = [settingsOf(old.encryptor), settingsOf(now.encryptor)];
  // Each value of AES_GCM names its key, so keys may be added.
  const mayGrow = type === 'AES_GCM';
  return (mayGrow || had.size === has.size) && [...had].every(([k, value]) => has.get(k) === value);
}

function typeOf(encryptor: DataMap): string | undefined {
  return textIn(encryptor, 'type')?.toUpperCase().replace('AES-GCM', 'AES_GCM');
}

/** The props that decide how stored text is read. */
function settingsOf(encryptor: DataMap): Map<string, string> {
  const props = Object.entries(mapIn(encryptor, 'props'));
  const settings = new Map(props.map(([k, value]) => [k, typeof value === 'string' ? value : '']));
  const type = typeOf(encryptor);
  if (type === 'AES_GCM') settings.delete('key-id');
  if (type === 'AES') {
    const digest = settings.get('digest-algorithm-name') ?? 'SHA-1';
    settings.set('digest-algorithm-name', digest.trim().replace('-', '').toUpperCase());
  }
  return settings;
}
