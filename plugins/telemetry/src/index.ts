import { definePlugin, observers, type Plugin } from '@shardloom/spi';
import { readSettings } from './settings.ts';

const telemetry: Plugin = definePlugin({
  name: 'telemetry',
  spi: 1,
  services: [
    observers.provide('telemetry', (config) => {
      const settings = readSettings(config);
      return async (host) => (await import('./observer.ts')).observe(settings, host);
    }),
  ],
});

export default telemetry;
