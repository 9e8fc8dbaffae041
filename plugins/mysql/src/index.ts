import { backEnds, definePlugin, dialects, frontEnds, type Plugin } from '@shardloom/spi';
import { backEnd } from './backend/index.ts';
import { dialect } from './dialect/index.ts';
import { frontEnd } from './frontend/index.ts';

export { dialect };

const mysql: Plugin = definePlugin({
  name: 'mysql',
  spi: 1,
  services: [
    dialects.provide('mysql', dialect),
    frontEnds.provide('mysql', frontEnd),
    backEnds.provide('mysql', backEnd),
    backEnds.provide('mariadb', backEnd),
  ],
});

export default mysql;
