import type { OpeningStep } from '@shardloom/spi';
import type { SettingsState } from './settings.ts';

/** A statement that a source must run if it joins the transaction later. */
export type Step =
  Mode | Savepoint | (OpeningStep & { readonly kind: 'constraints' | 'statement' });

export interface Mode extends OpeningStep {
  readonly kind: 'mode';
  /** It came with AND CHAIN, so the transaction has not set it, and a failure does not undo it. */
  readonly inherited?: boolean;
}

export interface Savepoint extends OpeningStep {
  readonly kind: 'savepoint';
  readonly name: string;
  readonly settings: SettingsState;
  readonly cursors: number;
}

export const plainBegin: Mode = { kind: 'mode', sql: 'BEGIN', begins: {} };

/** One transaction's steps. Work on recent ones does not depend on how many came before. */
export class Steps {
  /** The lease reads this very array, so it is changed in place. */
  private readonly steps: Step[] = [];
  /** The names that savepoints have had, which spares a new name the search. */
  private names: Set<string> | undefined;

  constructor(steps: readonly Step[] = []) {
    for (const step of steps) this.push(step);
  }

  get all(): readonly Step[] {
    return this.steps;
  }

  get modes(): Mode[] {
    return this.steps.filter((step) => step.kind === 'mode');
  }

  get last(): Step | undefined {
    return this.steps.at(-1);
  }

  get lastSavepoint(): Savepoint | undefined {
    return this.steps.findLast((step) => step.kind === 'savepoint');
  }

  savepoint(name: string): Savepoint | undefined {
    if (!this.names?.has(name)) return undefined;
    return this.steps.findLast(
      (step): step is Savepoint => step.kind === 'savepoint' && step.name === name,
    );
  }

  push(step: Step): void {
    if (step.kind === 'savepoint') (this.names ??= new Set()).add(step.name);
    this.steps.push(step);
  }

  insert(at: number, mode: Mode): void {
    this.steps.splice(at, 0, mode);
  }

  remove(step: Step): void {
    this.steps.splice(this.steps.lastIndexOf(step), 1);
  }

  /** Modes end with the savepoint under which they were set, but deferred constraints do not. */
  release(savepoint: Savepoint): void {
    const ended = this.steps.splice(this.steps.lastIndexOf(savepoint));
    this.steps.push(...ended.filter(({ kind }) => kind === 'constraints'));
  }

  rollBackTo(savepoint: Savepoint): void {
    this.steps.length = this.steps.lastIndexOf(savepoint) + 1;
  }
}
