import type { Mistake, Props } from '@shardloom/spi';
import { messageOf, propReader } from '@shardloom/spi';
import { existsSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { resolve } from 'node:path';

type Method = (...operands: unknown[]) => unknown;

/** A user's stand-in for a Java class. */
export interface AlgorithmModule {
  readonly name: string;
  readonly doSharding: Method;
  readonly doRangeSharding: Method | undefined;
}

const classProp = 'algorithmClassName';
const moduleProp = 'algorithm-module';

/** `example` is the `doSharding` to suggest when there is no module. */
export function loadModule(
  props: Props,
  mistake: Mistake,
  folder: string,
  example: string,
): AlgorithmModule {
  const prop = props[moduleProp] === undefined ? classProp : moduleProp;
  const name = propReader(props, mistake).text(prop);
  const require = createRequire(resolve(folder, 'global.yaml'));
  const isClass = prop === classProp && !/[/\\]|\.[cm]?js$/.test(name);
  const stem = resolve(folder, 'algorithms', name);
  const files = isClass
    ? ['js', 'mjs', 'cjs'].map((extension) => `${stem}.${extension}`)
    : [resolve(folder, name)];

  const file = files.find((each) => existsSync(each)) ?? resolved(require, name);
  if (file === undefined) {
    const [problem, wanted] = isClass
      ? [`Shardloom cannot run the Java class "${name}"`, `${stem}.mjs`]
      : [`there is no module "${name}"`, resolve(folder, name)];
    throw mistake([prop], `${problem}; write the file ${wanted}, with: export function ${example}`);
  }

  try {
    const instance = instanceOf(require(file));
    const doSharding = methodOf(instance, 'doSharding');
    if (!doSharding) throw new Error(`it does not export function ${example}`);
    methodOf(instance, 'init')?.(props);
    return { name, doSharding, doRangeSharding: methodOf(instance, 'doRangeSharding') };
  } catch (error) {
    throw mistake([prop], `cannot use ${file}: ${messageOf(error)}`);
  }
}

function resolved(require: NodeJS.Require, name: string): string | undefined {
  try {
    return isBuiltin(name) ? undefined : require.resolve(name);
  } catch {
    return undefined;
  }
}

/** The functions may be exported one by one, or as an object or a class. */
function instanceOf(exported: unknown): unknown {
  if (methodOf(exported, 'doSharding')) return exported;
  const main = memberOf(exported, 'default') ?? exported;
  return typeof main === 'function' ? Reflect.construct(main, []) : main;
}

function memberOf(owner: unknown, name: string): unknown {
  return Reflect.get(Object(owner) as object, name);
}

function methodOf(owner: unknown, name: string): Method | undefined {
  const member = memberOf(owner, name);
  return typeof member === 'function' ? (member as Method).bind(owner) : undefined;
}
