import { SqlError, unacceptable, usableName, type Words } from '@shardloom/spi';
import type { Token } from './tokens.ts';

/** Its errors say what was expected and where, and never what was found, which may be a password. */
export class TokenWords implements Words {
  private at = 0;
  /** The last keywords that were taken. */
  private after: string;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly keywords: string,
    private readonly length: number,
  ) {
    this.after = keywords;
  }

  get atEnd(): boolean {
    return this.at === this.tokens.length;
  }

  sees(keywords: string): boolean {
    return keywords
      .split(' ')
      .every((keyword, index) => isKeyword(this.tokens[this.at + index], keyword));
  }

  accept(keywords: string): boolean {
    if (!this.sees(keywords)) return false;
    this.at += keywords.split(' ').length;
    if (/^\w/.test(keywords)) this.after = keywords;
    return true;
  }

  expect(keywords: string): void {
    if (!this.accept(keywords)) throw this.expected(`"${keywords}"`);
  }

  text(): string {
    const token = this.tokens[this.at];
    if (token?.kind !== 'word' && token?.kind !== 'quoted')
      throw this.expected('a name or a value');
    this.at++;
    // A dot is a sign of its own, but not in a number or an address.
    const [dot, next] = this.tokens.slice(this.at, this.at + 2);
    const goesOn = token.kind === 'word' && /^-?\d+$/.test(token.text) && next?.kind === 'word';
    return goesOn && isKeyword(dot, '.') && this.accept('.')
      ? `${token.text}.${this.text()}`
      : token.text;
  }

  value(): string {
    this.expect('=');
    return this.text();
  }

  list<Item>(item: () => Item): Item[] {
    const items = [item()];
    while (this.accept(',')) items.push(item());
    return items;
  }

  inParentheses<Item>(item: () => Item): Item {
    this.expect('(');
    const read = item();
    this.expect(')');
    return read;
  }

  options<Read extends object, Key extends keyof Read = never>(
    readers: { readonly [Keyword in keyof Read]: () => Read[Keyword] },
    required: readonly Key[] = [],
  ): Partial<Read> & Pick<Read, Key> {
    const keywords = Object.keys(readers) as (keyof Read & string)[];
    const read: Partial<Read> = {};
    this.inParentheses(() => {
      this.list(() => {
        const keyword = keywords.find((each) => this.accept(each));
        if (keyword === undefined) throw this.expected(`one of ${keywords.join(', ')}`);
        if (keyword in read) throw this.error(`${keyword} is given twice`);
        read[keyword] = readers[keyword]();
      });
      const missing = required.find((keyword) => !(keyword in read));
      if (missing !== undefined && this.sees(')'))
        throw this.error(`${String(missing)} is required`);
    });
    return read as Partial<Read> & Pick<Read, Key>;
  }

  properties(): Record<string, string> {
    const pairs = this.inParentheses(() =>
      this.sees(')') ? [] : this.list(() => [usableName(this.text()), this.value()] as const),
    );
    const properties = Object.fromEntries(pairs);
    if (Object.keys(properties).length < pairs.length)
      throw unacceptable('a property is given twice');
    return properties;
  }

  algorithm(): ReturnType<Words['algorithm']> {
    const { NAME: type, PROPERTIES: props = {} } = this.options(
      { NAME: () => this.value(), PROPERTIES: () => this.properties() },
      ['NAME'],
    );
    return Object.keys(props).length > 0 ? { type, props } : { type };
  }

  expectEnd(): void {
    if (!this.atEnd) throw this.expected('the end of the statement');
  }

  private expected(what: string): SqlError {
    if (this.tokens[this.at]?.kind === 'broken') return this.error('a quote is not closed');
    return this.error(
      `expected ${what}${this.after === this.keywords ? '' : ` after ${this.after}`}`,
    );
  }

  private error(problem: string): SqlError {
    const offset = this.tokens[this.at]?.start ?? this.length;
    const message = `syntax error in ${this.keywords} at character ${offset + 1}: ${problem}`;
    return new SqlError({ code: '42601', message, offset });
  }
}

export function isKeyword(token: Token | undefined, keyword: string): boolean {
  const isBare = token?.kind === 'word' || token?.kind === 'sign';
  return isBare && token.text.toUpperCase() === keyword;
}
