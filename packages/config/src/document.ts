import { ConfigError, type DatabaseConfig, type DatabaseDocument } from '@shardloom/spi';
import { Document, visit, YAMLSeq } from 'yaml';
import { readDatabase } from './database.ts';
import { fillPlaceholders, type Environment } from './environment.ts';
import { Remarks } from './remarks.ts';
import { Section } from './section.ts';
import { childOf, childrenOf, mapOf, type Tree } from './tree.ts';
import { parseYaml } from './yaml.ts';

/** A database's configuration, both to be used and to be edited. */
export interface Described {
  readonly config: DatabaseConfig;
  readonly document: DatabaseDocument;
}

export function describe(
  file: string,
  written: Tree,
  folder: string,
  environment: Environment,
  remarks: Remarks,
): Described {
  const filled = fillPlaceholders(file, written, environment);
  const config = readDatabase(Section.root(file, filled, remarks), folder);
  const sources = childOf(written, 'dataSources');
  const rules = childOf(written, 'rules');
  const document = {
    name: config.name,
    dataSources: Object.fromEntries(
      config.dataSources.map(({ name }) => [name, mapOf(childOf(sources, name))]),
    ),
    rules: Object.fromEntries(
      [...(rules ? childrenOf(rules) : [])].map((rule) => [rule.tag ?? '', mapOf(rule)]),
    ),
  };
  return { config, document };
}

/** Reads one `database-*.yaml` by itself. */
export function parseDatabase(file: string, text: string, folder: string): Described {
  const tree = parseYaml(file, text);
  if (!tree) throw new ConfigError(`${file}: it is empty`);
  return describe(file, tree, folder, process.env, new Remarks());
}

/** A document is read as the file that it stands for, so that the two cannot come to differ. */
export function readDocument(document: DatabaseDocument, folder: string): DatabaseConfig {
  const place = `database "${document.name}"`;
  const tree = parseYaml(place, yamlOf(document));
  return describe(place, withoutLines(tree), folder, process.env, new Remarks()).config;
}

export function yamlOf({ name, dataSources, rules }: DatabaseDocument): string {
  // With no other types than these, `5` is written without quotes, as it would be by hand.
  const options = {
    schema: 'failsafe',
    customTags: ['null' as const],
    aliasDuplicateObjects: false,
  };
  const yaml = new Document({ databaseName: name, dataSources }, options);
  const list = new YAMLSeq();
  for (const [tag, rule] of Object.entries(rules))
    list.add(Object.assign(yaml.createNode(rule, options), { tag: `!${tag}` }));
  if (list.items.length > 0) yaml.set('rules', list);
  visit(yaml, {
    Scalar(_, scalar) {
      // Bare, it would ask for a merge.
      if (scalar.value === '<<') scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return yaml.toString({ lineWidth: 0, blockQuote: false });
}

/** Nobody has seen that text, so its line numbers would only puzzle. */
export function withoutLines(tree: Tree | undefined): Tree {
  switch (tree?.kind) {
    case undefined:
      return { kind: 'map', line: 0, entries: new Map() };
    case 'scalar':
      return { ...tree, line: 0 };
    case 'list':
      return { ...tree, line: 0, items: tree.items.map(withoutLines) };
    case 'map': {
      const entries = [...tree.entries].map(([key, child]) => [key, withoutLines(child)] as const);
      return { ...tree, line: 0, entries: new Map(entries) };
    }
  }
}
