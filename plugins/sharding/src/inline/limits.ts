/** An expression that is malformed, or that has no value for its inputs. */
export class InlineError extends Error {
  override readonly name: string = 'InlineError';
}

export const maxNames = 100_000;
export const maxNameLength = 1024;
const maxDepth = 100;

export function checkDepth(depth: number): void {
  if (depth > maxDepth) throw new InlineError(`it nests more than ${maxDepth} deep`);
}

export function checkCount(count: number): void {
  if (count > maxNames) throw new InlineError(`it gives more than ${maxNames} names`);
}

export function checkLength(length: number): void {
  if (length > maxNameLength) {
    throw new InlineError(`it gives a name of more than ${maxNameLength} characters`);
  }
}
