package checks

import (
	"dqsweep/catalog"
	"dqsweep/measure"
)

// BeforeFirstPeriod is the reason of a skip for a date that precedes the table.
const BeforeFirstPeriod = "before_first_period"

func rowChecks(*Subject) []Check {
	return []Check{{Kind: "rows", Specs: []measure.Spec{{Kind: measure.Rows}}, always: true, judge: judgeRows}}
}

// TooEarly reports whether the period precedes the table's first.
func (e Evidence) TooEarly() bool { return e.First != catalog.Undated && e.Period < e.First }

func judgeRows(evidence Evidence) []Verdict {
	switch rows := evidence.Measurements[rowsSlot].Rows; {
	case rows > 0:
		return []Verdict{{Status: Pass, Value: float64(rows), Message: "the period has rows"}}
	case evidence.TooEarly():
		return []Verdict{{Status: Skip, Reason: BeforeFirstPeriod, Message: "the table starts on " + evidence.First.String()}}
	case evidence.Missing:
		return []Verdict{{Status: Fail, Message: "the partition is missing"}}
	}
	return []Verdict{{Status: Fail, Message: "the period has no rows"}}
}
