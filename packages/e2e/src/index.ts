export { deploy, deployOn } from './deployment.ts';
export type { Deployment } from './deployment.ts';
export { chooseEngines, queryOnce, type Client, type Engine } from './engines.ts';
export { fourShards, pgbenchRules } from './rules.ts';
export { tpchDeployments, tpchLayouts, tpchQueries } from './tpch.ts';
export { rowsMoved } from './traffic.ts';
export { serveSources } from './sources.ts';
