// Perfetto's own trace processor, in WebAssembly. It is built to run in a web worker, for which this stands in.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import protobuf from "protobufjs";

// As much of Perfetto's trace_processor.proto as loading and asking take.
const Stream = protobuf
  .parse(`syntax = "proto2";
    message Stream { repeated Rpc msg = 1; }
    message Rpc {
      optional int64 seq = 1; optional int32 request = 2; optional string fatal_error = 5;
      optional bytes append_trace_data = 101; optional QueryArgs query_args = 103;
      optional AppendResult append_result = 201; optional QueryResult query_result = 203;
    }
    message AppendResult { optional string error = 2; }
    message QueryArgs { optional string sql_query = 1; }
    message QueryResult { optional string error = 2; repeated Cells batch = 3; }
    message Cells { optional string string_cells = 5; }`)
  .root.lookupType("Stream");
const METHODS = { append: 1, finalize: 2, query: 3 };

// Gives a function that runs SQL on the trace, and gives rows of the named columns.
export async function loadTrace(folder, path) {
  class FileRequest {
    open(_, name) {
      this.response = readFileSync(join(folder, name));
    }
    send() {}
  }
  const self = { location: { href: "" } };
  const worker = { self, importScripts() {}, XMLHttpRequest: FileRequest, Uint8Array, console, performance, TextDecoder, setTimeout };
  runInNewContext(readFileSync(join(folder, "engine_bundle.js"), "utf8"), worker);
  await new Promise(setImmediate);

  let replies = [];
  const port = { postMessage: (bytes) => replies.push(bytes) };
  self.onmessage({ data: port });
  let seq = 0;
  const call = (request) => {
    replies = [];
    port.onmessage({ data: Stream.encode({ msg: [{ seq: seq++, ...request }] }).finish() });
    const answers = Stream.decode(Buffer.concat(replies)).msg;
    for (const { fatalError, appendResult, queryResult } of answers) {
      const error = fatalError || appendResult?.error || queryResult?.error;
      if (error) throw new Error(error);
    }
    return answers;
  };
  call({ request: METHODS.append, appendTraceData: readFileSync(path) });
  call({ request: METHODS.finalize });

  // Each row comes back as one string of JSON, so that there is only one kind of cell to read.
  return (columns, rest) => {
    const answers = call({ request: METHODS.query, queryArgs: { sqlQuery: `select json_array(${columns}) ${rest}` } });
    const cells = answers.flatMap(({ queryResult }) => queryResult.batch).flatMap(({ stringCells }) => stringCells.split("\0"));
    return cells.filter(Boolean).map((row) => JSON.parse(row));
  };
}
