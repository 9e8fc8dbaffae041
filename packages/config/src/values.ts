import { isRecord, keysOf, shapeAt, typesOf, type Shape } from './shape.ts';
import type { MapTree, ScalarTree, Tree } from './tree.ts';

/**
 * Plain data for a schema to check. YAML guesses a scalar's type from its look, which turns the
 * password `0123` into 123; so here, as in ShardingSphere, the type that is expected decides.
 */
export function toValue(tree: Tree, shape: Shape, inRule: boolean): unknown {
  switch (tree.kind) {
    case 'scalar':
      return scalarValue(tree, typesOf(shape));
    case 'list': {
      const item = shapeAt(shape, 0);
      return tree.items.map((child) => toValue(child, item, inRule));
    }
    case 'map':
      return mapValue(tree, shape, inRule);
  }
}

function mapValue(tree: MapTree, shape: Shape, inRule: boolean): unknown {
  const declared = keysOf(shape);
  const entries = [...tree.entries].flatMap(([key, child]): [string, unknown][] => {
    if (inRule && key === 'props' && child.kind === 'map' && !isRecord(shape)) {
      return [[key, toText(child)]];
    }
    const expected = shapeAt(shape, key);
    const value = toValue(child, expected, inRule);
    // A key whose lines are all commented out reads as null, and means the same as no key.
    const blank = value === null && typesOf(expected)?.includes('null') === false;
    return blank && declared.includes(key) ? [] : [[key, value]];
  });
  return Object.fromEntries(entries);
}

function scalarValue({ value, text }: ScalarTree, types: string[] | undefined): unknown {
  if (value === null) return null;
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return text;
  if (types === undefined || types.includes(typeof value)) return value;
  if (types.includes('string')) return text;
  if (types.includes('number') && /^-?\d{1,15}$/.test(text)) return Number(text);
  if (types.includes('boolean') && /^(true|yes|on)$/i.test(text)) return true;
  if (types.includes('boolean') && /^(false|no|off)$/i.test(text)) return false;
  return value;
}

function toText(tree: Tree): unknown {
  switch (tree.kind) {
    case 'scalar':
      return tree.text;
    case 'list':
      return tree.items.map(toText);
    case 'map':
      return Object.fromEntries([...tree.entries].map(([key, child]) => [key, toText(child)]));
  }
}
