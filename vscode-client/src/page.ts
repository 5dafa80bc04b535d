// An explanation as an HTML page. It has no script, and every value from the server is escaped.
import type { Choice, Explanation } from "./protocol";

class Html {
  constructor(readonly source: string) {}
}
type Part = Html | string | number | false | Part[];

function render(part: Part): string {
  if (Array.isArray(part)) {
    return part.map(render).join("");
  }
  if (part instanceof Html) {
    return part.source;
  }
  return part === false
    ? ""
    : String(part).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function html(strings: TemplateStringsArray, ...parts: Part[]): Html {
  return new Html(String.raw({ raw: strings }, ...parts.map(render)));
}

function percent(probability: number): string {
  return `${Math.round(100 * probability)}%`;
}

/** Keeps a token's leading space outside its mark. */
function marked(text: string, tag: "del" | "ins" | false): Part {
  return tag ? html`${text.startsWith(" ") && " "}<${tag}>${text.trim()}</${tag}>` : text;
}

function sentences({ sentence, respelled, source, output }: Explanation): Html {
  const read = source.map((token) => marked(token.text, !token.kept && "del"));
  const written = output.map((token) => marked(token.text, token.blank && "ins"));
  return html`<dl>
    ${respelled !== sentence && html`<dt>You wrote</dt><dd>${sentence}</dd>`}
    <dt>${respelled === sentence ? "You wrote" : "Respelled"}</dt><dd>${read}</dd>
    <dt>The model writes</dt><dd>${written}</dd>
  </dl>`;
}

function findings({ findings, rulings, respelled, corrected }: Explanation): Html {
  if (!findings.length) {
    const why =
      !rulings?.length &&
      corrected !== respelled &&
      " The change above is too doubtful, or it is turned off.";
    return html`<p>Virgola reports nothing here.${why}</p>`;
  }
  const items = findings.map(
    (f) => html`<li>${f.message} <span class="note">${percent(f.confidence)} sure</span></li>`,
  );
  return html`<ul>${items}</ul>`;
}

function rulings({ rulings = [] }: Explanation): Part {
  const rows = rulings.map(
    ({ change, rule, verdict, reason }) => html`<tr class="${verdict === "dropped" && "note"}">
      <td>${change}</td><td>${rule}</td><td>${verdict}</td><td>${reason}</td>
    </tr>`,
  );
  const heads = ["Change", "Rule", "Verdict", "Reason"].map(
    (head) => html`<th scope="col">${head}</th>`,
  );
  return (
    rows.length > 0 &&
    html`<h2>What became of each proposal</h2>
      <table class="rulings"><tr>${heads}</tr>${rows}</table>`
  );
}

function offsets({ labels, source }: Explanation): Html {
  const rows = source.map((token) => {
    const best = Math.max(...token.offsets);
    const cells = token.offsets.map(
      (p) =>
        html`<td class="heat-${Math.round(p * 4)}${p === best && " best"}">${Math.round(100 * p) || ""}</td>`,
    );
    return html`<tr><th scope="row">${marked(token.text, !token.kept && "del")}</th>${cells}</tr>`;
  });
  return html`<h2>Where each token goes</h2>
    <p class="note">The chance, in %, that it moves by so many places, or has to go (<b>null</b>).</p>
    <table class="offsets">
      <tr><td></td>${labels.map((label) => html`<th scope="col">${label.replace("-", "−")}</th>`)}</tr>
      ${rows}
    </table>`;
}

function meter(value: number, mark: Part = false): Html {
  return html`<progress max="1" value="${value}"></progress><span class="note">${mark}${percent(value)}</span>`;
}

function copyRates({ output }: Explanation): Html {
  const tokens = output.map(
    (token) => html`<li class="${token.blank && "blank"}">
      <span>${token.text.trim()}</span>${meter(token.copy_rate, token.blank && "@ ")}
    </li>`,
  );
  return html`<h2>What is copied</h2>
    <p class="note">Each output token with its copy rate. <b>@</b> marks a blank position, which the model fills itself.</p>
    <ol class="tokens">${tokens}</ol>`;
}

function choices(title: string, options: Choice[]): Part {
  const items = options.map(
    (option) => html`<li><span>${option.token}</span>${meter(option.probability)}</li>`,
  );
  return options.length > 0 && html`<p class="note">${title}</p><ol class="tokens">${items}</ol>`;
}

function commas({ commas }: Explanation): Html[] {
  return commas.map(
    (comma) => html`<h2>The comma in “${comma.before}, ${comma.after}”</h2>
      ${choices("With the comma masked, BERT would write:", comma.candidates)}
      ${choices("Its repairs, given that the comma has to go:", comma.repairs)}`,
  );
}

export function page(explanation: Explanation, stylesheet: string, styleSource: string): string {
  const sections = [sentences, findings, rulings, copyRates, commas, offsets].map((section) =>
    section(explanation),
  );
  return html`<!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${styleSource}; base-uri 'none'; form-action 'none'" />
        <link rel="stylesheet" href="${stylesheet}" />
        <title>Virgola</title>
      </head>
      <body>${sections}</body>
    </html>`.source;
}
