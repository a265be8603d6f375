package catalog

// Tags is what a column's comment, or the sheet, declares about it.
type Tags struct {
	Key     bool
	NotNull bool
	Period  bool
	Segment bool
	// Min and Max are inclusive bounds, as written. Either may be empty.
	Min, Max string
	In       []string
	Match    string
	// Ref is "database.table.column".
	Ref string
	// Skip names the checks that are turned off.
	Skip []string
}

// HasRange reports whether a bound is declared.
func (t Tags) HasRange() bool { return t.Min != "" || t.Max != "" }

// HasDomain reports whether the allowed values are declared.
func (t Tags) HasDomain() bool { return len(t.In) > 0 || t.Match != "" }
