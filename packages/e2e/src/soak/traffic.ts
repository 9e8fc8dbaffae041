import { setTimeout as sleep } from 'node:timers/promises';
import type { Endpoint } from '@shardloom/testkit';
import { transferSql, type Attempt, type Leg, type Outcome } from '../bank/bank.ts';
import type { Client, Engine } from '../engines.ts';
import { seededDice, type Dice } from './dice.ts';

export interface TrafficOptions {
  readonly clients: number;
  readonly accounts: number;
  readonly seed: number;
  /** Where the proxy is now. */
  readonly subject: () => Endpoint;
}

export interface Traffic {
  /** By transfer number. One that has had no answer yet counts as lost. */
  readonly attempts: ReadonlyMap<number, Attempt>;
  readonly counts: Readonly<Record<Outcome, number>>;
  /** The latest error that a client was given. */
  lastError(): string;
  /** Begins no more transfers, and waits for those under way. */
  stop(): Promise<unknown>;
}

const retryMs = 50;

/** Clients that move money without a pause, and connect again whenever something fails. */
export function startTraffic(engine: Engine, options: TrafficOptions): Traffic {
  const attempts = new Map<number, Attempt>();
  const counts = { acknowledged: 0, refused: 0, unknown: 0, lost: 0 };
  let lastError = 'none';
  let stopped = false;

  async function transfer(client: Client, legs: readonly Leg[]): Promise<void> {
    const number = attempts.size;
    const attempt = { name: `transfer ${number}`, parts: legs.length };
    attempts.set(number, { ...attempt, outcome: 'lost' });
    // Until COMMIT is sent, any failure has to leave nothing behind.
    let outcome: Outcome = 'refused';
    try {
      for (const sql of transferSql(number, legs)) await client.query(sql);
      await client.query('COMMIT').catch((error: unknown) => {
        outcome = engine.failureOf(error);
        throw error;
      });
      outcome = 'acknowledged';
    } finally {
      attempts.set(number, { ...attempt, outcome });
      counts[outcome]++;
    }
  }

  async function work(dice: Dice): Promise<void> {
    let client: Client | undefined;
    while (!stopped) {
      try {
        client ??= await engine.connect(options.subject());
        await transfer(client, chooseLegs(dice, options.accounts));
      } catch (error) {
        lastError = String(error);
        client?.close();
        client = undefined;
        await sleep(retryMs);
      }
    }
    client?.close();
  }

  const workers = Array.from({ length: options.clients }, (_, index) =>
    work(seededDice(`${options.seed}/client ${index}`)),
  );
  return {
    attempts,
    counts,
    lastError: () => lastError,
    stop() {
      stopped = true;
      return Promise.all(workers);
    },
  };
}

/** Two to four accounts, in ascending order so that transfers wait for each other but never deadlock. */
function chooseLegs(dice: Dice, accounts: number): Leg[] {
  const wanted = 2 + dice(3);
  const chosen = new Set<number>();
  while (chosen.size < wanted) chosen.add(dice(accounts));
  const share = 1 + dice(100);
  return [...chosen]
    .map((account, index) => ({ account, amount: index === 0 ? share * (1 - wanted) : share }))
    .sort((a, b) => a.account - b.account);
}
