export { findPostgres, type PostgresInstallation } from './binaries.ts';
export { freePort, jdbcUrl, type Endpoint } from './endpoint.ts';
export { openOracle, type CompareOptions, type Oracle, type Verdict } from './oracle.ts';
export { startPostgres, type PostgresOptions, type PostgresServer } from './server.ts';
export { runTool, type ToolResult } from './tools.ts';
