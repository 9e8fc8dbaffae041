/** A misspelt `user` or `isolation` would otherwise give an admin's rights, or a weaker level. */
export function requireKnown(call: string, options: unknown, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null)
    throw new TypeError(`${call} takes its options as an object: { ${known.join(', ')} }`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new TypeError(`${call} has no option "${unknown}"; it takes ${known.join(', ')}`);
}
