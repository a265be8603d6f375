package alerts

import (
	"context"
	"encoding/json"
	"slices"

	"dqsweep/catalog"
	"dqsweep/internal/incidents"
	"dqsweep/internal/letter"
	"dqsweep/internal/sheet"
	"dqsweep/results"
)

// DigestRequest asks for the digest of every route that gets this kind.
type DigestRequest struct {
	// Kind is daily or weekly.
	Kind  string
	Today catalog.Period
	// Tables are those that should have been checked.
	Tables []string
	Sheet  sheet.Sheet
}

// digest is the body of the row of the outbox that releases a route's waiting news.
type digest struct {
	Kind string         `json:"kind"`
	Date catalog.Period `json:"date"`
	// Tables counts those that the route hears of.
	Tables    int   `json:"tables"`
	Unchecked []gap `json:"unchecked"`
	// Incidents counts those that are pressing and not muted. Troubled names their tables.
	Incidents int      `json:"incidents"`
	Troubled  []string `json:"tables_with_incidents"`
}

// gap is the periods of a table that should have been checked and were not.
type gap struct {
	Table string `json:"table"`
	// Missed is empty if the table has not been checked within lookBack.
	Missed []catalog.Period `json:"missed"`
}

// lookBack is how many days of the past show that a table is being checked, and whether by months.
const lookBack = 70

// digests returns the rows that would release the digests. An immediate route gets
// none when it has no warnings and no gaps; a digest route always hears that all is well.
func (n *Notifier) digests(ctx context.Context, request DigestRequest) (rows []results.Alert, err error) {
	checked := map[string][]catalog.Period{}
	if err := n.Store.Tallies(ctx, request.Today.Add(-lookBack).Month(), request.Today, func(table string, period catalog.Period, _ results.Tally) {
		checked[table] = append(checked[table], period)
	}); err != nil {
		return nil, err
	}
	unresolved, err := incidents.List(ctx, n.Store, false)
	if err != nil {
		return nil, err
	}
	for _, route := range n.Routes {
		if route.digest() != request.Kind {
			continue
		}
		d := n.digestOf(route, request, checked, unresolved)
		waiting, err := n.Store.Waiting(ctx, route.Name)
		if err != nil {
			return nil, err
		}
		bag, err := n.sort(route, waiting)
		if err != nil {
			return nil, err
		}
		if route.when() == immediate && len(bag.waiting) == 0 && len(d.Unchecked) == 0 {
			continue
		}
		body, err := json.Marshal(d)
		if err != nil {
			return nil, err
		}
		rows = append(rows, results.Alert{Route: route.Name, Once: request.Kind + " " + request.Today.String(), Body: body})
	}
	return rows, nil
}

func (n *Notifier) digestOf(route Route, request DigestRequest, checked map[string][]catalog.Period, unresolved []*incidents.Incident) digest {
	hears := func(table string) bool { return n.Hears(route, documentation(request.Sheet, table).Product) }
	d := digest{Kind: request.Kind, Date: request.Today, Unchecked: []gap{}, Troubled: []string{}}
	for _, table := range request.Tables {
		if !hears(table) {
			continue
		}
		d.Tables++
		if missed := request.missed(checked[table]); len(missed) > 0 || len(checked[table]) == 0 {
			d.Unchecked = append(d.Unchecked, gap{table, missed})
		}
	}
	for _, i := range unresolved {
		if hears(i.Table) && i.Pressing() && !i.Muted(n.Clock.Now()) {
			d.Incidents, d.Troubled = d.Incidents+1, append(d.Troubled, i.Table)
		}
	}
	slices.Sort(d.Troubled)
	d.Troubled = slices.Compact(d.Troubled)
	return d
}

// missed returns the periods that were due and are not among those checked. Due are yesterday,
// or the seven days up to it, and all since the table was last checked.
func (r DigestRequest) missed(checked []catalog.Period) []catalog.Period {
	missed := []catalog.Period{}
	if len(checked) == 0 {
		return missed
	}
	latest, from, to := checked[len(checked)-1], r.Today.Add(-1), r.Today.Add(-1)
	if r.Kind == weekly {
		from = r.Today.Add(-7)
	}
	if latest.Monthly() {
		from, to = r.Today.Month().Add(-1), r.Today.Month().Add(-1)
	}
	for period := min(from, latest); period <= to; period = period.Add(1) {
		if period > checked[0] && !slices.Contains(checked, period) {
			missed = append(missed, period)
		}
	}
	return missed
}

func (c composer) digestTitle(d *digest) string { return c.say(d.Kind) + " · " + c.date(d.Date) }

func (c composer) digestHead(d *digest, hasNews bool) []letter.Line {
	title, state := letter.Line{plain("📋 "), bold(c.digestTitle(d))}, c.say("checked", d.Tables-len(d.Unchecked), d.Tables)
	if !hasNews && c.env != "" {
		title = append(title, plain(" · "+short(c.env)))
	}
	if !hasNews && d.Incidents == 0 && len(d.Unchecked) == 0 {
		state += " " + c.say("no news")
	}
	return []letter.Line{title, {plain(state)}}
}

func (c composer) digestFoot(d *digest) (blocks []block) {
	if len(d.Unchecked) > 0 {
		lines := []letter.Line{{plain("⏳ "), bold(c.say("unchecked", len(d.Unchecked)))}}
		listed := min(len(d.Unchecked), c.limit(10, 2000))
		for _, g := range d.Unchecked[:listed] {
			note := c.say("long missed")
			if n := len(g.Missed); n > 0 {
				note = c.say("missed", c.periods(n, g.Missed[0]), c.dates(g.Missed[0], g.Missed[n-1]))
			}
			lines = append(lines, letter.Line{code(short(g.Table)), plain(" — " + note)})
		}
		if listed < len(d.Unchecked) {
			lines = append(lines, letter.Line{plain(c.say("more", len(d.Unchecked)-listed))})
		}
		blocks = append(blocks, block{lines: lines})
	}
	if d.Incidents > 0 {
		blocks = append(blocks, block{lines: []letter.Line{{plain("📌 "), bold(c.say("standing", d.Incidents, len(d.Troubled)))}, c.names(d.Troubled)}})
	}
	return blocks
}

// QueueDigests makes the digests due. A route gets one of a kind a day, however often it is asked for.
func (n *Notifier) QueueDigests(ctx context.Context, request DigestRequest) error {
	rows, err := n.digests(ctx, request)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = n.Store.Queue(ctx, rows[i])
	}
	return err
}
