// How many tables of each product have what it takes to be watched.

const meter = part => html('span', {class: 'meter'}, html('i', {style: {width: `${100 * part}%`}}));

function coverageCard() {
  const columns = ['with_key', 'with_owner', 'with_recent_run'];
  const total = column => report.coverage.reduce((sum, product) => sum + product[column], 0);
  // Rounded down, so that 100% means all.
  const share = (count, of) => html('span', {class: 'metered', title: `${count} / ${of}`}, meter(count / of), `${Math.floor(100 * count / of)}%`);
  const row = (name, count) => [name, number(count('tables')), ...columns.map(column => share(count(column), count('tables')))];
  const rows = report.coverage.map(product => row(product.product ? filterLink('product', product.product) : soft(say('no product')), column => product[column]));
  if (rows.length > 1) rows.push(row(html('b', {}, say('total')), total));
  return card('coverage', say('coverage'), grid('coverage', [say('product'), say('table count'), ...columns.map(column => say(column))], rows));
}
