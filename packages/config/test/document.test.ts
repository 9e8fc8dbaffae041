import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDatabase, yamlOf } from '../src/document.ts';

const pieces = [...'\'"\\:#-?&*!|>%@`,[]{}~= \t\n\raé😀\u0085\u2028\ufeff\u0001', '<<', '---'];
const text = fc.oneof(
  fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 }),
  fc.constantFrom('null', 'Null', '~', 'true', 'no', '007', '0x1F', '1e3', '1.50', '.nan', '<<'),
);
const map = (value) => fc.dictionary(text, value, { maxKeys: 3, noNullPrototype: true });
const value = fc.oneof(text, fc.constant(null), fc.array(text, { maxLength: 3 }), map(text));

test('a document comes back from its YAML as it was', () => {
  const isKept = fc.property(text, text, map(value), (username, password, props) => {
    const url = 'jdbc:postgresql://db/shop';
    const written = {
      name: 'shop',
      dataSources: { ds: { url, username, password } },
      rules: { OWN: { props } },
    };
    const { document, config } = parseDatabase('shop.yaml', yamlOf(written), '.');
    expect(document).toEqual(written);
    expect(config.dataSources[0]).toMatchObject({ username, password });
  });
  fc.assert(isKept, { seed: 10, numRuns: 100 });
});
