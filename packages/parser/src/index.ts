export { ParseError } from './errors.ts';
export {
  fingerprint,
  parse,
  readLiteral,
  sqlParser,
  type DialectName,
  type ParseOptions,
  type SqlParser,
} from './sql-parser.ts';
