import type { Stages } from '@shardloom/spi';
import { fillCounterUpdate } from './counter-update.ts';
import { fillInsert } from './insert.ts';
import { fillLastDrawn } from './last-drawn.ts';
import { fillLoad } from './load.ts';
import { expandViews } from './views.ts';

/** One kind at a time: the statement that it makes comes here again for the next. */
export const fill: Stages['fill'] = (statement, context) => {
  const planning = { ...context, statement };
  return (
    expandViews(planning) ??
    fillInsert(planning) ??
    fillLoad(planning) ??
    fillLastDrawn(planning) ??
    fillCounterUpdate(planning)
  );
};
