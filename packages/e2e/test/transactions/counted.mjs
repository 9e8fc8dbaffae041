import { definePlugin, transactionManagers } from '../../../spi/dist/index.js';

/** A transaction manager that commits everywhere at once, and logs it. */
const counted = {
  open: async ({ logger }) => ({
    begin() {
      const branches = [];
      const tell = (sql) => Promise.all(branches.map(({ connection }) => connection.query(sql)));
      return {
        join(branch, steps) {
          branches.push(branch);
          return steps.map(({ sql }) => sql);
        },
        async commit() {
          await tell('COMMIT');
          logger.info({}, `committed on ${branches.length} sources`);
        },
        rollback: () => tell('ROLLBACK'),
        abandon() {},
      };
    },
    async close() {},
  }),
};

export default definePlugin({
  name: 'counted',
  spi: 1,
  services: [transactionManagers.provide('COUNTED', counted)],
});
