import type { ServerFault, Settings } from '@shardloom/spi';

const mariadbFaults: readonly ServerFault[] = [
  'confused equalities',
  'stale aggregates',
  'constant counts',
  'compared aggregates',
  'starred joins',
  'limited operands',
  'late having',
  'having with windows',
  'merged tables',
  'outer items in having',
];
const mysqlFaults: readonly ServerFault[] = [
  'scanned ranges',
  'equal bounds',
  'late having',
  'confused equalities',
  'false matches',
  'stale aggregates',
  'stale hash joins',
  'stale derived tables',
  'nulled constants',
  'early limits',
  'lost aliases',
  'repeated outer items',
  'lost totals',
  'mixed totals',
  'merged values',
  'lost nulls',
  'sorted operands',
  'distinct windows',
];

export function faults(server: Settings): readonly ServerFault[] {
  return server.get('flavour') === 'mariadb' ? mariadbFaults : mysqlFaults;
}
