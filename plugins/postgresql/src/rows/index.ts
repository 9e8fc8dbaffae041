import type { RowCodec } from '@shardloom/spi';
import { average } from './average.ts';
import { batch, cell, cells, row, rows } from './data-row.ts';
import { typeCodec } from './types.ts';

export const rowCodec: RowCodec = { rows, cell, cells, row, batch, type: typeCodec, average };
