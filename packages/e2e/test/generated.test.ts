import { expect, test } from 'vitest';
import { findEngines } from '../src/engines.ts';
import { generatedLayouts } from '../src/generated/layouts.ts';
import { describeFinding, runGenerated } from '../src/generated/run.ts';
import { dealLayouts } from './layouts.ts';
import { serverOf } from './servers.ts';

const count = 25;
const names = Object.keys(generatedLayouts);
const runs = dealLayouts(await findEngines(), names).map(([engine, layout]) => ({
  engine,
  layout,
}));

test.each(runs)(
  'generated queries get the answers of one database on $engine.name: $layout',
  async ({ engine, layout }) => {
    let right = 0;
    const target = { engine, server: await serverOf(engine) };
    const run = { rules: generatedLayouts[layout], seed: names.indexOf(layout), count };
    for await (const finding of runGenerated(target, run)) {
      if (finding.kind === 'wrong') expect.fail(describeFinding(await finding.shrunk()));
      if (finding.kind === 'right') right++;
    }
    // Refusing everything would also never be wrong.
    expect(right / count).toBeGreaterThan(0.9);
  },
  120_000,
);
