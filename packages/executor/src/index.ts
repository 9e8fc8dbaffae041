export { openExecutor } from './executor.ts';
