import { definePlugin, queryEngines, type Plugin } from '@shardloom/spi';
import { openEngine } from './engine.ts';

const duckdb: Plugin = definePlugin({
  name: 'duckdb',
  spi: 1,
  services: [queryEngines.provide('duckdb', openEngine)],
});

export default duckdb;
