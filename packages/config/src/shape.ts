import type { ConfigPath, Schema } from '@shardloom/spi';

interface JsonSchema {
  readonly type?: string | readonly string[];
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly additionalProperties?: JsonSchema | boolean;
  readonly items?: JsonSchema | boolean;
  readonly anyOf?: readonly JsonSchema[];
  readonly oneOf?: readonly JsonSchema[];
  readonly allOf?: readonly JsonSchema[];
}

/** What a schema allows at one place, as alternatives. With none, nothing is known. */
export type Shape = readonly JsonSchema[];

interface StandardJsonSchema {
  readonly jsonSchema?: { input(options: object): JsonSchema };
}

export function shapeOf(schema: Schema<unknown>): Shape {
  const { jsonSchema } = schema['~standard'] as StandardJsonSchema;
  const libraryOptions = { unrepresentable: 'any' };
  return alternatives(jsonSchema?.input({ target: 'draft-2020-12', libraryOptions }));
}

function alternatives(schema: JsonSchema | boolean | undefined): Shape {
  if (typeof schema !== 'object') return [];
  return (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.flatMap(alternatives) ?? [schema];
}

export function shapeAt(shape: Shape, key: ConfigPath[number]): Shape {
  return shape.flatMap(({ items, properties = {}, additionalProperties }) => {
    if (typeof key === 'number') return alternatives(items);
    return alternatives(Object.hasOwn(properties, key) ? properties[key] : additionalProperties);
  });
}

export function keysOf(shape: Shape): string[] {
  return shape.flatMap(({ properties = {} }) => Object.keys(properties));
}

/** Whether the keys here are names that the user chooses. */
export function isRecord(shape: Shape): boolean {
  return shape.some(({ type, properties }) => type === 'object' && !properties);
}

/** The JSON types that are allowed, or nothing if any may be. */
export function typesOf(shape: Shape): string[] | undefined {
  if (shape.length === 0 || shape.some(({ type }) => type === undefined)) return undefined;
  return shape.flatMap(({ type = [] }) => type).map((t) => (t === 'integer' ? 'number' : t));
}
