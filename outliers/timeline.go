package outliers

import (
	"math"
	"time"
)

// Memory is how many earlier periods a baseline can use: fourteen weeks, which
// hold three month starts.
const Memory = 98

const (
	week = 7
	year = 12
	// minPeriods is the least history from which a spread can be told.
	minPeriods = 6
	// minWeeks is the fewest earlier days of one weekday that outvote a bad one.
	minWeeks = 3
	minYears = 2
	// likePeriods is how many weeks, or years, shape the pattern of a cycle.
	likePeriods = 8
)

// Timeline places a judged period after the periods of its history. One Timeline
// serves every series that was measured in those periods.
type Timeline struct {
	monthly bool
	// ages say how many days, or months, before the judged period each one was.
	ages []int
	// twins mark the periods at the judged one's place in the month, or in the year.
	twins []bool
	// peaks is set if the judged period is one at which regular peaks are common.
	peaks bool
}

// Days returns the timeline of a day. The earlier days are ascending, and may have gaps.
func Days(earlier []time.Time, judged time.Time) *Timeline {
	t := &Timeline{peaks: placeInMonth(judged) <= 1}
	for _, day := range earlier {
		t.ages = append(t.ages, int(math.Round(judged.Sub(day).Hours()/24)))
		t.twins = append(t.twins, placeInMonth(day) == placeInMonth(judged))
	}
	return t
}

// Months returns the timeline of a month. The earlier months are ascending, and may have gaps.
func Months(earlier []time.Time, judged time.Time) *Timeline {
	t := &Timeline{monthly: true, peaks: true}
	for _, month := range earlier {
		age := (judged.Year()-month.Year())*year + int(judged.Month()-month.Month())
		t.ages = append(t.ages, age)
		t.twins = append(t.twins, age%year == 0)
	}
	return t
}

// placeInMonth returns the day of the month, or 0 for its last day.
func placeInMonth(day time.Time) int {
	if day.Day() >= 28 && day.AddDate(0, 0, 1).Day() == 1 {
		return 0
	}
	return day.Day()
}

// Like returns the positions, ascending, of the latest periods that are like the
// judged one: up to eight of its weekday, or of any kind if the periods are months
// or lie weeks apart. If they are too few, need says how many more periods it takes.
func (t *Timeline) Like() (positions []int, need int) {
	cycle, need := t.cycle(t.ages)
	for i, age := range t.ages {
		if t.monthly || age%cycle == 0 {
			positions = append(positions, i)
		}
	}
	return positions[max(0, len(positions)-likePeriods):], need
}

// cycle returns the length of the pattern that a history with these ages can show,
// and how many more periods it needs before it can be used.
func (t *Timeline) cycle(ages []int) (length, need int) {
	length, span, like := week, 0, 0
	if t.monthly {
		length = year
	}
	for _, age := range ages {
		if span = max(span, age); age%length == 0 {
			like++
		}
	}
	need = max(0, minPeriods-len(ages))
	switch {
	case t.monthly && like >= minYears && len(ages) >= minYears*year, !t.monthly && like >= minWeeks:
		return length, need
	case t.monthly, span >= likePeriods*week && span > 4*len(ages):
		return 1, need // too sparse for a pattern ever to show
	case span < minWeeks*week:
		return length, max(need, minWeeks*week-span)
	}
	return length, max(need, (minWeeks-like)*week)
}

// settling is how many periods a new level takes to become the expected one.
func (t *Timeline) settling() int {
	if t.monthly {
		return 3
	}
	return week
}
