import { spiVersion } from '@shardloom/spi';

/** The plugin depends on nothing, so it installs beside any form of Shardloom. */
export function templates(name: string, type: string): Record<string, string> {
  const own = {
    name,
    version: '0.1.0',
    description: `A Shardloom plugin with the sharding algorithm ${type}`,
    keywords: ['shardloom-plugin'],
    type: 'module',
    exports: './index.js',
    files: ['index.js'],
    shardloom: { plugin: './index.js' },
    scripts: { test: 'node --test' },
  };
  return {
    'package.json': `${JSON.stringify(own, undefined, 2)}\n`,
    'index.js': source(name, type),
    'index.test.js': test(type),
    'README.md': readme(name, type),
    '.gitignore': 'node_modules\n*.tgz\n',
  };
}

const source = (name: string, type: string): string => `/**
 * Deals whole numbers out in blocks: with a \`block-size\` of 100, keys 0 to 99 go to the first
 * target, 100 to 199 to the second, and so on round again.
 *
 * @type {import('@shardloom/sharding').ShardingAlgorithmType}
 */
export const algorithm = {
  props: ['block-size'],
  create(props, mistake) {
    const digits = props['block-size'] ?? '100';
    if (!/^[1-9]\\d*$/.test(digits)) throw mistake(['block-size'], 'expected a positive number');
    const size = BigInt(digits);
    return {
      standard: (_column, { names }) => ({
        // A key must always get the same answer: rows are looked for where they were put.
        exact(key) {
          if (key.type !== 'int' && key.type !== 'long') return undefined;
          const magnitude = key.value < 0n ? -key.value : key.value;
          return names[Number((magnitude / size) % BigInt(names.length))];
        },
      }),
    };
  },
};

/** @type {import('@shardloom/spi').Plugin} */
export default {
  name: '${name}',
  spi: ${spiVersion},
  services: [{ kind: 'sharding algorithm', type: '${type}', service: algorithm }],
};
`;

const test = (type: string): string => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import plugin, { algorithm } from './index.js';

const props = { 'block-size': '10' };

test('deals keys out in blocks', () => {
  const made = algorithm.create(props, (_path, problem) => new Error(problem), '.');
  const sharder = made.standard('id', { table: 't', names: ['t_0', 't_1'] });
  const targets = [0n, 9n, 10n, 20n].map((value) => sharder.exact({ type: 'long', value }));
  assert.deepEqual(targets, ['t_0', 't_0', 't_1', 't_0']);
});

test('keeps the contract of a sharding algorithm', async (context) => {
  let testkit;
  try {
    testkit = import.meta.resolve('@shardloom/testkit');
  } catch {
    return context.skip('@shardloom/testkit is not installed');
  }
  const { checkShardingAlgorithm } = await import(testkit);
  checkShardingAlgorithm(plugin, { type: '${type}', props });
});
`;

const readme = (name: string, type: string): string => `# ${name}

A Shardloom plugin with the sharding algorithm \`${type}\`, which deals whole numbers out in blocks.

Add it to the dependencies of the project that holds your configuration. \`shardloom plugins\` then
lists it, and a \`!SHARDING\` rule can use it:

\`\`\`yaml
shardingAlgorithms:
  by_block: { type: '${type}', props: { block-size: 100 } }
\`\`\`

\`npm test\` runs its tests. The contract test needs \`@shardloom/testkit\`, here or in a folder above.
`;
