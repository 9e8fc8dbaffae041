import { ConfigError } from '@shardloom/spi';
import { builtInAlgorithms } from '../src/algorithms/index.ts';
import { readRule } from '../src/rule/index.ts';

export const int = (value) => ({ type: 'int', value: BigInt(value) });
export const long = (value) => ({ type: 'long', value: BigInt(value) });
export const text = (value) => ({ type: 'text', value });

export const by = (shardingColumn, shardingAlgorithmName) => ({
  standard: { shardingColumn, shardingAlgorithmName },
});
export const inline = (expression) => ({
  type: 'INLINE',
  props: { 'algorithm-expression': expression },
});
export const mod = (count, props = {}) => ({
  type: 'mod',
  props: { 'sharding-count': String(count), ...props },
});

function mistake(path, problem, unknown?) {
  return new ConfigError(
    `${path.join('.')}: ${problem}${unknown ? ` [${[...unknown.known]}]` : ''}`,
  );
}

export function read(rule, { warnings = [], provided = builtInAlgorithms } = {}) {
  const config = {
    tag: 'SHARDING',
    mistake,
    read(schema) {
      const { value, issues } = schema['~standard'].validate(rule);
      if (issues) throw mistake(issues[0].path, issues[0].message);
      return value;
    },
  };
  return readRule(config, {
    dataSources: ['ds_0', 'ds_1'],
    logger: { warn: (_, message) => warnings.push(message) },
    services: {
      find: (_, type) => provided.find((each) => each.type === type.toUpperCase())?.service,
      types: () => provided.map(({ type }) => type),
    },
  });
}

/** The nodes that all levels allow for these keys. */
export function nodesFor({ nodes, levels }, ...keys) {
  return nodes
    .filter((_, position) => keys.every((key, level) => levels[level].positions(key).has(position)))
    .map(({ dataSource, table }) => `${dataSource}.${table}`);
}
