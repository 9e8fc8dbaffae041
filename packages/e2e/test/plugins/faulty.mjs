import { readFileSync } from 'node:fs';
import { SqlError } from '../../../spi/dist/index.js';

/** What a hook may do in place of its work. */
const faults = {
  error() {
    throw new TypeError('broken');
  },
  undefined() {
    throw undefined;
  },
  null() {
    throw null;
  },
  textless() {
    throw Object.create(null);
  },
  unsound() {
    throw new SqlError('broken');
  },
  nothing: () => undefined,
  hollow: () => ({}),
  rejection: () => Promise.reject(Symbol('broken')),
  // From another copy of the SPI than the proxy's.
  meant() {
    throw new SqlError({ code: '22023', message: 'not today' });
  },
};

let control;

/** Does `work`, unless the test's file names this hook and a fault. */
function hook(name, work) {
  return (...operands) => {
    const [wanted, fault] = readFileSync(control, 'utf8').split(' ');
    return wanted === name ? faults[fault]() : work(...operands);
  };
}

const provide = (kind, made) => ({ kind, type: 'FAULTY', service: { create: () => made } });
const nothing = () => undefined;
const same = (value) => value;

class Sharder {
  #names;
  constructor(names) {
    this.#names = names;
  }
  exact(key) {
    return hook('exact', () => this.#names[Number(key.value % 2n)])();
  }
}

let last = 1000n;
const rows = {
  columns: [{ name: 'n', type: { name: 'int' } }],
  async *scan() {
    yield [['1']];
    await hook('scan', nothing)();
  },
};

export default Object.freeze({
  name: 'faulty',
  spi: 1,
  feature: {
    tag: 'FAULTY',
    priority: 20,
    create(rule) {
      ({ control } = rule.read({ '~standard': { validate: (value) => ({ value }) } }));
      const step = hook('step', same);
      const render = hook('render', () => '');
      const wrap = hook('wrap', (merged) => ({
        async read() {
          const event = await merged.read();
          return hook(`read-${event.kind}`, same)(event);
        },
        close: () => merged.close(),
      }));
      return {
        translate: hook('translate', () => ({ prepare: hook('prepare', nothing) })),
        translateCommand: hook('translateCommand', nothing),
        route: hook('route', () => step),
        rewrite: hook('rewrite', ({ ast }) => [{ start: ast.stop, stop: ast.stop, render }]),
        result: hook('result', () => wrap),
      };
    },
  },
  services: [
    provide('sharding algorithm', { standard: (_, { names }) => new Sharder(names) }),
    provide('sharding auditor', hook('audit', nothing)),
    provide(
      'key generator',
      hook('generate', async (count) => Array.from({ length: count }, () => last++)),
    ),
    provide('encryptor', {
      identity: 'faulty',
      encrypt: hook('encrypt', same),
      decrypt: hook('decrypt', same),
    }),
    provide('mask algorithm', hook('mask', same)),
    {
      kind: 'source',
      type: 'faulty',
      service: () => ({
        tables: hook('tables', async () => ['numbers']),
        table: hook('table', async () => rows),
      }),
    },
  ],
});
