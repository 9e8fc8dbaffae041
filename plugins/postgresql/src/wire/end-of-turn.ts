let due: (() => void)[] = [];

/**
 * Puts off a socket write until every socket that is ready has been read. A write wakes another
 * process, which may take this core and its caches, so under load it pays to do the thinking for
 * all clients first and the writing afterwards. With one client it costs no extra wait.
 */
export function atEndOfTurn(write: () => void): void {
  if (due.push(write) === 1) setImmediate(writeAll);
}

function writeAll(): void {
  const writes = due;
  due = [];
  for (const write of writes) write();
}
