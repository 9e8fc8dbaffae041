import { definePlugin, registries, type Plugin } from '@shardloom/spi';
import { readOptions } from './options.ts';

const etcd: Plugin = definePlugin({
  name: 'etcd',
  spi: 1,
  services: [
    registries.provide('Etcd', async (props, context) => {
      const options = await readOptions(props, context);
      // gRPC takes half a second to load.
      const { EtcdRegistry } = await import('./registry.ts');
      return EtcdRegistry.open(options, context);
    }),
  ],
});

export default etcd;
