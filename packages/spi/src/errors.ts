/** What a database says in an error or a notice. */
export interface Diagnostic {
  /** The five-character SQLSTATE. */
  readonly code: string;
  readonly message: string;
  readonly severity?: string;
  readonly detail?: string;
  readonly hint?: string;
  /** Where in the statement's text, in UTF-16 units from zero. */
  readonly offset?: number;
  /** What was running: a routine's line, a line of a bulk load. */
  readonly context?: string;
  readonly schema?: string;
  readonly table?: string;
  readonly column?: string;
  readonly constraint?: string;
  /** Fields that only the protocol knows, such as MySQL's `errno`, relayed untouched. */
  readonly extra?: Readonly<Record<string, string>>;
}

/** An error that reaches the client as it is. */
export class SqlError extends Error {
  override readonly name: string = 'SqlError';

  constructor(readonly diagnostic: Diagnostic) {
    super(diagnostic.message);
  }
}

/** Shardloom declines a statement because it cannot give the answer of one database. */
export class Refusal extends SqlError {
  override readonly name: string = 'Refusal';

  constructor(
    readonly construct: string,
    readonly wayRound: string,
  ) {
    super({ code: '0A000', message: `Shardloom cannot run ${construct}`, hint: wayRound });
  }
}

/** One tier's refusal, which stands only if no later tier can run the statement. */
export class Deferral extends Refusal {
  static of({ construct, wayRound }: Refusal): Deferral {
    return new Deferral(construct, wayRound);
  }
}

export type ConfigPath = readonly (string | number)[];

/** A mistake in configuration, whose message already says where it is. */
export class ConfigError extends Error {
  override readonly name: string = 'ConfigError';
}

/** A plugin may have its own copy of this package, so `instanceof` goes by a mark that all share. */
for (const [name, type] of Object.entries({ SqlError, Refusal, Deferral, ConfigError })) {
  const mark = Symbol.for(`shardloom.${name}`);
  Object.defineProperty(type.prototype, mark, { value: true });
  Object.defineProperty(type, Symbol.hasInstance, {
    value(this: unknown, value: unknown): boolean {
      if (this !== type) return Function.prototype[Symbol.hasInstance].call(this, value);
      return typeof value === 'object' && value !== null && mark in value;
    },
  });
}

/** It never throws, whatever was thrown. */
export function messageOf(error: unknown): string {
  try {
    const said: unknown = (error as Partial<Error> | null | undefined)?.message ?? error;
    return String(said);
  } catch {
    return 'a value that has no text';
  }
}

/** For a lookup that an earlier step has made certain. A miss is a fault in Shardloom itself. */
export function required<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`internal error: ${what} is missing`);
  return value;
}

export function cancelled(): SqlError {
  return new SqlError({ code: '57014', message: 'canceling statement due to user request' });
}

/** A connection was lost while its server may have been committing. */
export function outcomeUnknown(dataSource: string, cause: unknown): SqlError {
  return new SqlError({
    code: '08007',
    message: `the outcome of the transaction is unknown: data source "${dataSource}" did not answer`,
    detail: `The cause: ${messageOf(cause)}`,
    hint: 'It may have been committed, so look before you repeat it.',
  });
}

/** A fault's fields for a log. Its message may quote a statement, so only the sender sees that. */
export function withoutMessage(error: unknown): { type: string; stack: string | undefined } {
  const { name, message, stack = '' } = error instanceof Error ? error : new Error();
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/^ +at .*/gm);
  return { type: name, stack: frames?.join('\n') };
}
