import type { PGlite } from '@electric-sql/pglite';

/** The exports of PostgreSQL's WebAssembly module that PGlite's own interface does not offer. */
interface Internals {
  _PostgresMainLoopOnce: () => void;
  _SetConfigOption(name: number, value: number, context: number, source: number): void;
  stringToUTF8OnStack(text: string): number;
  stackSave(): number;
  stackRestore(pointer: number): void;
}

/** `PGC_SUSET` and `PGC_S_CLIENT` in PostgreSQL's guc.h. */
const superuserContext = 5;
const clientSource = 9;
/** The exit status by which PGlite unwinds from an ordinary SQL error. */
const sqlErrorStatus = 100;

function internalsOf(database: PGlite): Internals {
  return database.Module as unknown as Internals;
}

/** Sets the value that RESET returns to, which no SQL statement can. It must be a valid one. */
export async function setDefault(database: PGlite, name: string, value: string): Promise<void> {
  // Some settings are checked against the catalog, which takes a transaction.
  await database.exec('BEGIN');
  const module = internalsOf(database);
  const stack = module.stackSave();
  const [cName, cValue] = [module.stringToUTF8OnStack(name), module.stringToUTF8OnStack(value)];
  module._SetConfigOption(cName, cValue, superuserContext, clientSource);
  module.stackRestore(stack);
  await database.exec('COMMIT');
}

/** PGlite swallows a FATAL error or a trap, and then spins for ever or runs on in ruins. */
export function onCrash(database: PGlite, crashed: (error: unknown) => never): void {
  const module = internalsOf(database);
  const step = module._PostgresMainLoopOnce;
  module._PostgresMainLoopOnce = () => {
    try {
      step();
    } catch (error) {
      if ((error as { status?: unknown }).status !== sqlErrorStatus) crashed(error);
      throw error;
    }
  };
}
