// The item browser. Every text enters the page as a text node, never as markup.
const PAGE = 20;
const UNREADABLE = ["unparsed", "empty", "unfinished_thinking"];
const TESTS = {
  all: () => true,
  wrong: (answer) => answer.credit < 1,
  unparsed: (answer) => UNREADABLE.includes(answer.status),
  too_long: (answer) => answer.status === "too_long",
  truncated: (answer) => answer.truncated,
  disagree: (answer, item) => item.disagree,
};
const byId = (id) => document.getElementById(id);
const unpacked = new Map();
let task = null;
let matches = [];

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children.filter((child) => child != null));
  return node;
}

function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function mark(text, type, className) {
  const node = element("mark", className, text);
  node.dataset.type = type;
  return node;
}

// Marks spans of {type, name, start, end}. Those that overlap another or are not in the sentence follow it.
function sentence(tokens, spans) {
  const parts = [];
  const others = [];
  let position = 0;
  for (const span of [...spans].sort((a, b) => a.start - b.start)) {
    if (span.start < position) {
      others.push(" ", mark(span.name, span.type, span.className));
      continue;
    }
    parts.push(...tokens.slice(position, span.start).map((token) => token + " "));
    parts.push(mark(tokens.slice(span.start, span.end).join(" "), span.type, span.className), " ");
    position = span.end;
  }
  const also = others.length ? element("small", "", "Also named:", ...others) : null;
  return element("p", "", ...parts, tokens.slice(position).join(" "), also);
}

function answerText(item, answer) {
  if (answer.status !== "ok") {
    return element("p", "", element("span", "tag", answer.status.replace("_", " ")), " ", answer.output);
  }
  if (!item.tokens) return element("p", "", answer.answer);
  const gold = new Set(item.entities.map(String));
  const spans = answer.answer.map(([type, name, start, end]) => (
    { type, name, start, end, className: gold.has(String([type, start, end])) ? "right" : "wrong" }
  ));
  return sentence(item.tokens, spans);
}

function exchange(answer) {
  const details = element("details", "", element("summary", "", "prompt and response"));
  details.addEventListener("toggle", () => {
    const prompt = answer.prompt.map((number) => task.paragraphs[number]).join("\n\n");
    const scored = answer.likelihoods.map(([text, value]) => `${JSON.stringify(text)}  log-likelihood ${value}`);
    details.append(element("pre", "prompt", prompt), element("pre", "response", answer.output ?? scored.join("\n")));
  }, { once: true });
  return details;
}

function answerRow(item, answer, run) {
  const [className, symbol] = answer.credit === 1 ? ["right", "✓"]
    : answer.credit === 0 ? ["wrong", "✗"] : ["quiet", `${Math.round(100 * answer.credit)}%`];
  const asked = answer.prompt && answer.status !== "too_long";
  return element("div", "answer",
    element("div", "", element("span", className, symbol), " ", run,
      ...answer.truncated ? [" ", element("span", "tag", "truncated")] : []),
    element("div", "", answerText(item, answer), asked ? exchange(answer) : null));
}

function card(item) {
  const entities = item.entities?.map(([type, start, end]) => ({ type, start, end, className: "" }));
  const lines = [item.text, item.question, item.choices?.map((choice) => choice.join(". ")).join("\n")];
  return element("article", "card",
    element("small", "", [item.id, item.category].filter(Boolean).join(" · ")),
    item.tokens ? sentence(item.tokens, entities) : null,
    ...lines.filter(Boolean).map((line) => element("p", "", line)),
    item.gold ? element("p", "", element("span", "quiet", "Right answer: "), item.gold) : null,
    ...item.answers.map((answer, index) => answerRow(item, answer, task.runs[index])));
}

function searchable(item) {
  const answers = item.answers.map((answer) => answer.output ?? answer.answer);
  const texts = [item.id, item.category, item.text, item.question, item.tokens?.join(" "), item.choices, item.gold];
  return item.searchable ??= [...texts, ...answers].join("\n").toLowerCase();
}

function showMore() {
  const list = byId("list");
  list.append(...matches.slice(list.children.length, list.children.length + PAGE).map(card));
  byId("more").hidden = list.children.length >= matches.length;
}

async function update() {
  const id = byId("task").value;
  if (!unpacked.has(id)) unpacked.set(id, unpack(id));
  const content = await unpacked.get(id);
  // Another task may have been chosen meanwhile.
  if (id !== byId("task").value) return;
  task = content;
  const [test, run] = [TESTS[byId("show").value], byId("run").value];
  const words = byId("search").value.normalize().toLowerCase();
  matches = task.items.filter((item) =>
    item.answers.some((answer, index) => (!run || run === task.runs[index]) && test(answer, item))
    && (!words || searchable(item).includes(words)));
  byId("withheld").hidden = !byId("task").selectedOptions[0].hasAttribute("data-withheld");
  byId("count").textContent = `${matches.length} of ${task.items.length} items`;
  byId("list").replaceChildren();
  showMore();
}

for (const id of ["task", "show", "run"]) byId(id).addEventListener("change", update);
byId("search").addEventListener("input", update);
byId("more").addEventListener("click", showMore);
update();
