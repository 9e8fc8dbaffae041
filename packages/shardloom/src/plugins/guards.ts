import { ConfigError, messageOf, SqlError } from '@shardloom/spi';

/** Whose code it is, and the last property on the way to it. */
export interface Site {
  readonly plugin: string;
  readonly hook: string;
}

/** Gives a stand-in for a plugin's value, through which nothing but a proper error can escape. */
export type Guard = (value: unknown, site: Site) => unknown;

type Hook = (...operands: unknown[]) => unknown;

const unchanged: Guard = (value) => value;

/** Its stack and cause are logged, as those of any error that is no `SqlError`. */
function failure(thrown: unknown, { plugin, hook }: Site): Error {
  if (thrown instanceof ConfigError || isSound(thrown)) return thrown;
  const message = `plugin "${plugin}" failed in ${hook}: ${messageOf(thrown)}`;
  return new Error(message, thrown instanceof Error ? { cause: thrown } : {});
}

/** JavaScript lets an author write `new SqlError('no')`, which no front end could send. */
function isSound(thrown: unknown): thrown is SqlError {
  if (!(thrown instanceof SqlError)) return false;
  const { code, message } = Object(thrown.diagnostic) as Record<string, unknown>;
  return typeof message === 'string' && typeof code === 'string' && /^[0-9A-Z]{5}$/.test(code);
}

/** Left alone, a promise would be taken for the answer, and its rejection would end the process. */
function settled(result: unknown): unknown {
  if (typeof (result as Partial<PromiseLike<unknown>> | null | undefined)?.then !== 'function')
    return result;
  Promise.resolve(result).catch(() => undefined);
  throw new Error('it returned a promise, but has to answer at once');
}

function hook(run: (call: () => unknown, site: Site) => unknown): Guard {
  return (value, site) =>
    value === undefined
      ? undefined
      : (...operands: unknown[]) => run(() => (value as Hook)(...operands), site);
}

/** A function that answers at once. */
export function sync(gives = unchanged): Guard {
  return hook((call, site) => {
    try {
      return gives(settled(call()), site);
    } catch (thrown) {
      throw failure(thrown, site);
    }
  });
}

/** The same for one that reads configuration, whose failure stops start-up. */
export function setUp(gives = unchanged): Guard {
  return hook((call, site) => {
    try {
      return gives(settled(call()), site);
    } catch (thrown) {
      if (thrown instanceof ConfigError) throw thrown;
      throw new ConfigError(`plugin "${site.plugin}" failed in ${site.hook}: ${messageOf(thrown)}`);
    }
  });
}

/** A function that is awaited. */
export function awaited(gives = unchanged): Guard {
  return hook(async (call, site) => {
    try {
      return gives(await call(), site);
    } catch (thrown) {
      throw failure(thrown, site);
    }
  });
}

/** A function that tidies up, and so has no statement to fail. */
export const quiet: Guard = hook((call, site) => {
  new Promise((resolve) => resolve(call())).catch((thrown: unknown) =>
    process.emitWarning(failure(thrown, site).message),
  );
});

export const iterated: Guard = async function* (iterable, site) {
  try {
    yield* iterable as AsyncIterable<unknown>;
  } catch (thrown) {
    throw failure(thrown, site);
  }
};

/** Anything else would be written into SQL or a row as whatever `String` makes of it. */
export const text: Guard = (value) => {
  if (typeof value === 'string') return value;
  throw new Error(`it gave ${value === null ? 'null' : typeof value} where text is needed`);
};

export function optional(guard: Guard): Guard {
  return (value, site) => (value === undefined ? undefined : guard(value, site));
}

/** Undoes `optional`. */
export function needed(guard: Guard): Guard {
  return (value, site) => guard(value ?? null, site);
}

export function each(guard: Guard): Guard {
  return optional((list, site) => {
    if (!Array.isArray(list)) throw new Error('it gave no array where one is needed');
    return list.map((item) => guard(item, site));
  });
}

export function mapped(guard: Guard): Guard {
  return optional(
    (map, site) =>
      new Map([...(map as Map<unknown, unknown>)].map(([key, item]) => [key, guard(item, site)])),
  );
}

/** A copy with some members guarded. The original may be frozen, or an instance of a class. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it checks the names of the hooks
export function members<Shape>(guards: { readonly [Key in keyof Shape]?: Guard }): Guard {
  const byName = new Map(Object.entries(guards) as [string, Guard][]);
  return optional((owner, { plugin }) => {
    if (typeof owner !== 'object' || owner === null)
      throw new Error('it gave no object where one is needed');
    const copy: Record<string, unknown> = {};
    for (const name of namesIn(owner)) {
      const member: unknown = Reflect.get(owner, name);
      const bound: unknown = typeof member === 'function' ? member.bind(owner) : member;
      copy[name] = (byName.get(name) ?? unchanged)(bound, { plugin, hook: name });
    }
    return copy;
  });
}

function namesIn(owner: object | null): string[] {
  if (owner === null || owner === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(owner).filter((name) => name !== 'constructor');
  return [...own, ...namesIn(Reflect.getPrototypeOf(owner))];
}
