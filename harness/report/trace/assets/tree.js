// The search tree so far. It is on a canvas, as it can have tens of thousands of nodes.

class Tree {
  // `depth` is that of the deepest search, so that all the trees have their levels in line.
  constructor(canvas, search, names, depth) {
    Object.assign(this, { canvas, search, depth });
    this.pen = canvas.getContext("2d");
    // A level has a name if the same variable is always chosen there.
    this.levels = [];
    for (const node of search.nodes.slice(1)) {
      const name = shorten(names[node.step.variable]);
      this.levels[node.depth] = (this.levels[node.depth] ?? name) === name ? name : "";
    }
    this.longestName = Math.max(...names.map((name) => shorten(name).length));
  }

  // Read the size and the colours. That is slow, so it is done only when they change.
  measure() {
    const { canvas } = this;
    const style = getComputedStyle(canvas);
    const names = ["paper", "quiet", "rule", "path", "out", "solved"];
    this.ink = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    this.em = parseFloat(style.fontSize);
    [this.width, this.height] = [canvas.clientWidth, canvas.clientHeight];
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.pen, { textBaseline: "middle", lineCap: "round", lineJoin: "round" });
    this.shown = "";
  }

  // `room` is how many leaves must fit across. Trees that are given the same have one scale.
  show(position, room) {
    const { search, pen, ink, em } = this;
    const { place, undo, solution } = search.totals;
    const shown = [place[position], undo[position], solution[position], room].join();
    if (shown === this.shown) return;
    this.shown = shown;

    const [top, bottom, right] = [0.6 * em, 2.1 * em, 0.8 * em];
    const left = (0.42 * this.longestName + 0.9) * em;
    const pitch = (this.width - left - right) / room;
    const rise = (this.height - top - bottom) / this.depth;
    const latest = search.leaves(position) - 1;
    const x = (node) => left + ((node.first + Math.min(node.last, latest)) / 2 + 0.5) * pitch;
    const y = (node) => top + node.depth * rise;
    const radius = Math.min(0.9 * em, 0.42 * pitch, 0.38 * rise);
    const nodes = search.nodes.slice(1, place[position] + 1);
    const path = search.path(position).slice(1);
    this.canvas.dataset.scale = `${pitch.toFixed(3)} ${rise.toFixed(3)}`;

    const stroke = (some, colour, width, trace) => {
      pen.beginPath();
      some.forEach(trace);
      Object.assign(pen, { strokeStyle: colour, lineWidth: width });
      pen.stroke();
    };
    const edge = (node) => {
      pen.moveTo(x(node.parent), y(node.parent));
      pen.lineTo(x(node), y(node));
    };
    pen.clearRect(0, 0, this.width, this.height);
    this.drawLevels(left, rise, y);
    stroke(nodes, ink.quiet, Math.max(0.5, Math.min(em / 9, pitch / 4)), edge);

    const hasDiscs = radius >= 0.3 * em;
    const [reach, drop] = hasDiscs ? [0.8 * radius, radius + 0.25 * em] : [0.4 * pitch, 0];
    const deadEnds = nodes.filter((n) => !n.hasChild && !n.solvedAt && n.undoneAt <= position);
    stroke(deadEnds, ink.out, hasDiscs ? em / 5 : em / 8, (node) => {
      pen.moveTo(x(node) - reach, y(node) + drop);
      pen.lineTo(x(node) + reach, y(node) + drop);
    });
    for (const node of nodes.filter((each) => each.solvedAt <= position)) {
      const size = Math.max(0.22 * em, Math.min(0.5 * em, 1.5 * pitch));
      this.drawDiamond(x(node), y(node) + (hasDiscs ? radius : 0) + 1.2 * size, size);
    }
    if (hasDiscs) nodes.forEach((node) => this.drawDisc(x(node), y(node), radius, node, false));
    stroke(path, ink.path, em / 5, edge);
    const large = Math.max(radius, Math.min(0.6 * em, 0.45 * rise));
    path.forEach((node) => this.drawDisc(x(node), y(node), large, node, true));
    this.drawDisc(x(search.nodes[0]), top, 0.25 * em, search.nodes[0], true);
  }

  drawLevels(left, rise, y) {
    const { pen, ink, em } = this;
    if (rise < 0.5 * em) return;
    Object.assign(pen, { font: `${Math.min(0.75 * em, rise)}px system-ui`, textAlign: "left" });
    this.levels.forEach((name, depth) => {
      pen.fillStyle = ink.quiet;
      pen.fillText(name, 0, y({ depth }));
      pen.fillStyle = ink.rule;
      pen.fillRect(left - 0.4 * em, y({ depth }) - 0.5, this.width, 1);
    });
  }

  drawDisc(x, y, radius, node, isOnPath) {
    const { pen, ink } = this;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fillStyle = isOnPath ? ink.path : ink.paper;
    pen.fill();
    Object.assign(pen, { strokeStyle: isOnPath ? ink.path : ink.quiet, lineWidth: radius / 9 });
    pen.stroke();
    if (!node.step || radius < 4) return;
    pen.font = `600 ${1.3 * radius}px system-ui`;
    Object.assign(pen, { fillStyle: isOnPath ? ink.paper : ink.quiet, textAlign: "center" });
    pen.fillText(node.step.value, x, y + radius / 12, 1.6 * radius);
  }

  drawDiamond(x, y, size) {
    const { pen } = this;
    pen.beginPath();
    const corners = [[x, y - size], [x + size, y], [x, y + size], [x - size, y]];
    corners.forEach((corner) => pen.lineTo(...corner));
    pen.fillStyle = this.ink.solved;
    pen.fill();
  }
}
