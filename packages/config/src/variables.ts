import { ConfigError, type KernelProps } from '@shardloom/spi';
import { withoutLines } from './document.ts';
import { readProps } from './props.ts';
import { Remarks } from './remarks.ts';
import { Section } from './section.ts';
import { suggest } from './spelling.ts';
import { parseYaml } from './yaml.ts';

/** The props that can change while a proxy serves. */
const fields = new Map<string, 'sqlShow' | 'strictSchema' | 'maxStagedBytes' | 'maxMergeBytes'>([
  ['sql-show', 'sqlShow'],
  ['strict-schema', 'strictSchema'],
  ['max-staged-bytes', 'maxStagedBytes'],
  ['max-merge-bytes', 'maxMergeBytes'],
]);

export function variablesOf(props: KernelProps): Map<string, string> {
  return new Map([...fields].map(([name, field]) => [name, String(props[field])]));
}

export function withVariables<Props extends KernelProps>(
  props: Props,
  variables: Readonly<Record<string, string>>,
): Props {
  const place = 'variables';
  const changed = Object.keys(variables).map((name) => {
    const field = fields.get(name);
    if (field) return field;
    throw new ConfigError(`"${name}" cannot be set while serving${suggest(name, fields.keys())}`);
  });
  const tree = withoutLines(parseYaml(place, JSON.stringify(variables)));
  const read = readProps(Section.root(place, tree, new Remarks()), '.');
  return { ...props, ...Object.fromEntries(changed.map((field) => [field, read[field]])) };
}
