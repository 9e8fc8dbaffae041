export { startProxy, type Proxy, type ProxyOptions } from './proxy.ts';
export type { TlsOptions } from './tls.ts';
