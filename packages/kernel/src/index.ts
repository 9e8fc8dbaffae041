export { createKernel, type DatabaseView, type Kernel, type KernelOptions } from './kernel.ts';
export { checkPlugins, servicesOf } from './registry.ts';
export { locator } from './change/locator.ts';
