/** The parts of the server's replies that this client reads. docs/protocol.md has them in full. */
import type { Structure } from "../../../server/repomap/context/page/viewer/tree.js";

export interface Position {
  line: number;
  character: number;
}

export interface Location {
  uri: string;
  range: { start: Position; end: Position };
}

export interface Cited {
  path: string;
  startLine: number;
  endLine: number;
  location: Location;
}

export interface Hit extends Cited {
  symbol: string;
  kind: string;
  why: string;
}

export interface Answer {
  found: boolean;
  sure: boolean;
  deepFollows: boolean;
  hits: Hit[];
  state: Status["state"];
  notice: string;
  hints: string[];
}

export interface Explanation extends Answer {
  answer: string;
  citations: Cited[];
  reason: string;
}

export interface Status {
  state: "indexing" | "embedding" | "ready" | "degraded" | "failed";
  message: string;
  done?: number;
  total?: number;
  notices: string[];
  folders: FolderStatus[];
}

export interface FolderStatus {
  state: Status["state"];
  message: string;
  root: string;
  version: string;
  cacheDir: string;
  cacheBytes: number;
  model: string;
  backend: string;
  files: number;
  filesByExtension: Record<string, number>;
  symbols: number;
  symbolsByKind: Record<string, number>;
  embedded: number;
  embeddable: number;
  skipped: Record<string, number>;
}

export interface Import {
  from: string;
  to: string;
  line: number;
  kind: string;
  location: Location;
}

export interface DiagramOptions {
  focus?: string;
  tests?: boolean;
  typeOnly?: boolean;
}

export type Confidence = "possible" | "likely" | "resolved" | "confirmed";

export interface ImpactRow {
  path: string;
  line: number;
  location: Location;
  text: string;
  symbol: string;
  distance: number;
  via: string;
  confidence: Confidence;
}

export interface Target {
  path: string;
  symbol: string;
  location: Location | null;
}

export interface Place {
  path: string;
  line: number;
  location: Location;
}

export interface CoChange {
  path: string;
  location: Location;
  commits: number;
  of: number;
}

export interface Impact {
  target: Target;
  changes: Target[];
  dependents: ImpactRow[];
  dependencies: ImpactRow[];
  tests: ImpactRow[];
  documents: ImpactRow[];
  changedWith: CoChange[];
  gaps: (Place & { message: string })[];
  commands: { command: string }[];
  script: string;
  untested: Target[];
  workflows: (Place & { name: string; reason: string })[];
  notice: string;
}

export interface Commit {
  id: string;
  date: string;
  author: string;
  subject: string;
  path: string;
  change: string;
}

export interface Entry extends Place {
  kind: string;
  name: string;
  handler: string;
  requestedBy: Place[];
  testedBy: Place[];
}

export interface Step extends Place {
  symbol: string;
  kind: string;
  route: string;
  parent: number;
  folded: number;
  confidence: Confidence;
  definition: Location;
}

export interface Trace {
  steps: Step[];
  notice: string;
}

/** A part of an explanation that is under way: first the hits, then each piece of text. */
export interface Explaining {
  token: string;
  answer?: Answer;
  text?: string;
}

type Document = { textDocument: { uri: string } };

/** Params and result, by method. */
export interface Requests {
  "repomap/where": [
    { query: string; deep: boolean; clientModel: boolean; limit: number; uri?: string; path?: string },
    Answer,
  ];
  "repomap/similar": [Document & { position: Position; limit: number }, Answer];
  "repomap/explain": [{ query: string; uri: string; clientModel: boolean; progressToken: string }, Explanation];
  "repomap/impact": [
    Document & { position?: Position; target?: string; diff?: string; depth?: number; tests?: boolean },
    Impact,
  ];
  "repomap/entries": [{ uri: string; query: string }, { entries: Entry[]; notice: string }];
  "repomap/trace": [Document & { position?: Position; from?: string; callers: boolean }, Trace];
  "repomap/history": [
    Document & { position?: Position; limit: number },
    { target: Target; commits: Commit[]; changedWith: CoChange[]; notice: string },
  ];
  "repomap/structure": [{ uri: string }, Structure];
  "repomap/graph": [{ uri: string }, { edges: Import[] }];
  "repomap/path": [
    { uri: string; from: string; to: string },
    { found: boolean; hops: (Import & { text: string })[]; notice: string },
  ];
  "repomap/map": [{ uri: string }, { markdown: string; path: string; uri: string; exists: boolean; current: boolean }];
  "repomap/context": [Document & { tier: "deep" }, { markdown: string; tokens: number }];
  "repomap/status": [Record<string, never>, Status];
  "repomap/reindex": [Record<string, never>, Status];
  "workspace/symbol": [{ query: string }, { name: string; kind: number; containerName: string; location: Location }[]];
  "workspace/executeCommand": [
    { command: "repomap.diagram"; arguments: [DiagramOptions & { uri: string }] },
    { mermaid: string },
  ];
}
