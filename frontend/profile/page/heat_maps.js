// The views by rank: the load balance, functions against ranks, and the traffic.
"use strict";

view("balance", (parent) => {
  const [LEFT, TOP, HEIGHT] = [58, 8, 130];
  const PARTS = [
    ["work", WORK_COLOUR, (rank) => rank.elapsed_s - rank.mpi_s],
    ["in MPI", KIND_COLOURS.mpi, (rank) => rank.mpi_s - rank.wait_s],
    ["in MPI, waiting for another rank", WAIT_COLOUR, (rank) => rank.wait_s],
  ];
  // Where ranks share a bar it shows the busiest, since that one holds the job up.
  const perBar = Math.ceil(report.per_rank.length / 256);
  const bars = [...groupBy(report.per_rank.entries(), ([i]) => Math.floor(i / perBar)).values()].map(
    (group) => group.map(([, rank]) => rank).sort((a, b) => PARTS[0][2](b) - PARTS[0][2](a))[0]);
  const longest = largest(bars.map((rank) => rank.elapsed_s)) || 1;
  const barWidth = () => Math.min((picture.width - LEFT) / bars.length, 120);

  function paint() {
    picture.begin(TOP + HEIGHT + 22);
    for (const share of [0, 0.5, 1]) {
      const y = TOP + HEIGHT * (1 - share);
      picture.box(picture.rule, LEFT, y, barWidth() * bars.length, 1);
      picture.text(format(longest * share, "s"), LEFT - 6, y, { align: "right" });
    }
    const width = barWidth();
    const labelEvery = Math.ceil(roundStep(45 / width));
    bars.forEach((rank, i) => {
      let y = TOP + HEIGHT;
      for (const [, colour, secondsOf] of PARTS) {
        const height = (Math.max(secondsOf(rank), 0) / longest) * HEIGHT;
        y -= height;
        picture.box(colour, LEFT + i * width, y, width > 5 ? width * 0.9 : width, height);
      }
      if (i % labelEvery === 0)
        picture.text(`${rank.rank}`, LEFT + (i + 0.45) * width, TOP + HEIGHT + 12, { align: "center" });
    });
  }

  function describe(x) {
    const rank = bars[Math.floor((x - LEFT) / barWidth())];
    return rank && [
      `rank ${rank.rank} on ${report.hosts[rank.host].name}`,
      perBar > 1 && `the busiest of ${perBar}`,
      ...PARTS.map(([name, , secondsOf]) => `${name}: ${format(Math.max(secondsOf(rank), 0), "s")}`),
    ];
  }

  const picture = new Picture(parent, paint, describe);
  parent.append(legend(PARTS));
  paint();
});

function heatColour(share) {
  const stops = [[254, 240, 190], [250, 170, 80], [217, 72, 79], [110, 25, 90]];
  const place = share * (stops.length - 1);
  const low = Math.min(Math.floor(place), stops.length - 2);
  return `rgb(${stops[low].map((from, i) => Math.round(from + (stops[low + 1][i] - from) * (place - low)))})`;
}

// The indices from `first` up to `end`, in cells of one or more.
class HeatAxis {
  constructor(names, [first, end], room, largestCell) {
    const SMALLEST_CELL = 3;
    Object.assign(this, { names, first, end });
    this.perCell = Math.ceil(((end - first) * SMALLEST_CELL) / Math.max(room, SMALLEST_CELL));
    this.cells = Math.ceil((end - first) / this.perCell);
    this.size = Math.min(room / this.cells, largestCell);
  }

  get length() {
    return this.cells * this.size;
  }

  cellOf(index) {
    return index >= this.first && index < this.end ? Math.floor((index - this.first) / this.perCell) : -1;
  }

  rangeAt(fromPx, toPx) {
    const cellAt = (px) => clamp(Math.floor(px / this.size), 0, this.cells - 1);
    const startOf = (cell) => Math.min(this.first + cell * this.perCell, this.end);
    return [startOf(cellAt(fromPx)), startOf(cellAt(toPx) + 1)];
  }

  nameAt(px) {
    const [first, end] = this.rangeAt(px, px);
    return end - first > 1 ? `${this.names[first]}-${this.names[end - 1]}` : this.names[first];
  }

  forEachLabel(spacingPx, draw) {
    const every = Math.ceil(roundStep(spacingPx / this.size));
    for (let cell = 0; cell < this.cells; cell += every)
      draw(this.names[this.first + cell * this.perCell], (cell + 0.5) * this.size);
  }
}

// show() takes {rows, columns (their names), values: [[row, column, value]], unit, nameCell(row,
// column), labelWidth, cellSize: [width, height] at most, isSquare}. Cells too small to see add up.
class HeatMap {
  constructor(parent) {
    this.top = 22;
    this.picture = new Picture(parent, () => this.paint(), (x, y) => this.describe(x, y));
    this.scale = parent.appendChild(element("p", { className: "legend" }));
    this.reset = button("Zoom out", () => this.show(this.data));
    this.picture.onDrag(({ left, right, top, bottom }) => {
      const start = this.data.labelWidth;
      this.zoom(this.down.rangeAt(top - this.top, bottom - this.top),
                this.across.rangeAt(left - start, right - start));
      this.reset.disabled = false;
    });
  }

