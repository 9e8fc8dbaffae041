import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { queryOnce } from '../../src/engines.ts';
import { encryptors, engines, useRig } from '../features/rig.ts';

const folder = await mkdtemp(join(tmpdir(), 'shardloom-ruled-'));
afterAll(() => rm(folder, { recursive: true }));
const names = ['José 😀', "O'Neil", 'a\\b', "\\'); --"];
await writeFile(
  join(folder, 'people.csv'),
  `id,name\n${names.map((name, id) => `${id},${name}`).join('\n')}\n`,
);

const rules = `
  - !ENCRYPT
    tables: { t_secret: { columns: { name: { cipher: { name: name_c, encryptorName: aes } } } } }
    ${encryptors}
  - !MASK
    tables: { t_masked: { columns: { name: { maskAlgorithm: hashed } } } }
    maskAlgorithms: { hashed: { type: MD5 } }
  - !SHADOW
    dataSources: { sh: { productionDataSourceName: ds_0, shadowDataSourceName: ds_1 } }
    tables: { t_watched: { dataSourceNames: [sh], shadowAlgorithmNames: [zero] } }
    defaultShadowAlgorithmName: hinted
    shadowAlgorithms:
      hinted: { type: SQL_HINT }
      zero: { type: VALUE_MATCH, props: { operation: select, column: id, value: 0 } }
`;
const hint = (pairs) => `/* SHARDINGSPHERE_HINT: ${pairs} */`;
const [shadow, inEngine] = [hint('SHADOW=true'), hint('ENGINE=duckdb')];
const tables = ['t_plain', 't_secret', 't_masked', 't_watched'];

describe.each(engines.slice(0, 2))('sources beside rules, on $name', (engine) => {
  const rig = useRig(engine, {
    rules,
    mounted: { csv: { url: `file:${folder}` } },
    fixture: tables.map((table) => `CREATE TABLE ${table} (id int, name varchar(20))`),
  });

  test('any text of a file can be encrypted', async () => {
    for (const mode of rig.isMysql ? ["'NO_BACKSLASH_ESCAPES'", 'DEFAULT'] : [undefined]) {
      if (mode) await rig.rows(`SET sql_mode = ${mode}`);
      await rig.rows('DELETE FROM t_secret');
      await rig.rows('INSERT INTO t_secret SELECT * FROM csv.people');
      expect((await rig.rows('SELECT name FROM t_secret ORDER BY id')).flat()).toEqual(names);
    }
  });

  test('a load and a query in the engine follow the shadow hint', async () => {
    await rig.rows(`${shadow} CREATE TABLE t_plain (id int, name varchar(20))`);
    await rig.refuses(
      `INSERT INTO t_plain SELECT * FROM csv.people ${shadow}`,
      /would change production/,
    );
    await rig.refuses(
      `INSERT INTO t_plain SELECT ${shadow} * FROM csv.people`,
      /would change production/,
    );
    await rig.rows(`${shadow} INSERT INTO t_plain SELECT * FROM csv.people`);
    expect(await queryOnce(engine, rig.shards[0], 'SELECT * FROM t_plain')).toEqual([]);
    expect(await rig.rows(`${inEngine} SELECT id FROM t_plain`)).toEqual([]);
    expect(await rig.rows(`${shadow} ${inEngine} SELECT id FROM t_plain`)).toHaveLength(4);
  });

  test('the engine is kept from what it would misread', async () => {
    await rig.refuses(`${inEngine} SELECT id FROM t_masked WHERE name = 'x'`, /in another engine/);
    await rig.refuses(
      `${inEngine} SELECT 1 FROM t_watched a, t_watched b WHERE a.id = 0`,
      /in another engine/,
    );
    expect(await rig.rows(`${inEngine} SELECT id FROM t_masked`)).toEqual([]);
  });
});
