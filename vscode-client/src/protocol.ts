// What the server sends besides standard LSP. docs/editors.md describes both messages.

export const STATUS = "virgola/status";
export const EXPLAIN = "virgola/explain";
export const FIX_ALL = "source.fixAll.virgola";

export interface ServerStatus {
  busy: boolean;
  language: string | null;
  device: string | null;
  error: string | null;
}

export interface Choice {
  token: string;
  probability: number;
}

export interface Ruling {
  change: string;
  rule: string;
  verdict: "sure" | "likely" | "hint" | "dropped";
  reason: string;
}

export interface Explanation {
  sentence: string;
  respelled: string;
  corrected: string;
  labels: string[];
  source: { text: string; offsets: number[]; kept: boolean }[];
  output: { text: string; copy_rate: number; blank: boolean }[];
  commas: { before: string; after: string; candidates: Choice[]; repairs: Choice[] }[];
  findings: { rule: string; message: string; confidence: number }[];
  /** An older server sends none. */
  rulings?: Ruling[];
}
