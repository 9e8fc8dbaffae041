import { openJudge } from '../judge.ts';
import { tpchDeployments, tpchLayouts, tpchQueries } from '../tpch.ts';
import { compareGroup } from './groups.ts';
import type { Suite, Tally, Target } from './suite.ts';

export const tpch: Suite = {
  name: 'tpch',
  async *run(corpora, targets, extent) {
    const layouts = Object.keys(tpchLayouts).slice(0, extent === 'all' ? undefined : 1);
    yield* (await Promise.all(targets.map((target) => runOn(corpora, target, layouts)))).flat();
  },
};

async function runOn(
  corpora: string,
  target: Target,
  layouts: readonly string[],
): Promise<Tally[]> {
  const { engine } = target;
  const queries = await tpchQueries(corpora, engine);
  // At this scale no part has the brand and container that q17 asks for.
  const fruitful = (queries.get('q17') ?? '').replace(/p_container = '[^']*'/, 'p_size < 20');
  const statements = [...queries.values(), fruitful];
  const tallies: Tally[] = [];
  for await (const deployment of tpchDeployments(corpora, target, layouts)) {
    const judge = await openJudge(engine.protocol, deployment);
    const name = `${engine.name}: ${deployment.layout}`;
    tallies.push(await compareGroup(judge, { name, statements, anyPlan: true }));
    await judge.close();
  }
  return tallies;
}
