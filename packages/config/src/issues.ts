import type { ConfigPath, Validation } from '@shardloom/spi';

/** A Standard Schema issue, with the details that zod adds. */
export type Issue = NonNullable<Validation<never>['issues']>[number] & {
  readonly code?: string;
  readonly expected?: string;
  readonly keys?: readonly string[];
  readonly values?: readonly unknown[];
  /** For a union, the issues of each branch. */
  readonly errors?: readonly (readonly Issue[])[];
};

export type Finding = Omit<Issue, 'path'> & { readonly path: ConfigPath };

/** The issue to report. A misspelt key also leaves one missing, and the spelling is the cause. */
export function chiefFinding(issues: readonly Issue[]): Finding {
  const findings = flatten(issues, []);
  return findings.find(({ keys }) => keys) ?? findings[0] ?? { path: [], message: 'invalid' };
}

function flatten(issues: readonly Issue[], prefix: ConfigPath): Finding[] {
  return issues.flatMap((issue) => {
    const path = prefix.concat(
      (issue.path ?? [])
        .map((step) => (typeof step === 'object' ? step.key : step))
        .map((key) => (typeof key === 'number' ? key : String(key))),
    );
    // Of a union's branches, the one that was meant has the right type and the fewest faults.
    const [closest] = (issue.errors ?? [])
      .filter((branch) => !branch.some(isWrongType))
      .sort((a, b) => a.length - b.length);
    if (closest) return flatten(closest, path);
    const expected = issue.expected ?? issue.errors?.map((branch) => branch[0]?.expected).join('|');
    return [{ ...issue, path, expected }];
  });
}

function isWrongType({ code, path }: Issue): boolean {
  return code === 'invalid_type' && !path?.length;
}

const typeNames: Readonly<Record<string, string>> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  null: 'nothing',
  number: 'a number',
  object: 'a map of keys',
  record: 'a map of keys',
  string: 'text',
};

/** Puts zod's stock messages in YAML's terms, and leaves a schema's own as they are. */
export function wording({ message, expected }: Finding, absent: boolean): string {
  if (!message.startsWith('Invalid input')) return message.replace(/^Too /, 'too ');
  if (absent) return 'is required';
  if (!expected) return 'is not valid here';
  const names = expected.split('|').map((type) => typeNames[type] ?? type);
  return `expected ${[...new Set(names)].join(' or ')}`;
}
