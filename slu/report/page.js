"use strict";
// Text from the data only ever becomes text nodes, never markup.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const PAGE = 50;
const COLOURS = ["#2563eb", "#d97706", "#16a34a", "#db2777", "#7c3aed", "#0891b2", "#78716c", "#dc2626", "#84cc16", "#f0abfc", "#92400e"];
let set, decode, matches, shown;

function make(tag, attributes = {}, ...children) {
  const drawn = ["svg", "path", "text", "circle"].includes(tag);
  const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat());
  return node;
}

function table(header, rows, attributes = () => ({})) {
  const line = (tag, cells, more) => make("tr", more, cells.map((cell) => make(tag, {}, cell)));
  return make("table", {}, make("thead", {}, line("th", header)),
    make("tbody", {}, rows.map((cells, k) => line("td", cells, attributes(k)))));
}

function choices(id, names) {
  $(id).replaceChildren(...names.map((name, k) => make("option", { value: k }, name)));
}

function plot(series, xName) {
  const points = series.flatMap(([, each]) => each);
  if (!points.length) return make("p", { class: "dim" }, "None.");
  const axis = (k, from, to) => {
    const low = Math.floor(Math.min(...points.map((p) => p[k])));
    const span = 4 * Math.max(1, Math.ceil((Math.max(...points.map((p) => p[k])) - low) / 4));
    const start = Math.min(low, 100 - span);
    return [(v) => from + (to - from) * (v - start) / span, [0, 1, 2, 3, 4].map((n) => start + span * n / 4)];
  };
  const [x, xTicks] = axis(0, 36, 500), [y, yTicks] = axis(1, 200, 10);
  const picture = make("svg", { viewBox: "0 0 520 236", role: "img" },
    yTicks.flatMap((v) => [make("path", { d: `M36 ${y(v)}H500`, stroke: "#8884" }),
      make("text", { x: 30, y: y(v) + 4, "text-anchor": "end" }, v)]),
    xTicks.map((v) => make("text", { x: x(v), y: 216, "text-anchor": "middle" }, v)),
    make("text", { x: 268, y: 232, "text-anchor": "middle" }, xName),
    series.map(([, each], k) => make("path", {
      d: "M" + each.map((p) => `${x(p[0])} ${y(p[1])}`).join("L") + "h0",
      stroke: COLOURS[k % COLOURS.length], "stroke-width": 2, "stroke-linecap": "round",
    })));
  const legend = series.map(([name], k) => make("small", { style: `color:${COLOURS[k % COLOURS.length]}` }, `■\u00a0${name} `));
  return make("div", {}, picture, legend);
}

function drawGraph(arcs) {
  const depth = [0], lanes = [], parts = [];
  for (const [from, to] of arcs) depth[to] = Math.max(depth[to] ?? 0, depth[from] + 1);
  const x = (node) => 12 + 110 * depth[node];
  for (const [from, to, word, share] of [...arcs].sort((a, b) => b[3] - a[3])) {
    const isFree = (lane) => lane.every(([a, b]) => b <= depth[from] || a >= depth[to]);
    if (!lanes.some(isFree)) lanes.push([]);
    const lane = lanes.findIndex(isFree), y = 22 + 26 * lane;
    lanes[lane].push([depth[from], depth[to]]);
    parts.push(
      make("path", { d: `M${x(from)} 22Q${x(from)} ${y} ${x(from) + 18} ${y}H${x(to) - 18}Q${x(to)} ${y} ${x(to)} 22`,
        stroke: "var(--mark)", "stroke-width": 0.6 + 2.4 * share }),
      make("text", { x: (x(from) + x(to)) / 2, y: y - 6, "text-anchor": "middle" }, `${word || "ε"} ${share.toFixed(2)}`));
  }
  depth.forEach((_, node) => parts.push(make("circle", { cx: x(node), cy: 22, r: 4, fill: "var(--mark)" })));
  return make("div", { class: "scroll" }, make("svg", { width: x(depth.length - 1) + 12, height: 26 * lanes.length + 6 }, parts));
}

const label = (each) => `${each.system} on ${each.input}`;
const itemsOf = (each, n) => each.answers[n].filter((_, k) => k % 2 === 0);
const heardOf = (n) => set.hypotheses[decode.input][n] ?? [[]];
const baseOf = (n) => ($("against").value > 0 ? itemsOf(set.decodes[$("against").value - 1], n) : set.utterances[n][2]);

function utterance(n) {
  const [key, transcript, expected] = set.utterances[n], [sentences, arcs] = heardOf(n);
  const found = itemsOf(decode, n), base = baseOf(n);
  const chip = (item, kind, sign, after = "") => make("span", { class: `item ${kind}` }, sign + data.items[item] + after);
  const chips = [
    ...found.map((item, k) => chip(item, expected.includes(item) ? "right" : "gained", base.includes(item) ? "" : "+ ", ` ${decode.answers[n][2 * k + 1]}%`)),
    ...base.filter((item) => !found.includes(item)).map((item) => chip(item, expected.includes(item) ? "lost" : "dim", "− ")),
  ];
  const row = make("details", {}, make("summary", {}, make("small", {}, key), " ", transcript ?? "",
    sentences.length ? make("span", { class: "dim" }, ` → ${sentences[0][0] || "(nothing)"}`) : "",
    make("div", {}, chips, make("small", {}, decode.reasons[n].map((k) => data.causes[k]).join(", ")))));
  row.addEventListener("toggle", () => row.append(
    make("div", {}, `Reference: ${expected.map((item) => data.items[item]).join("; ") || "no items"}`),
    make("ol", {}, sentences.map(([text, share]) => make("li", {}, text || "(nothing)", make("small", {}, ` ${share.toFixed(2)}`)))),
    arcs ? drawGraph(arcs) : ""), { once: true });
  return row;
}

