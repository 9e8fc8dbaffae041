export { createKernel, type Kernel, type KernelOptions } from './kernel.ts';
