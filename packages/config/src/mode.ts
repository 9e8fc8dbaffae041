import type { Mode } from '@shardloom/spi';
import { z } from 'zod';
import { anyValues, name } from './schemas.ts';
import type { Section } from './section.ts';
import { mapOf } from './tree.ts';

const types = ['Standalone', 'Cluster', 'Memory'] as const;

const schema = z.strictObject({
  type: name.default('Standalone'),
  overwrite: z.boolean().default(false),
  ...anyValues(['repository']),
});

export function readMode(section: Section): Mode {
  const { type: word, overwrite } = section.read(schema);
  const type = types.find((each) => each.toLowerCase() === word.toLowerCase());
  if (!type) throw section.mistake(['type'], 'unknown mode', { word, known: types });

  const repository = section.at('repository');
  const { type: kind } = repository.read(
    z.strictObject({ type: name.optional(), props: z.record(z.string(), z.unknown()).optional() }),
  );
  const mode = { type, overwrite, mistake: repository.mistake };
  if (type !== 'Cluster') {
    const isFile = type === 'Standalone' && /^file$/i.test(kind ?? 'File');
    if (!isFile && repository.present) repository.unused();
    const props = isFile ? propsOf(repository) : {};
    return { ...mode, repository: type === 'Memory' ? 'Memory' : 'File', props };
  }
  if (kind === undefined) throw repository.mistake(['type'], 'is required in a cluster; use Etcd');
  if (/^zookeeper$/i.test(kind)) {
    throw repository.mistake(
      ['type'],
      'Shardloom does not support ZooKeeper; use Etcd, and put what EXPORT DATABASE CONFIGURATION gives in these files',
    );
  }
  return { ...mode, repository: kind, props: propsOf(repository) };
}

function propsOf(repository: Section): Mode['props'] {
  const entries = Object.entries(mapOf(repository.at('props').tree)).flatMap(([key, value]) => {
    if (value === null) return [];
    const items = [value].flat();
    if (items.every((item) => typeof item === 'string')) return [[key, items.join(',')] as const];
    throw repository.mistake(['props', key], 'expected a value, or a list of them');
  });
  return Object.fromEntries(entries);
}
