const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

// Each is made anew, since ORMs write ids into the objects that they are given.

export const countries = () => [
  { code: 'de', name: 'Germany' },
  { code: 'jp', name: 'Japan' },
];

export const firstUser = () => ({ name: "Zoë O'Neil", country_code: 'de' });

/** They follow the first, so their ids are 2 to 12. */
export const users = () =>
  times(11, (n) => ({ name: `user ${(n * 7) % 11}`, country_code: ['de', 'jp', null][n % 3] }));

export const orders = () =>
  times(30, (n) => ({
    user_id: 1 + ((n * 3) % 10),
    ref: `r${n}`,
    total: `${(n * 37) % 100}.50`,
    status: n % 3 ? 'new' : 'paid',
  }));

export const items = () => times(40, (n) => ({ order_id: 1 + ((n * 7) % 25), sku: `s${n % 6}` }));

/** The new one is first, since in MySQL the others would use up ids ahead of it (docs/keys.md). */
export const upserts = () => [
  { user_id: 11, ref: 'fresh', total: '3.25', status: 'new' },
  { user_id: 1, ref: 'r0', total: '1.25', status: 'paid' },
  { user_id: 4, ref: 'r1', total: '2.25', status: 'paid' },
];

export const duplicate = () => ({ user_id: 4, ref: 'r1', total: '0.00' });
