import type { MergeInput, MergeKey, ResultColumn, TypeCodec } from '@shardloom/spi';
import { Refusal, required } from '@shardloom/spi';

/** Null for NULL. */
export type KeyText = string | null;
export type ReadKey = (row: Buffer) => KeyText;
export type Exact = NonNullable<TypeCodec['exact']>;

const ordering = new Set(['ORDER BY', 'MIN', 'MAX']);

/** Gives access to the units' columns, and refuses whatever cannot be done with them exactly. */
export class Columns {
  constructor(
    private readonly columns: readonly ResultColumn[],
    private readonly input: MergeInput,
  ) {}

  key(
    { column, collation }: MergeKey,
    use: 'ORDER BY' | 'MIN' | 'MAX' | 'GROUP BY' | 'DISTINCT',
  ): ReadKey {
    const { name, key, collatable } = this.type(column);
    const construct = `${use} on type ${name} over several shards`;
    if (!key) {
      throw new Refusal(
        construct,
        'Cast it to a number or to text, or add a condition that picks one shard.',
      );
    }
    if (collatable && ordering.has(use) && !collation.binary) {
      throw new Refusal(
        `${construct}, under a collation that does not order by bytes`,
        'Add COLLATE "C" to it.',
      );
    }
    if (collatable && !ordering.has(use) && !collation.deterministic) {
      throw new Refusal(
        `${construct}, under a collation that may equate different bytes`,
        'Add COLLATE "C" to it.',
      );
    }
    const { codec } = this.input;
    return (row) => {
      const cell = codec.cell(row, column);
      return cell && key(cell);
    };
  }

  exact(column: number, use: 'SUM' | 'AVG'): Exact {
    const { name, exact } = this.type(column);
    if (exact) return exact;
    throw new Refusal(
      `${use} of type ${name} over several shards`,
      'Cast the argument to numeric, or add a condition that picks one shard.',
    );
  }

  private type(column: number): TypeCodec {
    const { codec, userTypes } = this.input;
    return codec.type(required(this.columns[column], `column ${column}`), userTypes);
  }
}

/** One string that is equal for two rows exactly when all of their keys are. */
export function identity(keys: readonly ReadKey[]): (row: Buffer) => string {
  return (row) => {
    const parts = keys.map((read) => {
      const key = read(row);
      return key === null ? '-' : `${key.length}:${key}`;
    });
    return parts.join('');
  };
}
