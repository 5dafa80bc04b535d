import assert from "node:assert/strict";
import { test } from "node:test";

import { page } from "../src/page";
import type { Explanation, Ruling } from "../src/protocol";

function explanationOf(text: string): Explanation {
  const choices = [{ token: text, probability: 0.5 }];
  return {
    sentence: text,
    respelled: `${text}!`,
    corrected: text,
    labels: ["0", "null"],
    source: [{ text, offsets: [0.13, 0.87], kept: false }],
    output: [{ text, copy_rate: 0.04, blank: true }],
    commas: [{ before: text, after: text, candidates: choices, repairs: choices }],
    findings: [{ rule: "article", message: text, confidence: 0.9 }],
    rulings: [{ change: text, rule: text, verdict: "dropped", reason: text }],
  };
}

test("the writer's text adds no element and no attribute", () => {
  const tags = (text: string) => page(explanationOf(text), "a.css", "self").match(/<[^>]*>/g);
  assert.deepEqual(tags(`"><a href="command:x">y</a><img src=x onerror='z'>`), tags("word"));
});

test("the policy allows the stylesheet and nothing else", () => {
  const source = page(explanationOf("word"), "a.css", "https://host.example");
  assert.match(source, /default-src 'none'; style-src https:\/\/host.example; base-uri 'none'/);
  assert.doesNotMatch(source, /<script|style=/);
});

test("everything that colour shows is also in the text", () => {
  const source = page(explanationOf("word"), "a.css", "self");
  for (const expected of [
    'best">87<',
    ">13<",
    "<del>word</del>",
    "<ins>word</ins>",
    ">@ 4%<",
    ">50%<",
  ]) {
    assert.ok(source.includes(expected), expected);
  }
});

test("each proposal has its verdict and reason, and an older server's reply still shows", () => {
  const ruling = { change: "Add “a”", rule: "article", verdict: "dropped", reason: "a heading" } as const;
  const shown = (rulings?: Ruling[]) => page({ ...explanationOf("word"), rulings }, "a.css", "self");
  assert.match(shown([ruling]), /<td>Add “a”<\/td><td>article<\/td><td>dropped<\/td><td>a heading</);
  assert.doesNotMatch(shown(), /Verdict/);
});
