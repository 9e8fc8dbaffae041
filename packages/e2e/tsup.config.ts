import { defineConfig } from 'tsup';
import { base } from '../../tsup.config.ts';

export default defineConfig({
  ...base,
  entry: ['src/index.ts', 'src/clients.ts', 'src/conformance.ts', 'src/generate.ts', 'src/soak.ts'],
});
