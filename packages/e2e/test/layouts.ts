const bound = ['t_user', 't_order', 't_item'];
const keys = {
  t_user: 'user_id',
  t_order: 'user_id',
  t_item: 'user_id',
  t_event: 'id',
  t_tag: 'tag',
  t_new: 'id',
  t_child: 'id',
};
const index = (table, count) =>
  `Math.abs(${keys[table]}${table === 't_tag' ? '.hashCode()' : ''} % ${count})`;
const standard = (table, level) =>
  `{ standard: { shardingColumn: ${keys[table]}, shardingAlgorithmName: ${table}_${level} } }`;
const inline = (table, level, expression) =>
  `${table}_${level}: { type: INLINE, props: { algorithm-expression: '${expression}' } }`;

function rules({ nodes, database, table }) {
  const names = Object.keys(keys);
  const entry = (name) =>
    `${name}: { actualDataNodes: '${nodes(name)}'` +
    (database ? `, databaseStrategy: ${standard(name, 'db')}` : '') +
    (table ? `, tableStrategy: ${standard(name, 'table')}` : '') +
    ' }';
  const algorithms = (name) => [
    ...(database ? [inline(name, 'db', `ds_\${${index(name, 2)}}`)] : []),
    ...(table ? [inline(name, 'table', `${name}_\${${index(name, 3)}}`)] : []),
  ];
  return `
  - !SHARDING
    tables: { ${names.map(entry).join(', ')} }
    bindingTables: ['${bound.join(',')}', 't_new,t_child']
    shardingAlgorithms: { ${names.flatMap(algorithms).join(', ')} }
  - !BROADCAST
    tables: [t_country, t_copy]
`;
}

/** Where only databases are sharded there is no separate shell, so it is a case of its own. */
export const layouts = {
  'databases and tables': rules({
    nodes: (t) => `ds_\${0..1}.${t}_\${0..2}`,
    database: true,
    table: true,
  }),
  'databases only': rules({ nodes: (t) => `ds_\${0..1}.${t}`, database: true }),
  'tables only': rules({ nodes: (t) => `ds_1.${t}_\${0..2}`, table: true }),
};

export const values = (count, row) =>
  Array.from({ length: count }, (_, i) => `(${row(i + 1).join(', ')})`).join(', ');
export const pick = (items, n) => items[n % items.length];

/** Pairs every server with the first layout, and lets the servers take turns with the others. */
export const dealLayouts = (servers, [first, ...others] = Object.keys(layouts)) =>
  servers.flatMap((server, turn) =>
    [first, ...others.filter((_, at) => at % servers.length === turn)].map((layout) => [
      server,
      layout,
    ]),
  );
