import { required, type Mode } from '@shardloom/spi';
import { isSame, requireOrder, type Files } from '../change/reader.ts';
import type { Link } from '../link.ts';
import { stateOf, type Contents, type State } from './state.ts';
import { entry, keys } from './view.ts';

/**
 * The registry's state, or else that of the files. They also replace it with `overwrite`, if no other
 * proxy is running. `keep` is for when they have opened, so that a mistake in them is not stored.
 */
export function startingState(
  { mirror, membership }: Link,
  files: Files,
  mode: Mode,
): { readonly state: State; readonly keep: () => Promise<unknown> } {
  const { state, members, isAlive, revision } = mirror.view;
  const isAlone = members.every(({ id }) => id === membership.id || !isAlive(id));
  if (state && !(mode.type === 'Cluster' && mode.overwrite && isAlone))
    return { state, keep: () => Promise.resolve() };
  for (const [at, document] of files.documents.entries())
    requireOrder(required(files.databases[at], 'a database'), document);
  const own = stateOf({ databases: [...files.documents], variables: {} }, state?.changes ?? 0);
  // If another gets there first, this process follows it before it serves.
  const when = {
    [keys.state]: revision(keys.state),
    ...(state && { [keys.roster]: revision(keys.roster) }),
  };
  return { state: own, keep: () => mirror.write({ when, put: [entry(keys.state, own, false)] }) };
}

/** Whoever edits a file should hear that it has no effect. */
export function differences({ databases, variables }: Contents, { documents }: Files): string[] {
  const overridden = documents.filter((file) => !databases.some((each) => isSame(each, file)));
  const places = [
    ...overridden.map(({ name }) => `database "${name}"`),
    ...Object.keys(variables).map((name) => `the prop ${name}`),
  ];
  if (places.length === 0) return [];
  return [`the registry wins over the files for ${places.join(', ')}; see mode.overwrite`];
}
