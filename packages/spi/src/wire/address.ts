/** What the URLs of all database servers have in common. */
export interface ServerAddress {
  /** As it is written, with the brackets of an IPv6 address. */
  readonly hostname: string;
  readonly host: string;
  readonly port: number;
  readonly database: string | undefined;
  /** These are decoded only if asked for, since the configuration may give its own. */
  login(part: 'username' | 'password'): string | undefined;
}

/** No mistake quotes the URL, which may hold a password. */
export function serverAddress(
  url: URL,
  usualPort: number,
  mistake: (problem: string) => Error,
): ServerAddress {
  const decode = (part: string): string | undefined => {
    try {
      return part === '' ? undefined : decodeURIComponent(part);
    } catch {
      throw mistake('the URL has a "%" that is not an escape; write it as %25');
    }
  };
  // An unescaped password ends the address early, and would then be shown as part of it.
  if (url.hash !== '' || /[@/]/.test(url.pathname.slice(1)))
    throw mistake('the URL has a stray "/", "@" or "#"; write them as %2F, %40 and %23');
  const hostname = url.hostname || 'localhost';
  return {
    hostname,
    host: hostname.replace(/^\[(.*)\]$/, '$1'),
    port: url.port === '' ? usualPort : Number(url.port),
    database: decode(url.pathname.slice(1)),
    login: (part) => decode(url[part]),
  };
}
