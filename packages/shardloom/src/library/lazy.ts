import { AsyncResource } from 'node:async_hooks';
import { isGeneratorObject } from 'node:util/types';

export type Started<Result> = Result extends PromiseLike<infer Value> ? Promise<Value> : Result;

/** An ORM's query or a generator does nothing until it is asked to, which would be outside its maker's hints. */
export function tiedToCaller<Result>(result: Result): Started<Result> {
  if (isGeneratorObject(result)) tieMethods(result, ['next', 'return', 'throw']);
  return (
    isLazy(result) ? new Promise((resolve, reject) => void result.then(resolve, reject)) : result
  ) as Started<Result>;
}

/** Makes them run under the present hints, whoever calls them. */
export function tieMethods(target: unknown, names: readonly string[]): void {
  const fields = Object(target) as Record<string, unknown>;
  for (const name of names) {
    const method = fields[name];
    if (typeof method === 'function') fields[name] = AsyncResource.bind(method as () => unknown);
  }
}

function isLazy(value: unknown): value is PromiseLike<unknown> {
  const fields = Object(value) as Record<string, unknown>;
  // A command of mysql2 has a `then` only to scold whoever awaits it.
  return (
    typeof fields.then === 'function' && fields.constructor !== Promise && !('onResult' in fields)
  );
}
