import { describe, test } from 'vitest';
import { flavours, useShop as useMysqlShop } from '../mysql/shop.ts';
import { postgres, useShop } from '../shop.ts';
import { everywhere, mysql, postgresql, prepared } from './queries.ts';

describe.runIf(postgres)('federated queries on postgresql', () => {
  const shop = useShop();
  test.each([...everywhere, ...postgresql])('%s', async (sql) => {
    await shop.same(sql);
    await shop.same(sql, [], { binary: true });
  });
  test.each(prepared)('%s', (sql, values) => shop.same(sql, values));
});

describe.each(flavours)('federated queries on %s', (flavour) => {
  const shop = useMysqlShop(flavour);
  test.each([...everywhere, ...mysql])('%s', async (sql) => {
    await shop.same(sql);
    await shop.same(sql, []);
  });
  test.each(prepared)('%s', (sql, values) => shop.same(sql.replace(/\$\d/g, '?'), values));
});
