// A solver's steps, and the tree that they make. A position is a number of steps taken.

class Search {
  constructor(trace, events) {
    const unpack = ([distinct, order], make) => {
      const made = distinct.map(make);
      return order.map((number) => made[number]);
    };
    this.steps = unpack(trace.steps, ([event, variable, value, by, text]) => (
      { event, variable, value, by, text }));
    this.views = unpack(trace.views, ([marks, masks, arrays]) => ({ marks, masks, arrays }));
    this.totals = Object.fromEntries(events.map((event) => [event, this.runningTotal(event)]));
    this.prunes = this.totals.prune.at(-1) > 0;
    this.grow();
  }

  runningTotal(event) {
    const total = new Uint32Array(this.steps.length + 1);
    this.steps.forEach((step, at) => { total[at + 1] = total[at] + (step.event === event); });
    return total;
  }

  // A node is one placement. It spans the leaves from `first` to `last`, and keeps the positions
  // of the steps that were taken directly under it.
  grow() {
    let node = { depth: 0, first: 0, last: 0, own: [] };
    let leaf = 0;
    this.nodes = [node];
    this.current = [node];
    this.steps.forEach((step, at) => {
      if (step.event === "place") {
        if (node.hasChild) leaf += 1;
        node.hasChild = true;
        node = { parent: node, step, depth: node.depth + 1, first: leaf, last: Infinity, own: [] };
        this.nodes.push(node);
      } else if (step.event === "undo") {
        Object.assign(node, { last: leaf, undoneAt: at + 1 });
        node = node.parent;
      } else if (step.event === "solution") {
        node.solvedAt ??= at + 1;
      } else {
        node.own.push(at + 1);
      }
      this.current.push(node);
    });
    this.nodes[0].last = leaf;
    this.depth = this.nodes.reduce((deepest, each) => Math.max(deepest, each.depth), 1);
  }

  // The nodes from the root down to the current one.
  path(position) {
    const path = [];
    for (let node = this.current[position]; node; node = node.parent) path.unshift(node);
    return path;
  }

  // The rejections and prunings that still stand.
  ruledOut(position) {
    const positions = this.path(position).flatMap((node) => node.own);
    return positions.filter((at) => at <= position).map((at) => this.steps[at - 1]);
  }

  leaves(position) {
    return this.nodes[this.totals.place[position]].first + 1;
  }
}

// Each search's position at each tick of one clock. Those that are ready to place wait for the
// rest, so all have always made as many placements, and the one that needs fewest ends first.
function keepInTime(searches) {
  const turns = { reject: 0, prune: 0, solution: 1, undo: 2, place: 3 };
  const ticks = [searches.map(() => 0)];
  for (;;) {
    const now = ticks.at(-1);
    const next = searches.map((search, at) => turns[search.steps[now[at]]?.event] ?? Infinity);
    const turn = Math.min(...next);
    if (turn === Infinity) return ticks;
    ticks.push(now.map((position, at) => position + (next[at] === turn)));
  }
}
