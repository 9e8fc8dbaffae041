import type { LagGauge } from '@shardloom/spi';

const replayed = `SELECT pg_catalog.pg_is_in_recovery(), pg_catalog.pg_last_wal_replay_lsn() - '0/0'`;
const flushed = `SELECT pg_catalog.pg_current_wal_flush_lsn() - '0/0'`;
/** An hour's worth. Without the later ones a standby only seems further behind than it is. */
const mostMarks = 3600;

/**
 * A standby's own figures cannot tell an idle primary from a broken link. So the primary's position
 * is noted at each reading, and the lag is the age of the oldest one that has not been replayed.
 */
export function lagGauge(): LagGauge {
  let marks: { readonly position: bigint; readonly time: number }[] = [];
  let known = false;
  return async (replica, primary) => {
    const [written] = (await (await primary())?.query(flushed).catch(() => undefined)) ?? [];
    const time = performance.now();
    const [[standby, position] = []] = await replica.query(replayed);
    if (standby !== 't') return 0;
    const reached = BigInt(position ?? 0);
    if (written?.[0]) marks.splice(mostMarks, 1, { position: BigInt(written[0]), time });
    const taken = marks.length;
    marks = marks.filter((mark) => mark.position > reached);
    // Until it has passed one mark, there is no telling how far behind it was to begin with.
    known ||= marks.length < taken;
    if (!known) return Infinity;
    return marks[0] ? time - marks[0].time : 0;
  };
}
