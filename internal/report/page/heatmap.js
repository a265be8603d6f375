// Tables by days, and the filters.

const CELL_STATUSES = {p: 'pass', w: 'warn', f: 'fail', e: 'error', s: 'skip', ' ': 'none'};
const dayCount = (Date.parse(report.to) - Date.parse(report.from)) / DAY + 1;
const dayAt = place => new Date(Date.parse(report.from) + place * DAY).toISOString().slice(0, 10);

// span says which days a strip of some width shows: the latest, unless the reader asks for all.
function span(width) {
  const count = chosen().days === 'all' ? dayCount : Math.min(dayCount, Math.floor(width / 8.5));
  return {first: dayCount - count, count, step: Math.min(width / count, 28)};
}

function strip(table) {
  return drawing('strip', width => {
    const {first, count, step} = span(width), height = 20, gap = step > 5 ? 1.5 : 0.5;
    const cells = {}, marks = {};
    for (let i = 0; i < count; i++) {
      const status = CELL_STATUSES[table.days[first + i]], x = i * step, bad = ['warn', 'fail', 'error'].includes(status);
      const inset = bad ? 0 : status === 'none' ? 9 : 3;
      cells[status] = `${cells[status] ?? ''}M${x} ${inset}h${step - gap}v${height - 2 * inset}h${gap - step}z`;
      if (bad || status === 'skip') marks[status] = (marks[status] ?? '') + shapes[status](x + (step - gap) / 2, height / 2, Math.min(step / 4, 3));
    }
    const at = event => {
      const place = first + Math.min(count - 1, Math.max(0, Math.floor(pointerX(event) / step)));
      return {period: dayAt(place).slice(0, table.latest?.length), status: CELL_STATUSES[table.days[place]]};
    };
    return svg('svg', {
      width: count * step, height, role: 'img', 'aria-label': say('bad days', table.days.replace(/[^wfe]/g, '').length),
      pointermove: event => showTip(event, html('b', {}, periodName(at(event).period)), say(`status ${at(event).status}`)),
      pointerleave: hideTip,
      click(event) { location.hash = address({table: table.name, period: at(event).period}); },
    }, Object.entries(cells).map(([status, d]) => svg('g', {class: status},
      svg('path', {class: 'cell', d}), marks[status] && svg('path', {class: 'shape', d: marks[status]}))));
  });
}

function dayAxis() {
  return drawing('axis', width => {
    const {first, count, step} = span(width), every = 7 * Math.ceil(64 / (7 * step)), labels = [];
    for (let i = count - 1; i >= 0 && (i * step > 40 || labels.length === 0); i -= every) {
      const x = (i + 1) * step - 1.5;
      labels.push(svg('path', {class: 'rule', d: `M${x - 0.5} 4v16`}),
        svg('text', {x: Math.max(x - 4, 40), y: 13, 'text-anchor': 'end'}, formats.tick.format(Date.parse(dayAt(first + i)))));
    }
    return svg('svg', {width, height: 20, 'aria-hidden': true}, labels);
  });
}

function legend() {
  const swatch = (status, y, height) => html('span', {class: 'badge'},
    svg('svg', {class: `icon ${status}`, viewBox: '0 0 16 16'}, svg('rect', {class: 'cell', x: 3, y, width: 10, height})), say(`status ${status}`));
  const all = chosen().days === 'all';
  return html('div', {class: 'legend small'}, swatch('pass', 1, 14), ['warn', 'fail', 'error', 'skip'].map(badge), swatch('none', 7, 2),
    (all || innerWidth < 8.5 * dayCount + 400) && html('button', {click: () => choose({days: all ? '' : 'all'})}, say(all ? 'latest days' : 'all days', dayCount)));
}

function heatRows(tables) {
  if (tables.length === 0) return html('p', {class: 'soft'}, say('no match'));
  const row = table => html('div', {class: 'heat-row'}, html('div', {class: 'name'}, icon(table.status), tableLink(table.name)), strip(table));
  return [legend(), html('div', {class: 'heat-row head'}, html('span', {class: 'soft small'}, say('tables', tables.length)), dayAxis()),
    firstFew('heat', tables, 50, row)];
}

function filterBar() {
  const menu = (name, options) => html('select', {name, 'aria-label': say(name), change: event => choose({[name]: event.target.value})},
    [['', say(`any ${name}`)], ...options].map(([value, text]) => html('option', {value}, text)));
  const names = (name, of) => {
    const distinct = new Map(report.tables.flatMap(table => of(table) ?? NOBODY).map(value => [value.toLowerCase(), value]));
    return menu(name, [...distinct.values()].sort((a, b) => a.localeCompare(b)).map(value => [value, value === NOBODY ? say(`no ${name}`) : value]));
  };
  return html('div', {class: 'filters', role: 'search'},
    html('input', {type: 'search', name: 'q', placeholder: say('search'), 'aria-label': say('search'), input: event => choose({q: event.target.value})}),
    names('product', table => table.product), names('owner', table => table.owners),
    menu('status', STATUSES.map(status => [status, say(`status ${status}`)])));
}
