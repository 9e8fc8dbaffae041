import { SqlError, type FrontEndHost } from '@shardloom/spi';

type OpenSession = FrontEndHost['openSession'];

/**
 * The limit counts sessions rather than sockets. That way a client that is turned away is told why
 * in its own protocol, and a cancel request, which comes on a socket of its own, still gets in.
 */
export function limitSessions(openSession: OpenSession, limit: number): OpenSession {
  const places = new Set<symbol>();
  return async (options) => {
    if (places.size >= limit) {
      throw new SqlError({
        code: '53300',
        message: 'sorry, too many clients already',
        hint: `proxy-frontend-max-connections is ${limit}.`,
      });
    }
    const place = Symbol();
    places.add(place);
    try {
      const session = await openSession(options);
      const close = session.close.bind(session);
      session.close = () => {
        places.delete(place);
        return close();
      };
      return session;
    } catch (error) {
      places.delete(place);
      throw error;
    }
  };
}
