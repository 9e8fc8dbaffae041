import type { SetVariable, Statement } from '@shardloom/ast';
import { gated, rule, type Step } from '../../engine/rule.ts';
import { fold } from '../../engine/vocabulary.ts';
import { identifier, name, qualifiedName } from '../../grammar/names.ts';
import { signedNumber } from '../../grammar/options.ts';
import { stringValue } from '../../grammar/primaries.ts';
import { atStatementEnd } from '../../grammar/script.ts';
import { transactionModes } from '../../grammar/transactions.ts';
import { standardLiteral } from './types.ts';

/** A word, string or number, as settings and options take them. */
export const optionValue = rule(
  'optionValue',
  (p): string =>
    p.maybeOneOf('true', 'false', 'on') ??
    p.when(p.sees('<string>'), stringValue) ??
    p.when(p.sees('<unreserved>'), () => identifier(p, '<unreserved>').name) ??
    signedNumber(p),
);

const settingName: Step<string> = (p) => fold(p.list(() => name(p).name, '.').join('.'));

type Change = Pick<SetVariable, 'names' | 'reset'>;

/** A change of one setting to DEFAULT, or to what `value` reads. */
function change(setting: string, value: Step<unknown>): Step<Change> {
  return (p) => {
    const reset = p.accept('default');
    p.when(!reset, value);
    return { names: [setting], reset };
  };
}

const assignment: Step<Change> = (p) => {
  const setting = settingName(p);
  if (p.accept('from current')) return { names: [setting], reset: false };
  p.oneOf('to', '=');
  return change(setting, () => p.list(optionValue))(p);
};

const timeZone = change('timezone', (p) => p.maybe(standardLiteral) ?? optionValue(p));
const encoding = change('client_encoding', stringValue);

const specialForms: Readonly<Record<string, Step<Change>>> = {
  'time zone local': () => ({ names: ['timezone'], reset: true }),
  'time zone': timeZone,
  names: (p) => (atStatementEnd(p) ? { names: ['client_encoding'], reset: true } : encoding(p)),
  schema: change('search_path', stringValue),
  role: change('role', optionValue),
  'session authorization': change('session_authorization', optionValue),
  'xml option': change('xmloption', (p) => p.oneOf('document', 'content')),
  'session characteristics as transaction': (p) => {
    const modes = [...new Set(transactionModes(p))];
    return { names: modes.map((mode) => `default_transaction_${mode}`), reset: false };
  },
};

const afterSettingName = new Set(['to', '=', '.', 'from']);

/** Whether the next word is a setting's name, even if it is also a keyword of SET. */
const atSettingName: Step<boolean> = (p) => afterSettingName.has(p.peek(2).image);

export const set = gated(
  'set',
  (p) => !p.at('transaction snapshot', 2) && !p.at('transaction snapshot', 3),
  (p): Statement => {
    const start = p.take('set').startOffset;
    const scoped =
      !atSettingName(p) && !p.at('session authorization') && !p.at('session characteristics');
    const local = p.when(scoped, () => p.maybeOneOf('local', 'session')) === 'local';
    const action = p.when(!atSettingName(p), () => p.maybeOneOf('transaction', 'constraints'));
    p.when(action === 'transaction', transactionModes);
    const constraints = p.when(action === 'constraints', () => {
      const names = p.when(!p.accept('all'), () => p.list(qualifiedName));
      const deferred = p.oneOf('deferred', 'immediate') === 'deferred';
      return { action: 'setConstraints', names, deferred } as const;
    });
    if (action) {
      const what = constraints ?? ({ action: 'setTransaction' } as const);
      return { kind: 'transaction', ...what, start, stop: p.stop };
    }
    const { names, reset } =
      p.when(atSettingName(p), assignment) ?? p.cases(specialForms, assignment);
    return { kind: 'set', names, local, reset, start, stop: p.stop };
  },
);

export const reset = rule('reset', (p): SetVariable => {
  const start = p.take('reset').startOffset;
  const names = p.cases(
    {
      all: () => [],
      'time zone': () => ['timezone'],
      'transaction isolation level': () => ['transaction_isolation'],
      'session authorization': () => ['session_authorization'],
    },
    () => [settingName(p)],
  );
  return { kind: 'set', names, local: false, reset: true, start, stop: p.stop };
});
