package runner

import (
	"context"
	"slices"

	"dqsweep/catalog"
	"dqsweep/internal/checks"
	"dqsweep/internal/suggest"
	"dqsweep/internal/warehouse"
	"dqsweep/measure"
	"dqsweep/results"
)

// table is one table's progress through a run. One goroutine works on it at a time.
type table struct {
	*run
	name        string
	description *catalog.Table
	dating      warehouse.Dating
	suite       *checks.Suite
	// err is set if nothing is known of the table. Its suite then only counts rows.
	err *measure.Error

	listing
	questions []*question
	// queue holds the periods not yet committed, in order.
	queue    []*period
	timeline timeline
}

func (r *run) prepareTable(ctx context.Context, name string, described warehouse.Description) (*table, error) {
	t := &table{run: r, name: name, description: described.Table}
	err := described.Err
	if err == nil {
		err = t.define(ctx)
	}
	if err != nil {
		return t, t.giveUp(ctx, measure.AsError(err, measure.CatalogFailed))
	}
	if t.dating.Snapshot() && r.SkipSnapshots {
		return t, nil
	}
	return t, t.enqueue(ctx)
}

// define applies the tags, finds the periods and generates the checks.
func (t *table) define(ctx context.Context) error {
	lacking, err := t.applyTags(t.description)
	if err != nil {
		return measure.AsError(err, measure.BadDefinition)
	}
	if lacking, err = t.vetLacking(lacking); err != nil {
		return err
	}
	if t.partitions, err = t.Catalog.Partitions(ctx, t.description); err != nil {
		return err
	}
	if t.dating, err = warehouse.DatingOf(t.description, t.partitions); err != nil {
		return measure.AsError(err, measure.BadDefinition)
	}
	if t.dating.Snapshot() && t.SkipSnapshots {
		return nil
	}
	t.suite = checks.Generate(&checks.Subject{
		Table: t.description, Dating: t.dating.Columns, Intraday: t.dating.Intraday, Lacking: lacking, Settings: t.Settings,
		Source:    func(name string) (*measure.Source, error) { return t.source(ctx, name) },
		Mentioned: t.mentioned,
	}, t.Kinds)
	for _, spec := range t.suite.Specs {
		t.questions = append(t.questions, t.newQuestion(spec))
	}
	return nil
}

// applyTags gives a table the tags of its comments and of the sheet.
func (r *run) applyTags(description *catalog.Table) (lacking []catalog.Column, err error) {
	for i := range description.Columns {
		column := &description.Columns[i]
		column.Tags, _ = catalog.ParseComment(column.Comment, r.Separator)
	}
	return r.Sheet.Apply(description)
}

// vetLacking tells of the documented columns that the table does not have.
func (t *table) vetLacking(lacking []catalog.Column) ([]catalog.Column, error) {
	var names []string
	for _, column := range t.description.Columns {
		names = append(names, column.Name)
	}
	if len(names) == len(t.description.PartitionColumns()) {
		return nil, nil // no files, so no columns; rows will say so
	}
	for _, column := range lacking {
		nearest, _ := suggest.Nearest(column.Name, names)
		if column.Tags.Period {
			return nil, measure.Errorf(measure.BadDefinition, "the sheet's period column %q is not in the table; did you mean %q?", column.Name, nearest)
		}
		if !column.Tags.Key {
			t.Log.Warn("a column of the sheet is not in the table, so it has no checks", "table", t.name, "column", column.Name, "nearest", nearest)
		}
	}
	return lacking, nil
}

// giveUp makes every requested period of the table an error.
func (t *table) giveUp(ctx context.Context, cause *measure.Error) error {
	t.err, t.description = cause, &catalog.Table{}
	t.suite = checks.Generate(&checks.Subject{Table: t.description}, []string{"rows"})
	t.questions = []*question{t.newQuestion(t.suite.Specs[0])}
	if t.Store != nil {
		// An error filed under a day would never be replaced in a monthly table.
		latest, err := t.Store.Latest(ctx, t.name)
		if err != nil {
			return err
		}
		t.dating.Monthly = latest.Monthly()
	}
	t.inputs = map[catalog.Period]*input{}
	for _, date := range t.periodsOf(t.Dates) {
		t.inputs[date] = &input{err: cause}
		t.queue = append(t.queue, t.newPeriod(date))
	}
	return nil
}

// periodsOf maps days to the table's periods.
func (t *table) periodsOf(dates []catalog.Period) []catalog.Period {
	periods := slices.Clone(dates)
	if t.dating.Monthly {
		for i, date := range periods {
			periods[i] = date.Month()
		}
	}
	return slices.Compact(periods)
}

// enqueue lists the periods to check, and notes which measurements the store has for them.
func (t *table) enqueue(ctx context.Context) error {
	requested := t.periodsOf(t.Dates)
	recent := requested[0]
	if t.dating.Snapshot() {
		requested = requested[len(requested)-1:]
		recent = requested[0]
	} else if t.RecheckDays > 0 {
		recent = t.periodsOf([]catalog.Period{t.Dates[0].Add(-t.RecheckDays)})[0]
	}
	records, err := t.records(ctx, recent, requested[len(requested)-1])
	if err != nil {
		return err
	}
	var dates []catalog.Period
	if t.suite.UndatedSpecs != nil {
		dates = append(dates, catalog.Undated)
	}
	for date := recent; date < requested[0]; date = date.Add(1) {
		if _, checked := records[date]; checked {
			dates = append(dates, date)
		}
	}
	dates = append(dates, requested...)
	t.list(ctx, dates)
	for _, date := range dates {
		p, in := t.newPeriod(date), t.inputs[date]
		p.recheck = date != catalog.Undated && date < requested[0]
		if p.recheck && in.fingerprint == records[date].Files || date == catalog.Undated && in.err == nil && len(in.partitions) == 0 {
			continue
		}
		if !t.Fresh {
			p.remember(records[date])
		}
		t.queue = append(t.queue, p)
	}
	return nil
}

// records loads a range of periods, and the undated rows.
func (t *table) records(ctx context.Context, from, to catalog.Period) (map[catalog.Period]results.Record, error) {
	records := map[catalog.Period]results.Record{}
	if t.Store == nil {
		return records, nil
	}
	for _, span := range [][2]catalog.Period{{catalog.Undated, catalog.Undated}, {from, to}} {
		loaded, err := t.Store.Load(ctx, t.name, span[0], span[1])
		if err != nil {
			return nil, err
		}
		for _, record := range loaded {
			records[record.Period] = record
		}
	}
	return records, nil
}

// reported counts the queued periods that get results.
func (t *table) reported() int {
	if t.queue[0].date == catalog.Undated {
		return len(t.queue) - 1
	}
	return len(t.queue)
}
