import { SqlError } from '@shardloom/spi';

export function shutDown(): SqlError {
  return new SqlError({ code: '57P01', message: 'the session is closed' });
}
