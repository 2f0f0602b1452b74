// The heaviest calls as a layered graph, and below it every call to and from one function.
"use strict";

const GRAPH = { functions: 28, width: 168, height: 38, gapX: 52, gapY: 12 };

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const secondsOf = (calls = []) => sum(calls.map((call) => call.seconds));

// [{name, kind, seconds, callers, callees}], the heaviest first.
function listFunctions() {
  const byCaller = groupBy(report.graph, (call) => call.caller);
  const byCallee = groupBy(report.graph, (call) => call.callee);
  const time = measureTree({ name: "time" }).all;
  // A recursive call's time is in the outer one's already.
  const isOutermost = (node) => !pathTo(node.caller).some(({ label }) => label === node.label);
  return [...groupBy(nodes.slice(1), (node) => node.label)]
    .map(([name, own]) => ({
      name,
      kind: own[0].kind,
      seconds: sum(own.filter(isOutermost).map((node) => time[node.index])),
      callers: byCallee.get(name) || [],
      callees: byCaller.get(name) || [],
    }))
    .filter(({ callers, callees }) => callers.length + callees.length > 0)
    .sort((a, b) => b.seconds - a.seconds);
}

// Gives each an x and a y: to the right of its callers, but for calls that close a cycle.
function layOutGraph(shown) {
  const order = [];
  const seen = new Set();
  const visit = (item) => {
    if (!item || seen.has(item)) return;
    seen.add(item);
    for (const call of item.callees.slice().reverse()) visit(shown.get(call.callee));
    order.unshift(item);
  };
  shown.forEach(visit);
  const lowest = [];
  for (const item of order) {
    const placed = item.callers.map((call) => shown.get(call.caller)).filter((caller) => caller && "x" in caller);
    item.layer = largest(placed.map((caller) => caller.layer + 1));
    item.x = 2 + item.layer * (GRAPH.width + GRAPH.gapX);
    item.y = Math.max(lowest[item.layer] || 2, placed.length > 0 ? Math.min(...placed.map(({ y }) => y)) : 0);
    lowest[item.layer] = item.y + GRAPH.height + GRAPH.gapY;
  }
}

function drawCalls(caller, callee, calls, total) {
  const [x1, y1] = [caller.x + GRAPH.width, caller.y + GRAPH.height / 2];
  const [x2, y2] = [callee.x, callee.y + GRAPH.height / 2];
  const d = `M${x1} ${y1}C${x1 + GRAPH.gapX / 2} ${y1} ${x2 - GRAPH.gapX / 2} ${y2} ${x2} ${y2}`;
  const title = `${caller.name} calls ${callee.name}: ${format(secondsOf(calls), "s")}`;
  const width = 1 + 9 * Math.min(secondsOf(calls) / total, 1);
  const path = shape("path", { d, "stroke-width": width, class: x2 < x1 ? "back" : "" }, shape("title", {}, title));
  return Object.assign(path, { ends: [caller, callee] });
}

function drawFunction(item, total) {
  const name = item.name.length > 22 ? `${item.name.slice(0, 21)}\u2026` : item.name;
  return shape("g", { transform: `translate(${item.x} ${item.y})` },
    shape("title", {}, item.name),
    shape("rect", { width: GRAPH.width, height: GRAPH.height, rx: 5, fill: colourOf(item) }),
    shape("text", { x: 7, y: 16 }, name),
    shape("text", { x: 7, y: 31, opacity: 0.7 }, `${format(item.seconds, "s")}, ${percent(item.seconds, total)}`));
}

view("call-graph", (parent) => {
  const functions = listFunctions();
  const total = measureTree({ name: "time" }).all[0];
  const shown = new Map(functions.slice(0, GRAPH.functions).map((item) => [item.name, item]));
  layOutGraph(shown);
  const items = [...shown.values()];
  const edges = items.flatMap((item) =>
    [...groupBy(item.callees, (call) => shown.get(call.callee))]
      .filter(([callee]) => callee && callee !== item)
      .map(([callee, calls]) => drawCalls(item, callee, calls, total)));
  const boxes = items.map((item) => Object.assign(drawFunction(item, total), { onclick: () => choose(item.name) }));
  const width = largest(items.map(({ x }) => x)) + GRAPH.width + 2;
  const height = largest(items.map(({ y }) => y)) + GRAPH.height + 2;
  const sides = element("div", { className: "sides" });
  const drawing = shape("svg", { viewBox: `0 0 ${width} ${height}`, style: `max-width: ${width}px; min-width: ${width * 0.7}px` }, ...edges, ...boxes);
  parent.append(
    toolbar(hint(`The ${items.length} heaviest functions, with callers to the left. Click one for its calls.`)),
    element("div", { className: "scrolls" }, drawing), sides);

  function side(title, calls, other) {
    const rows = calls.map((call) =>
      element("div", { onclick: () => choose(call[other]) },
        element("span", { className: "number", style: `--share: ${percent(call.seconds, secondsOf(calls))}` }, format(call.seconds, "s")),
        `${call[other]} `, element("span", { className: "place" }, placeOf(call))));
    return element("div", {}, element("h3", {}, title), element("div", { className: "list" }, ...(rows.length > 0 ? rows : [hint("none")])));
  }

  function choose(name) {
    const item = functions.find((candidate) => candidate.name === name);
    boxes.forEach((box, i) => box.classList.toggle("chosen", items[i] === item));
    for (const edge of edges) edge.classList.toggle("chosen", edge.ends.includes(item));
    sides.replaceChildren(side(`Callers of ${name}`, item.callers, "caller"), side("Its callees", item.callees, "callee"));
  }
  choose(functions[0].name);
});
