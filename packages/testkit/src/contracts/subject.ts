import assert from 'node:assert/strict';
import type { Configurable, Mistake, Plugin } from '@shardloom/spi';
import { ConfigError, spiVersion } from '@shardloom/spi';

type Prop = string | number | boolean;

/** One entry of a rule, as its YAML would have it. */
export interface Configured {
  readonly type: string;
  readonly props?: Readonly<Record<string, Prop | readonly Prop[]>>;
  /** What the paths in `props` start from. Unset means the working directory. */
  readonly folder?: string;
}

export const mistake: Mistake = (path, problem) => new ConfigError([...path, problem].join(': '));

/** Finds a service as the kernel does, so that a plugin that would not be found fails here too. */
export function serviceOf(plugin: Plugin, kind: string, type: string): unknown {
  const { name, spi, services = [] } = plugin;
  assert(
    spi === spiVersion,
    `plugin "${name}" needs SPI version ${spi}, and this is ${spiVersion}`,
  );
  const found = services.find(
    (each) => each.kind === kind && each.type.toUpperCase() === type.toUpperCase(),
  );
  assert(found, `plugin "${name}" provides no ${kind} of the type "${type}"`);
  return found.service;
}

export function textProps({ props = {} }: Pick<Configured, 'props'>): Record<string, string> {
  return Object.fromEntries(Object.entries(props).map(([name, value]) => [name, String(value)]));
}

/** Each call makes another instance, as another process or a restart would. */
export function create(plugin: Plugin, kind: string, entry: Configured): unknown {
  const service = serviceOf(plugin, kind, entry.type) as Configurable<unknown>;
  const props = textProps(entry);
  for (const name of Object.keys(props))
    assert(service.props?.includes(name) ?? true, `its list of props leaves out "${name}"`);
  return service.create(props, mistake, entry.folder ?? '.');
}
