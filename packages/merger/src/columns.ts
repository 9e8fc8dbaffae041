import type {
  Decimal,
  MergeInput,
  MergeKey,
  ResultColumn,
  RowCodec,
  TypeCodec,
} from '@shardloom/spi';
import { Deferral, required } from '@shardloom/spi';

/** Null for NULL. */
export type KeyText = string | null;
export type ReadKey = (row: Buffer) => KeyText;
export type Exact = NonNullable<TypeCodec['exact']>;

const ordering = new Set(['ORDER BY', 'MIN', 'MAX']);

/** Gives access to the units' columns, and refuses whatever cannot be done with them exactly. */
export class Columns {
  readonly codec: RowCodec;

  constructor(
    private readonly columns: readonly ResultColumn[],
    private readonly input: MergeInput,
  ) {
    this.codec = input.codecOf(columns);
  }

  key(
    { column, collation, weights }: MergeKey,
    use: 'ORDER BY' | 'MIN' | 'MAX' | 'GROUP BY' | 'DISTINCT',
  ): ReadKey {
    const { name, key, collatable } = this.type(column);
    const construct = `${use} on type ${name} over several shards`;
    if (collatable && weights !== undefined) {
      const { codec } = this;
      if (collation.weighable)
        return this.reader(weights, (cell) =>
          required(codec.weightKey?.(cell), 'a key for weights'),
        );
      throw new Deferral(
        `${construct}, where the server's weights do not tell its order`,
        'Use the column by itself, or add a condition that picks one shard.',
      );
    }
    if (!key) {
      throw new Deferral(
        construct,
        'Cast it to a number or to text, or add a condition that picks one shard.',
      );
    }
    if (collatable && ordering.has(use) && !collation.binary) {
      throw new Deferral(
        `${construct}, under a collation that does not order by bytes`,
        'Add COLLATE "C" to it.',
      );
    }
    if (collatable && !ordering.has(use) && !collation.deterministic) {
      throw new Deferral(
        `${construct}, under a collation that may equate different bytes`,
        'Add COLLATE "C" to it.',
      );
    }
    return this.reader(column, key);
  }

  average(sum: Decimal, count: bigint, column: number): Decimal {
    return this.codec.average(sum, count, this.column(column));
  }

  exact(column: number, use: 'SUM' | 'AVG'): Exact {
    const { name, exact } = this.type(column);
    if (exact) return exact;
    throw new Deferral(
      `${use} of type ${name} over several shards`,
      'Cast the argument to decimal, or add a condition that picks one shard.',
    );
  }

  private type(column: number): TypeCodec {
    return this.codec.type(this.column(column), this.input.userTypes);
  }

  private column(index: number): ResultColumn {
    return required(this.columns[index], `column ${index}`);
  }

  private reader(column: number, key: (cell: Buffer) => string): ReadKey {
    return (row) => {
      const cell = this.codec.cell(row, column);
      return cell && key(cell);
    };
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
