import { SqlError } from '@shardloom/spi';

export function shutDown(): SqlError {
  return new SqlError({ code: '57P01', message: 'the session is closed' });
}

export function stateLost(): SqlError {
  const message = "the connection that held this session's temporary tables and locks was lost";
  return new SqlError({ code: '08006', message });
}

export function unreachable(dataSource: string, address: string, cause: string): SqlError {
  const message = `cannot reach data source "${dataSource}" at ${address}: ${cause}`;
  return new SqlError({ code: '08001', message });
}
