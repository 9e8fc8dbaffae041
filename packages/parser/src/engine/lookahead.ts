import {
  LLkLookaheadStrategy,
  type BaseParser,
  type ILookaheadStrategy,
  type IOrAlt,
} from 'chevrotain';

/** LL(1) that analyses a decision when it is first taken, so that the parser starts sooner. */
export class LazyLookahead extends LLkLookaheadStrategy {
  constructor() {
    super({ maxLookahead: 1 });
  }

  override buildLookaheadForOptional(
    decision: Parameters<ILookaheadStrategy['buildLookaheadForOptional']>[0],
  ): (this: BaseParser) => boolean {
    const build = (): (() => boolean) => super.buildLookaheadForOptional(decision);
    let decide: (() => boolean) | undefined;
    return function () {
      return (decide ??= build()).call(this);
    };
  }

  override buildLookaheadForAlternation(
    decision: Parameters<ILookaheadStrategy['buildLookaheadForAlternation']>[0],
  ): (this: BaseParser, alternatives?: IOrAlt<unknown>[]) => number | undefined {
    type Decide = ReturnType<ILookaheadStrategy['buildLookaheadForAlternation']>;
    const build = (): Decide => super.buildLookaheadForAlternation(decision);
    let decide: Decide | undefined;
    return function (alternatives) {
      return (decide ??= build()).call(this, alternatives);
    };
  }
}
