package checks

// Rule changes the severity or tolerance of the checks that it matches.
type Rule struct{}

// Window makes duplicates look back across periods.
type Window struct{}

// Custom is a hand-written check.
type Custom struct{}
