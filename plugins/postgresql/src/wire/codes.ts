const byte = (letter: string): number => letter.charCodeAt(0);

/** The first byte of each message that a client sends. */
export const fromClient = {
  bind: byte('B'),
  close: byte('C'),
  copyData: byte('d'),
  copyDone: byte('c'),
  copyFail: byte('f'),
  describe: byte('D'),
  execute: byte('E'),
  flush: byte('H'),
  functionCall: byte('F'),
  parse: byte('P'),
  password: byte('p'),
  query: byte('Q'),
  sync: byte('S'),
  terminate: byte('X'),
} as const;

/** The first byte of each message that a server sends. */
export const fromServer = {
  authentication: byte('R'),
  backendKeyData: byte('K'),
  bindComplete: byte('2'),
  closeComplete: byte('3'),
  commandComplete: byte('C'),
  copyData: byte('d'),
  copyDone: byte('c'),
  copyInResponse: byte('G'),
  copyOutResponse: byte('H'),
  dataRow: byte('D'),
  emptyQueryResponse: byte('I'),
  errorResponse: byte('E'),
  negotiateProtocolVersion: byte('v'),
  noData: byte('n'),
  noticeResponse: byte('N'),
  parameterDescription: byte('t'),
  parameterStatus: byte('S'),
  parseComplete: byte('1'),
  portalSuspended: byte('s'),
  readyForQuery: byte('Z'),
  rowDescription: byte('T'),
} as const;

/** The type of the packets that open a connection, which have no first byte. */
export const untyped = -1;

/** The number that such a packet starts with. */
export const opening = {
  protocol3: 3 << 16,
  cancel: 80877102,
  tls: 80877103,
  gssEncryption: 80877104,
} as const;

/** The number that an Authentication message starts with. */
export const authentication = {
  ok: 0,
  cleartext: 3,
  md5: 5,
  sasl: 10,
  saslContinue: 11,
  saslFinal: 12,
} as const;

/** What Describe and Close apply to. */
export const target = { statement: byte('S'), portal: byte('P') } as const;

/** What ReadyForQuery says of the transaction. */
export const transactionStatus = { none: byte('I'), open: byte('T'), failed: byte('E') } as const;