  show(data) {
    this.data = data;
    this.reset.disabled = true;
    this.zoom([0, data.rows.length], [0, data.columns.length]);
  }

  zoom(rows, columns) {
    this.shown = { rows, columns };
    this.paint();
  }

  addUp() {
    const { down, across } = this;
    this.sums = new Float64Array(down.cells * across.cells);
    for (const [row, column, value] of this.data.values) {
      if (down.cellOf(row) >= 0 && across.cellOf(column) >= 0)
        this.sums[down.cellOf(row) * across.cells + across.cellOf(column)] += value;
    }
  }

  paint() {
    const TALLEST = 560;
    const { data, picture, top } = this;
    const left = data.labelWidth;
    const room = Math.min(picture.width - left - 20, data.isSquare ? TALLEST : Infinity);
    const across = (this.across = new HeatAxis(data.columns, this.shown.columns, room, data.cellSize[0]));
    const down = (this.down = new HeatAxis(data.rows, this.shown.rows, TALLEST, data.cellSize[1]));
    this.addUp();
    const most = largest(this.sums);
    const gap = Math.min(across.size, down.size) > 8 ? 1 : 0;
    picture.begin(top + down.length + 4);
    picture.box(theme("paper"), left, top, across.length, down.length);
    this.sums.forEach((value, i) => {
      const x = left + (i % across.cells) * across.size;
      const y = top + Math.floor(i / across.cells) * down.size;
      if (value > 0) picture.box(heatColour(value / most), x, y, across.size - gap, down.size - gap);
      if (value > 0 && across.size >= 60 && down.size >= 16)
        picture.text(format(value, data.unit), x + across.size / 2, y + down.size / 2,
                     { align: "center", colour: value > most * 0.55 ? "#fff" : INK_ON_COLOUR });
    });
    down.forEachLabel(14, (name, y) => picture.text(name, left - 6, top + y, { align: "right", room: left - 8 }));
    const spacing = 12 + 7 * Math.min(data.columns[across.end - 1].length, 12);
    across.forEachLabel(spacing, (name, x) => picture.text(name, left + x, 11, { align: "center", room: 90 }));
    const ramp = `background: linear-gradient(to right, ${[0, 1 / 3, 2 / 3, 1].map(heatColour)})`;
    this.scale.replaceChildren("0", element("i", { className: "ramp", style: ramp }), format(most, data.unit));
  }

  describe(pictureX, pictureY) {
    const { down, across, data } = this;
    const [x, y] = [pictureX - data.labelWidth, pictureY - this.top];
    if (x < 0 || x >= across.length || y < 0 || y >= down.length) return null;
    const value = this.sums[Math.floor(y / down.size) * across.cells + Math.floor(x / across.size)];
    return [data.nameCell(down.nameAt(y), across.nameAt(x)), format(value, data.unit)];
  }
}

view("function-map", (parent) => {
  const FUNCTIONS_SHOWN = 20;
  if (metrics.length === 0) return;
  const metric = metricPicker(update);
  const bar = toolbar(metric);
  parent.append(element("h3", {}, "Functions by rank"), bar);
  const map = new HeatMap(parent);
  bar.append(map.reset, hint("Each function's own share, on one rank. Drag to zoom."));

  function update() {
    const { name: key, unit } = metric.chosen();
    const nodes = report.tree.filter((node) => node.values[key]);
    const functions = [...groupBy(nodes, (node) => node.label)]
      .map(([name, own]) => [name, ranksInColumn.map((_, i) => sum(own.map((node) => node.values[key][i])))])
      .sort((a, b) => sum(b[1]) - sum(a[1]))
      .slice(0, FUNCTIONS_SHOWN);
    map.show({
      rows: functions.map(([name]) => name),
      columns: report.columns,
      values: functions.flatMap(([, cells], row) => cells.map((value, i) => [row, i, value / ranksInColumn[i]])),
      nameCell: (name, ranks) => `${name} on ${nameRanks(ranks)}`,
      unit,
      labelWidth: 230,
      cellSize: [110, 20],
    });
  }
  update();
});

view("traffic", (parent) => {
  const ranks = Array.from({ length: report.size }, (_, rank) => `${rank}`);
  const scopes = [
    { name: "ranks, in all communicators", traffic: report.traffic, ends: ranks },
    { name: "nodes", traffic: report.node_traffic, ends: report.hosts.map((host) => host.name) },
    ...report.communicators.map(({ name, traffic }) => ({ name: `ranks, in ${name}`, traffic, ends: ranks })),
  ];
  const scope = picker("Between", scopes, ({ name }) => name, update);
  const measure = picker("Count", ["bytes", "messages"], (name) => name, update);
  const bar = toolbar(scope, measure);
  parent.append(element("p", {}, report.locality), bar);
  const map = new HeatMap(parent);
  bar.append(map.reset, hint("A row sends to a column. Drag to zoom."));

  function update() {
    const { traffic, ends } = scope.chosen();
    map.show({
      rows: ends,
      columns: ends,
      values: traffic.map((flow) => [flow.from, flow.to, flow[measure.chosen()]]),
      nameCell: (from, to) => `from ${from} to ${to}`,
      unit: measure.chosen(),
      labelWidth: 230,
      cellSize: [70, 70],
      isSquare: true,
    });
  }
  update();
});
