import type { Plugin } from '@shardloom/spi';
import { definePlugin, transactionManagers } from '@shardloom/spi';
import { local, xa } from './managers.ts';

const transaction: Plugin = definePlugin({
  name: 'transaction',
  spi: 1,
  services: [transactionManagers.provide('XA', xa), transactionManagers.provide('LOCAL', local)],
});

export default transaction;
