import type { KernelProps, Services, TransactionManager } from '@shardloom/spi';
import { ConfigError, transactionManagers } from '@shardloom/spi';

export function chooseManager(
  services: Services,
  { transaction }: KernelProps,
): TransactionManager {
  const word = transaction?.type ?? 'XA';
  const manager = services.find(transactionManagers, word);
  if (manager) return manager;
  const known = services.types(transactionManagers);
  if (!transaction || known.length === 0)
    throw new ConfigError(`no plugin provides ${word} transactions; add @shardloom/transaction`);
  throw transaction.mistake([], `unknown transaction type; there are ${known.join(', ')}`, {
    word,
    known,
  });
}
