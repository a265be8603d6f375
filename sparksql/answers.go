package sparksql

import (
	"slices"

	"dqsweep/catalog"
	"dqsweep/measure"
)

// accept turns a step's report into measurements.
func (s *step) accept(r *report) {
	p := s.plan
	s.done = true
	for _, f := range r.Faults {
		s.suffer(f)
	}
	if r.Failure != nil {
		p.fail(s.specs, s.periods, measure.Errorf(measure.QueryFailed, "Spark failed on %s: %s", s.Title, *r.Failure))
		return
	}
	for _, row := range r.Rows {
		period := catalog.Period(row.Period)
		if err := s.read(row, p.answers[period]); err != nil {
			p.fail([]int{row.Spec}, []catalog.Period{period}, measure.Errorf(measure.Internal, "%s: %v", s.Title, err))
		}
	}
	for _, period := range s.periods {
		if s.finish != nil {
			s.finish(p.answers[period])
		}
	}
}

// suffer fails the step's measurements that needed what a view left out.
func (s *step) suffer(f fault) {
	p := s.plan
	err := &measure.Error{Reason: f.Reason, Message: f.Message}
	for _, i := range s.specs {
		if f.View != p.own.View {
			if slices.ContainsFunc(p.others[i], func(other *source) bool { return other.View == f.View }) {
				p.fail([]int{i}, s.periods, err)
			}
			continue
		}
		if f.Column != "" && !slices.Contains(p.reads[i], f.Column) {
			continue
		}
		for _, period := range s.periods {
			if f.Period == nil || p.DateColumn != "" || slices.Contains(period.Window(p.Specs[i].Window), catalog.Period(*f.Period)) {
				p.fail([]int{i}, []catalog.Period{period}, err)
			}
		}
	}
}

// fail keeps a measurement's first error, which is nearest to the cause.
func (p *plan) fail(specs []int, periods []catalog.Period, err *measure.Error) {
	for _, period := range periods {
		for _, i := range specs {
			if measurements := p.answers[period]; measurements != nil && measurements[i].Err == nil {
				measurements[i].Err = err
			}
		}
	}
}

// remaining is what is left to run of a step: itself, or its parts once any of them has run.
func (s *step) remaining() []*step {
	isDone := func(part *step) bool { return part.done }
	switch {
	case s.done:
		return nil
	case slices.ContainsFunc(s.Parts, isDone):
		return slices.DeleteFunc(slices.Clone(s.Parts), isDone)
	}
	return []*step{s}
}

func (p *plan) remaining() (steps []*step) {
	for _, s := range p.steps {
		steps = append(steps, s.remaining()...)
	}
	return steps
}

// emitIfComplete hands over the task's outcomes, once.
func (p *plan) emitIfComplete(emit func(measure.Outcome)) {
	if p.emitted || len(p.remaining()) > 0 {
		return
	}
	p.emitted = true
	for _, period := range p.Periods {
		measurements := p.answers[period]
		for i, m := range measurements {
			if m.Err != nil {
				measurements[i] = measure.Measurement{Err: m.Err}
			}
		}
		emit(measure.Outcome{Task: p.Task, Period: period, Measurements: measurements})
	}
	p.answers = nil
}

func (b *batch) remaining() (steps []*step) {
	for _, p := range b.plans {
		steps = append(steps, p.remaining()...)
	}
	return steps
}

// abandon fails all that is left.
func (b *batch) abandon(err *measure.Error, emit func(measure.Outcome)) {
	for _, p := range b.plans {
		for _, s := range p.remaining() {
			s.done = true
			p.fail(s.specs, s.periods, err)
		}
		p.emitIfComplete(emit)
	}
}

// secondTry orders what a dead driver left, so that whatever killed it does the least harm if it
// does so again. Steps start in order, so the first few were running. Those go last, taken apart
// and with their other periods, and of them a user's SQL goes last of all.
func secondTry(left []*step, concurrency int) (steps, suspects []*step) {
	running := left[:min(concurrency, len(left))]
	var custom []*step
	for _, s := range left {
		apart := s.Parts
		if len(apart) == 0 {
			apart = []*step{s}
		}
		switch {
		case !slices.ContainsFunc(running, s.sameQuestion):
			steps = append(steps, s)
		case s.custom:
			custom = append(custom, apart...)
		default:
			suspects = append(suspects, apart...)
		}
	}
	return steps, append(suspects, custom...)
}

func (s *step) sameQuestion(other *step) bool {
	return s == other || s.custom && other.custom && s.plan == other.plan && slices.Equal(s.specs, other.specs)
}

// firstUndone returns nil if all are done.
func firstUndone(steps []*step) *step {
	for _, s := range steps {
		if len(s.remaining()) > 0 {
			return s
		}
	}
	return nil
}
