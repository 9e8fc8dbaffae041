import { backEnds, definePlugin, type Plugin } from '@shardloom/spi';
import { openDriver } from './driver.ts';

const pglite: Plugin = definePlugin({
  name: 'pglite',
  spi: 1,
  services: [backEnds.provide('pglite', { dialect: 'postgresql', open: openDriver })],
});

export default pglite;
