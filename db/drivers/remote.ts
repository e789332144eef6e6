import { createClient, type InStatement, type ResultSet } from "@libsql/client/web";
import { messageOf, refusal } from "@/lib/core/errors";
import { codeOf, type Driver, fromColumn, type RawStatement, type Read, type SqlResult, toBound } from "./driver";

const ANSWER_WAIT_MS = 30_000;
/** The server understood the statement and refused it. Anything else means that storage is out of reach. */
const STATEMENT_FAULT = /^(SQLITE_(CONSTRAINT|ERROR|UNKNOWN|MISMATCH|RANGE|TOOBIG)|SQL_|ARGS_)/;

export function openRemoteDriver(url: string, authToken: string | undefined, readOnly: boolean): Driver {
  const client = createClient({ url, authToken });
  // The rest of the URL may hold a token.
  const server = new URL(url).host;

  async function answerTo<T>(request: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const silence = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer in ${ANSWER_WAIT_MS / 1000} s`)), ANSWER_WAIT_MS);
    });
    try {
      return await Promise.race([request, silence]);
    } catch (error) {
      if (STATEMENT_FAULT.test(codeOf(error))) throw error;
      throw refusal("storage_unavailable", `The database server ${server} cannot be used: ${messageOf(error)}.`, error);
    } finally {
      clearTimeout(timer);
    }
  }

  function readFrom(source: { execute(statement: InStatement): Promise<ResultSet> }): Read {
    return async (statement) => toResult(await answerTo(source.execute(toRequest(statement))));
  }

  return {
    read: readFrom(client),
    async write(statements): Promise<SqlResult[]> {
      if (readOnly) throw refusal("storage_unavailable", `The database on ${server} is open for reading only.`);
      return (await answerTo(client.batch(statements.map(toRequest), "write"))).map(toResult);
    },
    async readConsistently<T>(work: (read: Read) => Promise<T>): Promise<T> {
      const transaction = await answerTo(client.transaction("read"));
      try {
        return await work(readFrom(transaction));
      } finally {
        transaction.close();
      }
    },
    close: () => client.close(),
  };
}

function toRequest({ sql, args }: RawStatement): InStatement {
  return { sql, args: args.map(toBound) };
}

function toResult({ columns, rows, rowsAffected }: ResultSet): SqlResult {
  return { columns, rows: rows.map((row) => Array.from(row, fromColumn)), changes: rowsAffected };
}
