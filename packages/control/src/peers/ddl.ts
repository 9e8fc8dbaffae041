import { randomUUID } from 'node:crypto';
import { messageOf, SqlError, type LiveKernel } from '@shardloom/spi';
import type { Link } from '../link.ts';
import type { Member, View } from '../registry/view.ts';
import { requireAlive } from './calls.ts';

/** As `Peers.beforeDdl`. `catchUp` makes this process follow the rules as they are. */
export async function beforeDdl(
  { mirror, turns, calls, membership }: Link,
  database: string,
  isCancelled: () => boolean,
  catchUp: () => Promise<void>,
): Promise<() => Promise<void>> {
  const others = ({ members }: View): Member[] => members.filter(({ id }) => id !== membership.id);
  const ddl = randomUUID();
  const turn = await turns.take('ddl', isCancelled);
  try {
    await catchUp();
    await calls.confirm(others(await requireAlive(mirror)), { kind: 'ddl', turn: turn.id, ddl });
  } catch (error) {
    turns.release(turn);
    throw error;
  }
  return async () => {
    try {
      // One that has joined meanwhile may have read the tables too early.
      await calls.confirm(others(await mirror.sync()), { kind: 'refresh', database, ddl });
    } catch (error) {
      const message = `the DDL has been carried out, but not every proxy has confirmed it: ${messageOf(error)}`;
      throw new SqlError({ code: '55000', message });
    } finally {
      turns.release(turn);
    }
  };
}

/** Others' DDL that has begun. Unless its end is announced, nothing that is known of the tables is trusted. */
export class ForeignDdl {
  /** The turn of each. */
  private readonly begun = new Map<string, string>();

  constructor(
    private readonly kernel: LiveKernel,
    { turn }: View,
  ) {
    if (turn?.purpose === 'ddl') this.begin('before this process joined', turn.id);
  }

  begin(ddl: string, turn: string): void {
    this.begun.set(ddl, turn);
  }

  end(ddl: string | undefined, database: string): void {
    this.begun.delete(ddl ?? '');
    this.kernel.distrust(database);
  }

  /** There is no view while the registry is away, when the DDL may end at any time. */
  watch(view: View | undefined): void {
    const unannounced = [...this.begun].filter(([, turn]) => turn !== view?.turn?.id);
    if (unannounced.length > 0) this.kernel.distrust();
    if (view) for (const [ddl] of unannounced) this.begun.delete(ddl);
  }
}
