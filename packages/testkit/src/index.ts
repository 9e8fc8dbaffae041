export { findPostgres, type PostgresInstallation } from './binaries.ts';
export { selfSignedCertificate } from './certificate.ts';
export { checkShardingAlgorithm, type AlgorithmContract } from './contracts/algorithm.ts';
export { checkEncryptor } from './contracts/encryptor.ts';
export { checkSource, type SourceContract } from './contracts/source.ts';
export type { Configured } from './contracts/subject.ts';
export { findEtcd, startEtcd, type EtcdServer } from './etcd-server.ts';
export { freePort, jdbcUrl, mysqlJdbcUrl, type Endpoint } from './endpoint.ts';
export {
  generatedFixture,
  generatedKeys,
  secretWords,
  wordedTables,
  type Flavour,
} from './generator/schema.ts';
export { searchQueries, type Compare, type Finding, type Search } from './generator/search.ts';
export { mysqlFlavours, type MysqlFlavour } from './mysql-binaries.ts';
export {
  findDumpPrograms,
  findJdbc,
  findMariadbClient,
  runMariadb,
  runMysqlProgram,
} from './mysql-clients.ts';
export { openMysqlOracle, type MysqlOracle } from './mysql-oracle.ts';
export { startMysql, type MysqlOptions, type MysqlServer } from './mysql-server.ts';
export { openOracle, type CompareOptions, type Oracle, type Verdict } from './oracle.ts';
export {
  startRelay,
  type Protocol,
  type Relay,
  type RelayFault,
  type RelayMessage,
  type RelayWatcher,
} from './relay/relay.ts';
export { startReplicated, type Replicated } from './replicated.ts';
export { startPostgres, type PostgresOptions, type PostgresServer } from './server.ts';
export { runTool, type ToolResult } from './tools.ts';
