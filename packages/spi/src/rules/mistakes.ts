import { SqlError } from '../errors.ts';

export function alreadyExists(what: string): SqlError {
  return new SqlError({ code: '42710', message: `${what} already exists` });
}

export function doesNotExist(what: string): SqlError {
  return new SqlError({ code: '42704', message: `${what} does not exist` });
}

export function unacceptable(message: string, hint?: string): SqlError {
  return new SqlError({ code: '22023', message, ...(hint === undefined ? {} : { hint }) });
}
