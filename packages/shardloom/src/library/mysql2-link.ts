import { once } from 'node:events';
import mysql from 'mysql2';
import type { Link, Row, Summary } from './driver.ts';
import type { DriverOptions } from './gateway.ts';

/** Well below the front end's limit for one connection. */
const maxPreparedStatements = 500;

export async function connect(options: DriverOptions): Promise<Link> {
  const connection = mysql.createConnection({
    ...options,
    supportBigNumbers: true,
    maxPreparedStatements,
  });
  let fail: (error: Error) => void = () => undefined;
  connection.on('error', (error: Error) => fail(error));
  await once(connection, 'connect');

  return {
    run: (sql, params, receiver) =>
      new Promise((resolve, reject) => {
        // The protocol does not say how many there are, so the others' types would be read as values.
        if (params && params.length >= sql.split('?').length)
          throw new TypeError(`the statement has fewer parameters than the ${params.length} given`);
        fail = reject;
        let columns: string[] = [];
        let rowCount = 0;
        let inRows = false;
        let changes: Partial<Summary> = {};
        // Parameters are bound: the driver's own quoting does not follow the SQL mode.
        const query = params?.length
          ? connection.execute(sql, params.map(bindable))
          : connection.query(sql);
        query.on('error', reject).on('end', () => resolve({ columns, rowCount, ...changes }));
        query.on('fields', (fields: unknown) => {
          inRows = Array.isArray(fields);
          if (!inRows) return;
          columns = (fields as mysql.FieldPacket[]).map(({ name }) => name);
          rowCount = 0;
          receiver.start();
        });
        query.on('result', (result: Row | mysql.ResultSetHeader) => {
          if (inRows) {
            rowCount++;
            receiver.row(result as Row);
          } else if (columns.length === 0) {
            const { affectedRows, insertId } = result as mysql.ResultSetHeader;
            changes = { rowCount: affectedRows, ...(insertId ? { insertId } : {}) };
          }
        });
      }),
  };
}

/** The driver would send a list as JSON, which `IN (?)` would compare without complaint. */
function bindable(value: unknown, index: number): mysql.ExecuteValues {
  if (!Array.isArray(value)) return (value ?? null) as mysql.ExecuteValues;
  throw new TypeError(
    `parameter ${index + 1} is an array; write a ? for each item, or pass JSON as a string`,
  );
}
