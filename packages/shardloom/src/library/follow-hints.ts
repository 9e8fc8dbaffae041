import { AsyncResource } from 'node:async_hooks';
import type { HintScope } from './hints.ts';
import { tieMethods } from './lazy.ts';

type Method = (this: unknown, ...args: unknown[]) => unknown;
type Fields = Record<string, unknown>;

/**
 * Makes a pool or connection of `pg` or `mysql2` heed the hints of whoever calls it. The socket
 * cannot tell who that is: a statement that has queued is written when another caller finishes. So
 * hints go into the text at the call, and callbacks and listeners are tied to their caller.
 */
export function hintFollower(scope: HintScope): (target: object) => void {
  const followed = new WeakSet<object>();

  function follow(target: object): void {
    const fields = target as Fields;
    // mysql2's promises are a wrapper, and pg's clients have a `connection` that is none.
    const inner = [fields.pool, fields.connection].find((each) => has(each, 'promise'));
    if (inner) {
      follow(inner);
      return;
    }
    if (followed.has(target)) return;
    if (!has(target, 'query'))
      throw new TypeError('followHints takes a pool or a connection of pg or mysql2');
    followed.add(target);
    if (has(target, 'getConnection')) followPool(fields, 'getConnection');
    else if ('totalCount' in target) followPool(fields, 'connect');
    else followConnection(fields);
  }

  function followConnection(connection: Fields): void {
    for (const name of ['query', 'execute', 'prepare']) wrap(connection, name, hinted);
    // The way in for a prepared statement of mysql2.
    wrap(connection, 'addCommand', (command) => command);
  }

  function followPool(pool: Fields, lend: string): void {
    wrap(pool, lend, (argument) => argument);
    (pool.on as Method).call(pool, 'acquire', follow);
  }

  function hinted(statement: unknown): unknown {
    if (typeof statement === 'string') return scope.apply(statement);
    const fields = (statement ?? {}) as Fields;
    const holder = (fields.cursor ?? fields) as Fields;
    const key = 'text' in holder ? 'text' : 'sql';
    const text = holder[key];
    if (typeof text !== 'string') {
      if (!('name' in holder) || scope.apply('') === '') return statement;
      throw new TypeError(
        'hints are written into the text, so give a named statement its text too',
      );
    }
    const changed = scope.apply(text);
    if (changed === text) return statement;
    // pg ties a name to one text.
    const changes = { [key]: changed, ...('name' in holder && { name: undefined }) };
    // A caller may use its options again, but listens to the very command that it made.
    if (!has(statement, 'on'))
      return Object.assign(Object.create(fields) as Fields, fields, changes);
    Object.assign(holder, changes);
    return statement;
  }

  return follow;
}

function wrap(target: Fields, name: string, change: (first: unknown) => unknown): void {
  const method = target[name] as Method | undefined;
  if (!method) return;
  target[name] = function (this: unknown, ...args: unknown[]): unknown {
    const changed = args.map((argument, index) => {
      if (typeof argument === 'function') return AsyncResource.bind(argument as Method);
      return index === 0 ? change(argument) : argument;
    });
    const command = method.apply(this, changed);
    // It may have been made with its callback already in it, or be listened to instead.
    tieMethods(command, ['onResult', 'emit']);
    return command;
  };
}

function has(value: unknown, method: string): value is object {
  return typeof (value as Fields | undefined)?.[method] === 'function';
}
