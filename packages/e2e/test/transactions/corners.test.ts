import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import mysql from 'mysql2/promise';
import pg from 'pg';
import copyStreams from 'pg-copy-streams';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bankKeys, bankSchema } from '../../src/bank/bank.ts';
import { preparedOn } from '../../src/bank/leftovers.ts';
import { deployOn } from '../../src/deployment.ts';
import { findEngines, queryOnce } from '../../src/engines.ts';
import { spreadRules } from '../../src/rules.ts';

// Account n is on `ds_${n % 3}`, and `ds_0` is home.
const write = (id) => `UPDATE account SET balance = balance + 1 WHERE id = ${id}`;

const loaders = {
  async postgresql(subject, lines) {
    const client = new pg.Client(subject);
    await client.connect();
    const copy = client.query(copyStreams.from('COPY account FROM STDIN'));
    await pipeline(Readable.from([lines]), copy).finally(() => client.end());
  },
  async mysql(subject, lines) {
    const client = await mysql.createConnection(subject);
    const sql = "LOAD DATA LOCAL INFILE 'accounts' INTO TABLE account";
    const infileStreamFactory = () => Readable.from([Buffer.from(lines)]);
    await client.query({ sql, infileStreamFactory }).finally(() => client.end());
  },
};

describe.concurrent.each(await findEngines())('$name', (engine) => {
  describe('unusual commits', { concurrent: false }, () => {
    const isPostgres = engine.protocol === 'postgresql';
    let server, deployment;
    const run = (...statements) => queryOnce(engine, deployment.subject, ...statements);

    beforeAll(async () => {
      server = await engine.start(isPostgres ? {} : { local_infile: 'ON' });
      const ordinary = "CREATE USER ordinary PASSWORD 'secret'";
      if (isPostgres) await queryOnce(engine, await server.createDatabase('first'), ordinary);
      deployment = await deployOn(engine.protocol, [server], {
        rules: spreadRules(bankKeys, 3),
        sources: 3,
        relayed: true,
        ...(isPostgres && {
          pool: { username: 'ordinary', password: 'secret' },
          async before(shards) {
            for (const shard of shards)
              await queryOnce(engine, shard, 'GRANT CREATE ON SCHEMA public TO ordinary');
          },
        }),
      });
      await run(...bankSchema([0, 1, 2]));
    });
    afterAll(async () => {
      await deployment.stop();
      await server.kill();
    });

    /** The statements that reach a source from now on. Only its context tells a test from another server's. */
    function overhear(source, { onTestFinished }) {
      const heard = [];
      onTestFinished(deployment.relays[source].watch(({ sql }) => void heard.push(sql)));
      return heard;
    }

    test.each([0, 1, 2])('a bulk load that ds_%i refuses leaves nothing', async (source) => {
      // MySQL's LOCAL skips a row that breaks a constraint, but not one that a trigger refuses.
      const refusal = isPostgres
        ? `ALTER TABLE account_${source} ADD CHECK (balance <> ${source + 70})`
        : `CREATE TRIGGER refuses BEFORE INSERT ON account_${source} FOR EACH ROW
           IF NEW.balance = ${source + 70} THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'check'; END IF`;
      await queryOnce(engine, deployment.shards[source], refusal);
      const good = Array.from({ length: 3000 }, (_, n) => `${n + 6}\t0\n`).join('');
      const lines = `${good}${source + 3}\t${source + 70}\n`;
      await expect(loaders[engine.protocol](deployment.subject, lines)).rejects.toThrow(/check/);
      expect(await run('SELECT id FROM account ORDER BY id')).toEqual([[0], [1], [2]]);
    });

    test.skipIf(isPostgres)(
      'writes are prepared though the deciding session is read-only',
      async (context) => {
        const heard = overhear(2, context);
        await run(
          'UPDATE account SET balance = 0 WHERE id = 1',
          'CREATE TEMPORARY TABLE scratch (id int)',
          'SET SESSION TRANSACTION READ ONLY',
          'SELECT * FROM scratch',
          'START TRANSACTION READ WRITE',
          write(1),
          write(2),
          'COMMIT',
        );
        expect(heard).toContainEqual(expect.stringContaining('XA PREPARE'));
        expect(await run('SELECT balance FROM account ORDER BY id')).toEqual([[0], [1], [1]]);
      },
    );

    test.runIf(isPostgres)("recovery goes on past another user's branch", async (context) => {
      const heard = overhear(1, context);
      await run('BEGIN', write(0), write(1), 'COMMIT');
      const [real] = /shardloom1_[\w.]+/.exec(heard.find((sql) => /COMMIT PREPARED/.test(sql)));
      const [foreign, own] = ['a', 'b'].map((it) => real.replace(/[0-9a-f]{24}/, it.repeat(24)));
      const shard = deployment.shards[1];
      await queryOnce(
        engine,
        shard,
        ...['BEGIN', `PREPARE TRANSACTION '${foreign}'`, 'SET ROLE ordinary'],
        ...['BEGIN', `PREPARE TRANSACTION '${own}'`],
      );
      await context.expect
        .poll(() => preparedOn(engine, [shard]), { timeout: 20_000 })
        .toEqual([foreign]);
      await deployment.proxy.waitFor(/permission denied.*recovery has to wait/);
    });
  });
});
