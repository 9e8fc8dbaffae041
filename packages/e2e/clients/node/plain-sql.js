import { failure, inTurn, isPostgres, pick, schema, step } from './harness.js';
import * as rows from './rows.js';

/**
 * The steps of a driver that takes SQL as it is. `run(sql, params)` works on one connection, with
 * `?` for a parameter, and gives rows, or MySQL's summary of a write.
 */
export async function plainSteps(run) {
  function insert(table, list, tail = isPostgres ? 'RETURNING *' : '') {
    const columns = Object.keys(list[0]);
    const tuples = list.map(() => `(${columns.map(() => '?')})`);
    const sql = `INSERT INTO ${table} (${columns}) VALUES ${tuples} ${tail}`;
    return run(sql, list.flatMap(Object.values));
  }
  const here = isPostgres ? 'current_schema()' : 'database()';
  const columns = () =>
    run(`SELECT table_name, column_name, data_type, is_nullable, column_default
      FROM information_schema.columns WHERE table_schema = ${here} ORDER BY 1, ordinal_position`);

  await step('migrate', () => inTurn(...schema.map((sql) => () => run(sql))));
  await step('introspect', columns);
  await step('insert', async () => {
    await insert('countries', rows.countries());
    const inserted = await insert('users', [rows.firstUser()]);
    return [inserted, await run(`SELECT ${isPostgres ? 'lastval()' : 'last_insert_id()'}`)];
  });
  await step('bulk insert', () =>
    inTurn(...['users', 'orders', 'items'].map((table) => () => insert(table, rows[table]()))),
  );
  await step('relations', () =>
    run(
      `SELECT u.name, c.name AS country, o.ref, i.sku FROM users u
       LEFT JOIN countries c ON c.code = u.country_code JOIN orders o ON o.user_id = u.id
       LEFT JOIN items i ON i.order_id = o.id WHERE o.status = ? ORDER BY o.id, i.id`,
      ['paid'],
    ),
  );
  await step('page', () =>
    run(
      `SELECT id, total, count(*) OVER () AS of_all FROM orders WHERE status = ?
       ORDER BY total DESC, id LIMIT ? OFFSET ?`,
      ['new', '5', '3'],
    ),
  );
  await step('savepoint', async () => {
    await run('BEGIN');
    await insert('users', [{ name: 'kept' }]);
    await run('SAVEPOINT s');
    await insert('users', [{ name: 'undone' }, { name: 'undone' }]);
    await run('ROLLBACK TO SAVEPOINT s');
    await run('COMMIT');
    return run('SELECT * FROM users WHERE id > ? ORDER BY id', [11]);
  });
  await step('upsert', () =>
    insert(
      'orders',
      rows.upserts(),
      isPostgres
        ? 'ON CONFLICT (user_id, ref) DO UPDATE SET total = excluded.total RETURNING *'
        : 'ON DUPLICATE KEY UPDATE total = VALUES(total)',
    ),
  );
  await step('errors', async () => {
    const error = await failure(insert('orders', [rows.duplicate()]));
    return pick(error, 'message', 'code', 'detail', 'table', 'constraint', 'constraint_name');
  });
  await step('update', () =>
    inTurn(
      () => run('UPDATE orders SET total = total + 1 WHERE id = ?', [7]),
      () => run('UPDATE orders SET user_id = ? WHERE id = ?', [12, 8]),
      () => run('DELETE FROM users WHERE name = ?', ['user 7']),
    ),
  );
  await step('alter', async () => {
    await run("ALTER TABLE orders ADD note varchar(20) DEFAULT 'none'");
    await run('CREATE INDEX orders_note ON orders (note)');
    return columns();
  });
}

export function numbered(sql) {
  let count = 0;
  return sql.replace(/\?/g, () => `$${++count}`);
}
