package runner

import (
	"context"

	"dqsweep/catalog"
	"dqsweep/internal/checks"
	"dqsweep/internal/sheet"
	"dqsweep/measure"
	"dqsweep/planner"
)

// TablePlan is what a run would do with one table.
type TablePlan struct {
	Table string
	// Dating says how the table falls into periods.
	Dating      string
	Checks      []checks.Check
	Assignments []planner.Assignment
	// Origins say where each tag came from.
	Origins []sheet.Origin
	// Empty lists the periods that have no files.
	Empty []catalog.Period
	// Errors are those met in describing or listing the table.
	Errors []*measure.Error
}

// Plan tells what Run would do with an empty store. It reads no rows.
func Plan(ctx context.Context, options Options, request Request) ([]TablePlan, error) {
	options.Store = nil
	r, err := newRun(ctx, options, request)
	if err != nil {
		return nil, err
	}
	tables, err := r.prepare(ctx)
	if err != nil {
		return nil, err
	}
	plans := make([]TablePlan, len(tables))
	for i, t := range tables {
		plans[i] = t.plan()
	}
	return plans, nil
}

func (t *table) plan() TablePlan {
	if t.err != nil {
		return TablePlan{Table: t.name, Errors: []*measure.Error{t.err}}
	}
	plan := TablePlan{Table: t.name, Dating: t.dating.String(), Checks: t.suite.Checks, Assignments: t.assign()}
	plan.Origins = t.Sheet.Origins(t.description, t.Separator)
	told := map[measure.Error]bool{}
	for _, p := range t.queue {
		switch in := t.inputs[p.date]; {
		case in.err != nil && !told[*in.err]:
			told[*in.err] = true
			plan.Errors = append(plan.Errors, in.err)
		case in.err == nil && in.empty() && p.date != catalog.Undated:
			plan.Empty = append(plan.Empty, p.date)
		}
	}
	return plan
}
