import { relative } from 'node:path';
import type { Plugin } from '@shardloom/spi';
import type { Found } from '../discover.ts';

/** Features come first, in the order in which their decorators run. The rest are in that of loading. */
export function listPlugins(builtIn: readonly Plugin[], found: readonly Found[]): string {
  const all = [
    ...builtIn.map((plugin) => ({ plugin, origin: 'built in' })),
    ...found.map((each) => ({ plugin: each.plugin, origin: originOf(each) })),
  ];
  const rank = ({ feature }: Plugin): number => feature?.priority ?? Number.MAX_VALUE;
  return all
    .sort((a, b) => rank(a.plugin) - rank(b.plugin))
    .flatMap(({ plugin, origin }) => [
      `${plugin.name} (${origin})`,
      ...contributions(plugin).map((line) => `  ${line}`),
    ])
    .join('\n');
}

function originOf({ request, dependent, entry }: Found): string {
  const why = dependent
    ? `a dependency in ${relative('.', dependent)}`
    : 'listed in the configuration';
  return `${request}, ${why}, at ${relative('.', entry)}`;
}

function contributions({ feature, services = [] }: Plugin): string[] {
  const kinds = [...new Set(services.map(({ kind }) => kind))];
  const typesOf = (kind: string): string[] =>
    services.filter((each) => each.kind === kind).map(({ type }) => type);
  return [
    ...(feature ? [`rule: !${feature.tag}, priority ${feature.priority}`] : []),
    ...kinds.map((kind) => `${kind}: ${typesOf(kind).join(', ')}`),
  ];
}
