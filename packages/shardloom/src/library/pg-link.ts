import pg from 'pg';
import type { Link, Row } from './driver.ts';
import type { DriverOptions } from './gateway.ts';

type Result = pg.QueryResult<Row>;

export async function connect(options: DriverOptions): Promise<Link> {
  // A statement that is under way gets the same error.
  const client = new pg.Client(options).on('error', () => undefined);
  await client.connect();
  return {
    run: (text, params, receiver) =>
      new Promise((resolve, reject) => {
        let current: unknown;
        // With a listener for rows and no callback, the driver keeps none of them.
        const query = new pg.Query<Row>({ text, values: params && [...params] });
        query.on('error', reject).on('row', (row, result) => {
          if (result !== current) receiver.start();
          current = result;
          receiver.row(row);
        });
        query.on('end', (results: Result | Result[]) => {
          const last = [results].flat().at(-1);
          if (last !== current) receiver.start();
          const columns = last?.fields.map(({ name }) => name) ?? [];
          resolve({ columns, rowCount: last?.rowCount ?? 0 });
        });
        client.query(query);
      }),
  };
}
