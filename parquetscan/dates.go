package parquetscan

import (
	"math"
	"slices"
	"time"

	"dqsweep/catalog"
	"dqsweep/parquetscan/internal/cell"
	"dqsweep/parquetscan/internal/parquetfile"
)

// noDay is the day of a NULL.
const noDay = math.MinInt64

// clock turns seconds from 1970 into days from 1970, as a zone counts them.
type clock struct {
	zone *time.Location
	// The zone keeps one offset from one second until another.
	from, until, offset int64
}

func (s *scan) clock() clock {
	if s.Table.Columns[s.dateColumn].Type.Kind == catalog.Timestamp {
		return clock{zone: s.Zone}
	}
	return clock{zone: time.UTC}
}

func (c *clock) day(seconds int64) int64 {
	if seconds < c.from || seconds >= c.until {
		moment := time.Unix(seconds, 0).In(c.zone)
		_, offset := moment.Zone()
		from, until := moment.ZoneBounds()
		c.from, c.until, c.offset = from.Unix(), until.Unix(), int64(offset)
		if until.IsZero() {
			c.until = math.MaxInt64
		}
	}
	seconds += c.offset
	if seconds < 0 {
		seconds -= cell.SecondsPerDay - 1
	}
	return seconds / cell.SecondsPerDay
}

func periodOf(day int64) catalog.Period {
	if day == noDay {
		return catalog.Undated
	}
	return catalog.Day(time.Unix(day*cell.SecondsPerDay, 0).UTC())
}

// deliverByDate sorts out the batch that was read by the dates of its rows.
func (s *scan) deliverByDate(sh *share, d *desk, origins []origin) {
	dates, clock := d.read.columns[s.dateColumn].Flat(), s.clock()
	var routes []*route
	var r *route
	var previous int64
	for row, day := range dates.Ints {
		if dates.Nulls[row] {
			day = noDay
		} else if dates.Layout == cell.Times {
			day = clock.day(day)
		}
		if r == nil || day != previous {
			r, previous = s.routeOfDay(sh, day), day
		}
		if r.own < 0 && len(r.later) == 0 {
			continue
		}
		if len(r.rows) == 0 {
			routes = append(routes, r)
		}
		r.rows = append(r.rows, uint32(row))
	}
	d.gathered.widen(s.Table)
	for _, r := range routes {
		b := &d.read
		if len(r.rows) < b.rows {
			b, d.gathered.rows = &d.gathered, len(r.rows)
			for _, o := range origins {
				b.columns[o.position].Gather(&d.read.columns[o.position], r.rows)
			}
		}
		r.rows = r.rows[:0]
		s.deliver(sh, r, b)
	}
}

// maxRoutes bounds what a column of wild dates can make a worker remember.
const maxRoutes = 1 << 16

func (s *scan) routeOfDay(sh *share, day int64) *route {
	r := sh.routes[day]
	if r == nil {
		if len(sh.routes) == 0 || len(sh.routes) > maxRoutes {
			sh.routes = map[int64]*route{}
		}
		period := periodOf(day)
		r, sh.first = s.routeOf(period), earlier(sh.first, period)
		sh.routes[day] = r
	}
	return r
}

// passOver reports whether the footer proves that a row group has no row that the scan needs.
func (s *scan) passOver(sh *share, footer *parquetfile.Footer, group int) bool {
	field := footer.Field(s.Table.Columns[s.dateColumn].Name)
	if field == nil {
		return false
	}
	span, known := footer.Span(group, field)
	if !known || span.MayHaveNulls && s.periods[0] == catalog.Undated {
		return false
	}
	clock, window := s.clock(), 0
	for _, q := range s.questions {
		window = max(window, q.window)
	}
	// A clock that is put back can date a row a day outside the group's ends.
	var slack int64
	if clock.zone != time.UTC {
		slack = 1
	}
	earliest := clock.day(span.Earliest)
	from, to := periodOf(earliest-slack), periodOf(clock.day(span.Latest)+slack+int64(window))
	next, _ := slices.BinarySearch(s.periods, from)
	if from == catalog.Undated || to == catalog.Undated || next < len(s.periods) && s.periods[next] <= to {
		return false
	}
	sh.first = earlier(sh.first, periodOf(earliest))
	return true
}
