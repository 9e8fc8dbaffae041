import console from 'node:console';
import process from 'node:process';
import { embed, standardPlugins, standardStages } from 'shardloom';
import { narrowRouter } from './router.js';

const [config, ...statements] = process.argv.slice(2);
const db = await embed({
  config,
  plugins: standardPlugins,
  stages: { ...standardStages, route: narrowRouter(1) },
});

for (const sql of statements) {
  const outcome = await db.query(sql).then(
    ({ rows }) => JSON.stringify(rows),
    ({ message }) => message,
  );
  console.log(outcome);
}
await db.close();
