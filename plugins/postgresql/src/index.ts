import { backEnds, definePlugin, dialects, frontEnds, type Plugin } from '@shardloom/spi';
import { backEnd } from './backend/index.ts';
import { dialect } from './dialect/index.ts';
import { frontEnd } from './frontend/index.ts';

export { connectOver, type Transport } from './backend/index.ts';

export { dialect };

const postgresql: Plugin = definePlugin({
  name: 'postgresql',
  spi: 1,
  services: [
    dialects.provide('postgresql', dialect),
    frontEnds.provide('postgresql', frontEnd),
    backEnds.provide('postgresql', backEnd),
    backEnds.provide('postgres', backEnd),
  ],
});

export default postgresql;
