package runner

import (
	"context"
	"maps"
	"slices"

	"dqsweep/catalog"
	"dqsweep/parquetscan"
)

// findBirths finds the columns that start after the first of some periods, and in which period each does.
// It reads footers: as a rule just one, which shows that no column is new.
func (t *table) findBirths(ctx context.Context, judged []catalog.Period) {
	at := slices.IndexFunc(judged, func(date catalog.Period) bool { return date != catalog.Undated && !t.inputs[date].empty() })
	if !t.dating.ByPartition() || at < 0 || judged[at] >= t.newest() {
		return
	}
	var columns []string
	for _, column := range t.description.Columns {
		if !column.Partition {
			columns = append(columns, column.Name)
		}
	}
	awaited := t.unheld(ctx, columns, judged[at], true)
	// A column that the newest files lack too is not new but unfilled.
	for _, date := range slices.Backward(t.dates) {
		if len(awaited) == 0 || !t.inputOf(ctx, date).empty() {
			unfilled := t.unheld(ctx, awaited, date, true)
			awaited = slices.DeleteFunc(awaited, func(name string) bool { return slices.Contains(unfilled, name) })
			break
		}
	}
	t.births = map[string]catalog.Period{}
	for i := 0; i < len(t.dates) && len(awaited) > 0; i++ {
		for _, name := range awaited {
			t.births[name] = t.dates[i]
		}
		awaited = t.unheld(ctx, awaited, t.dates[i], t.dates[i] >= judged[at])
	}
}

// unheld returns those of some columns that a period's files lack: all its files, or its oldest
// and newest. What cannot be read may hold anything, and so holds back no check.
func (t *table) unheld(ctx context.Context, columns []string, date catalog.Period, everyFile bool) []string {
	if len(columns) == 0 {
		return nil
	}
	in := t.inputOf(ctx, date)
	if in.err != nil || !in.scannable() {
		return nil
	}
	columns, files := slices.Clone(columns), in.files()
	if !everyFile && len(files) > 2 {
		files = []catalog.File{slices.MinFunc(files, byTime), slices.MaxFunc(files, byTime)}
	}
	for i := 0; i < len(files) && len(columns) > 0; i++ {
		held, err := parquetscan.Columns(ctx, t.FS.Open, files[i])
		if err != nil {
			return nil
		}
		columns = slices.DeleteFunc(columns, func(name string) bool { return (&catalog.Table{Columns: held}).Column(name) != nil })
	}
	return columns
}

// unborn returns the columns that start after a period.
func (t *table) unborn(date catalog.Period) map[string]catalog.Period {
	later := maps.Clone(t.births)
	maps.DeleteFunc(later, func(_ string, birth catalog.Period) bool { return birth <= date || date == catalog.Undated })
	return later
}
