import { z } from 'zod';

const name = z.string().trim().min(1);
const part = z.strictObject({ name, encryptorName: name });

const column = z.strictObject({
  name: name.optional(),
  cipher: part.nullish(),
  assistedQuery: part.nullish(),
  likeQuery: part.nullish(),
  // Before ShardingSphere 5.4.
  logicColumn: name.optional(),
  cipherColumn: name.optional(),
  encryptorName: name.optional(),
  assistedQueryColumn: name.optional(),
  assistedQueryEncryptorName: name.optional(),
  likeQueryColumn: name.optional(),
  likeQueryEncryptorName: name.optional(),
  plainColumn: name.optional(),
  queryWithCipherColumn: z.boolean().optional(),
});

const table = z.strictObject({
  name: name.optional(),
  columns: z.record(name, column),
  queryWithCipherColumn: z.boolean().optional(),
});

export const ruleSchema = z.strictObject({
  tables: z.record(name, table).nullish(),
  encryptors: z
    .record(name, z.strictObject({ type: name, props: z.record(z.string(), z.string()).nullish() }))
    .nullish(),
  queryWithCipherColumn: z.boolean().optional(),
});

export type WrittenColumn = z.infer<typeof column>;
