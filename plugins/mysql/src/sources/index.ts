import type {
  ClientView,
  SourceColumn,
  SourceDialect,
  SourceRow,
  SourceType,
} from '@shardloom/spi';
import { quoteName, quoteText } from '../dialect/quoting.ts';
import { noLimit } from '../dialect/syntax.ts';
import { arrivesIntact } from '../schema/repertoire.ts';
import { modesOf } from '../settings/modes.ts';
import { fieldType, unsignedType } from '../wire/codes.ts';
import { output, wireTypes } from './output.ts';
import { constantOf } from './parameters.ts';

/** A longer VARCHAR would get no index for a join. */
const longestKey = 250;

function typeName(type: SourceType): string {
  return type.name === 'decimal'
    ? `decimal(${type.precision},${type.scale})`
    : wireTypes[type.name].name;
}

/** LIMIT makes the server store the rows, and index what it joins on. Text compares by its bytes. */
function table(
  columns: readonly SourceColumn[],
  rows: readonly SourceRow[],
  mariadb: boolean,
): string {
  const exact = `CHARACTER SET utf8mb4 COLLATE utf8mb4_${mariadb ? 'nopad' : '0900'}_bin`;
  const declared = columns.map(({ name, type }, at) => {
    const longest = rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 1);
    const text = `${longest > longestKey ? 'longtext' : `varchar(${longest})`} ${exact}`;
    const whole = type.name === 'time' ? 'hh:mm:ss' : 'yyyy-mm-dd hh:mm:ss';
    const digits = /^time/.test(type.name) && longest > whole.length ? '(6)' : '';
    const own = type.name === 'text' || type.name === 'json' ? text : typeName(type) + digits;
    return `${quoteName(name)} ${own} PATH _utf8mb4'$[${at}]' ERROR ON ERROR`;
  });
  const flags = columns.map(({ type }) => type.name === 'boolean');
  const cells = rows.map((row) =>
    row.map((cell, at) => (flags[at] && cell !== null ? Number(cell === 'true') : cell)),
  );
  const document = `CONVERT(${quoteText(JSON.stringify(cells))} USING utf8mb4)`;
  return `(SELECT * FROM JSON_TABLE(${document}, _utf8mb4'$[*]' COLUMNS (${declared.join(', ')})) AS shardloom_rows ${noLimit})`;
}

function asTyped(text: string, { settings, serverSettings }: ClientView): string | undefined {
  if (!arrivesIntact({ kind: 'string', value: text }, 'binary', settings)) return undefined;
  const escapes = !modesOf(settings, serverSettings).includes('NO_BACKSLASH_ESCAPES');
  return `'${text.replace(escapes ? /['\\]/g : /'/g, '$&$&')}'`;
}

const { tiny, short, int24, float, oldDecimal } = fieldType;
const others = new Map<number, SourceType['name']>([
  [tiny, 'int'],
  [short, 'int'],
  [int24, 'int'],
  [float, 'double'],
  [oldDecimal, 'decimal'],
]);

export const sources: SourceDialect = {
  dividesIntegers: false,
  unlike:
    /^(length|concat|greatest|least|dayofweek|weekday|week|yearweek|log|format|datediff|date_add|stddev|variance|regexp\w*|json_\w+|->>?|\^|now|current_\w+|database|user)$/,
  announced: new Map([
    ['handshake_version', '8.4.0-Shardloom'],
    ['version', '8.4.0-Shardloom'],
    ['version_comment', 'Shardloom'],
    ['flavour', 'mysql'],
    ['autocommit', '1'],
    ['auto_increment_increment', '1'],
    ['character_set_server', 'utf8mb4'],
    ['collation_server', 'utf8mb4_general_ci'],
    ['lower_case_table_names', '2'],
    ['max_allowed_packet', '67108864'],
    ['sql_mode', ''],
    ['system_time_zone', 'UTC'],
    ['time_zone', '+00:00'],
    ['transaction_isolation', 'READ-COMMITTED'],
  ]),
  output,
  typeOf: ({ type }) =>
    others.get(type & ~unsignedType) ??
    (Object.keys(wireTypes) as SourceType['name'][]).find(
      (name) => wireTypes[name].id === (type & ~unsignedType),
    ) ??
    'text',
  parameterType: () => 0,
  parameter: constantOf,
  typeName,
  table: (columns, rows, { serverSettings }) =>
    table(columns, rows, serverSettings.get('flavour') === 'mariadb'),
  asTyped,
  reading: {
    prelude: ["SET time_zone = '+00:00'"],
    currentSchema: 'DATABASE()',
    select(column, dataType) {
      if (dataType === 'bit') return `CAST(${column} AS UNSIGNED)`;
      return /binary|blob|geom|point|line|polygon/.test(dataType) ? `HEX(${column})` : column;
    },
  },
};
