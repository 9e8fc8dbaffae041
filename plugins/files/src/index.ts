import { definePlugin, sourceTypes, type Plugin } from '@shardloom/spi';
import { openFolder } from './folder.ts';

const files: Plugin = definePlugin({
  name: 'files',
  spi: 1,
  services: [sourceTypes.provide('file', openFolder)],
});

export default files;