function showMore() {
  $("list").append(...matches.slice(shown, shown + PAGE).map(utterance));
  shown += PAGE;
  $("more").hidden = shown >= matches.length;
}

function showList() {
  const words = $("search").value.toLowerCase().split(/\s+/).filter(Boolean), filter = Number($("filter").value);
  const text = (n) => [...set.utterances[n].slice(0, 2), ...heardOf(n)[0].map(([sentence]) => sentence),
    ...[...set.utterances[n][2], ...itemsOf(decode, n)].map((item) => data.items[item])].join(" ").toLowerCase();
  const differs = (n) => String([...baseOf(n)].sort()) !== String(itemsOf(decode, n).sort());
  const passes = (n) => (filter === 0 ? differs(n) : filter === 1 || decode.reasons[n].includes(filter - 2));
  matches = [...set.utterances.keys()].filter((n) => passes(n) && words.every((word) => text(n).includes(word)));
  $("count").textContent = `${matches.length} of ${set.utterances.length} utterances, ${label(decode)}`;
  $("list").replaceChildren();
  shown = 0;
  showMore();
}

function showRejection() {
  const points = decode.trade_offs, hasOutside = points.some(([, , , accepted]) => accepted !== null);
  const curve = points.map(([, right, refused, accepted]) => [accepted ?? refused, right]);
  const rows = points.map(([least, ...figures]) => [least, ...figures.map((x) => x?.toFixed(1) ?? "")]);
  $("rejection").replaceChildren(
    plot([["intents right, in the domain", curve]], hasOutside ? "outside the domain, accepted" : "refused"),
    rows.length ? make("div", { class: "scroll", style: "max-height: 9rem" },
      table(["rejection", "Intents right", "Refused", "Outside, accepted"], rows)) : "");
}

function showDecode(chosen) {
  decode = chosen;
  const measures = Object.keys(data.titles).filter((m) => set.decodes.some((each) => m in each.figures));
  const figure = ([mean, low, high] = []) => (mean === undefined ? "" : make("span", {}, mean.toFixed(1),
    low === undefined ? "" : make("small", {}, ` ${low.toFixed(1)}–${high.toFixed(1)}`)));
  $("systems").replaceChildren(table(["System", "Input", ...measures.map((m) => data.titles[m])],
    set.decodes.map((each) => [make(each.packed ? "b" : "span", {}, each.system), each.input, ...measures.map((m) => figure(each.figures[m]))]),
    (k) => ({ class: set.decodes[k] === decode ? "chosen" : "", onclick: () => showDecode(set.decodes[k]) })));
  const bar = (count) => make("div", { style: `width:${10 * count / Math.max(1, ...decode.causes)}rem;height:.7rem;background:var(--mark)` });
  $("causes").replaceChildren(table(["Cause", "Errors", ""], data.causes.map((cause, k) => [cause, decode.causes[k], bar(decode.causes[k])]),
    (k) => ({ onclick: () => { $("filter").value = k + 2; showList(); $("search").scrollIntoView(); } })));
  $("slots").replaceChildren(table(["Label", "Items", "Precision", "Recall", "F1"],
    decode.slots.map(([name, count, ...figures]) => [name, count, ...figures.map((x) => x.toFixed(1))])));
  $("curve").replaceChildren(plot(set.decodes.filter((each) => each.input === decode.input).map((each) => [each.system, each.curve]), "recall"));
  showRejection();
  $("confused").replaceChildren(table(["Meant", "Given", "Utterances"], decode.confused));
  showList();
}

function showSet() {
  set = Object.values(data.sets)[$("set").value];
  choices("against", ["the reference", ...set.decodes.map(label)]);
  showDecode(set.decodes.find((each) => each.packed) ?? set.decodes[0]);
}

document.title = $("title").textContent = `Results: ${data.title}`;
$("note").append(data.note, " ", make("code", {}, data.command));
if (Object.keys(data.sets).length) {
  choices("set", Object.keys(data.sets));
  choices("filter", ["those that differ", "all", ...data.causes]);
  $("learning").append(plot(Object.entries(data.curves).map(([name, curve]) => [name, curve.map((p) => [p.epoch, p.valid_f1])]), "epoch"));
  $("set").onchange = showSet;
  $("search").oninput = $("filter").onchange = $("against").onchange = showList;
  $("more").onclick = showMore;
  showSet();
} else {
  document.querySelector("main").replaceChildren("This run has no labelled decodes. RESULTS.md has its error rates.");
}
