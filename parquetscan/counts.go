package parquetscan

import (
	"bytes"
	"math"
	"regexp"

	"dqsweep/catalog"
	"dqsweep/measure"
	"dqsweep/parquetscan/internal/cell"
	"dqsweep/parquetscan/internal/crew"
)

// counter is the gauge of the questions that count the rows which fail a test.
type counter struct {
	sampler
	count, nulls int64
	// test calls fault for each bad row of the question's column.
	test func(c *counter, b *batch, v *cell.Vector)
}

func counting(s setting, test func(*counter, *batch, *cell.Vector)) func(*scan) gauge {
	return func(*scan) gauge { return &counter{sampler: sampler{setting: &s}, test: test} }
}

func (c *counter) add(b *batch) { c.test(c, b, &b.columns[c.column]) }

func (c *counter) fault(b *batch, row int) {
	if c.count++; c.Samples > 0 {
		c.offerRow(nil, b, row)
	}
}

func (c *counter) merge(g gauge) {
	other := g.(*counter)
	c.count, c.nulls = c.count+other.count, c.nulls+other.nulls
	c.sampler.merge(&other.sampler)
}

func (c *counter) result(*crew.Worker) (measure.Measurement, error) {
	return measure.Measurement{Count: c.count, Nulls: c.nulls, Samples: c.samples(0)}, nil
}

func (*counter) release() {}

func isText(t catalog.Type) bool { return t.Kind == catalog.String || t.Kind == catalog.Char }

func nulls(s setting) func(*scan) gauge {
	text := isText(s.columnType())
	return counting(s, func(c *counter, b *batch, v *cell.Vector) {
		if !v.HasNulls && !text {
			return
		}
		for row, null := range v.Nulls {
			if null {
				c.nulls++
				c.fault(b, row)
			} else if text && len(v.Bytes[row]) == 0 {
				c.fault(b, row)
			}
		}
	})
}

func outside(s setting) (func(*scan) gauge, error) {
	// The ends stand in rows 0 and 1 of a vector, and as cells. An open end has no cell.
	var ends cell.Vector
	var cells [2][]byte
	ends.Reset(s.columnType(), 2)
	copy(ends.Ints, []int64{math.MinInt64, math.MaxInt64})
	copy(ends.Floats, []float64{math.Inf(-1), math.Inf(1)})
	for i, text := range []string{s.Min, s.Max} {
		if text == "" {
			continue
		}
		var err error
		if cells[i], err = cell.Parse(ends.Type, catalog.Value{Text: text}); err != nil {
			return nil, measure.Errorf(measure.BadDefinition, "the range of %s: %v", s.Column, err)
		}
		ends.Set(i, cells[i])
	}
	return counting(s, func(c *counter, b *batch, v *cell.Vector) {
		switch v.Layout {
		case cell.Integers:
			countOutside(c, b, v.Ints, v.Nulls, ends.Ints[0], ends.Ints[1])
		case cell.Reals:
			countOutside(c, b, v.Floats, v.Nulls, ends.Floats[0], ends.Floats[1])
		default:
			var value []byte
			for row, null := range v.Nulls {
				value = v.Append(value[:0], row)
				if !null && (bytes.Compare(value, cells[0]) < 0 || cells[1] != nil && bytes.Compare(value, cells[1]) > 0) {
					c.fault(b, row)
				}
			}
		}
	}), nil
}

func countOutside[T int64 | float64](c *counter, b *batch, values []T, nulls []bool, low, high T) {
	for row, value := range values {
		if inside := low <= value && value <= high; !inside && !nulls[row] { // NaN is never inside
			c.fault(b, row)
		}
	}
}

func unlisted(s setting) (func(*scan) gauge, error) {
	listed := map[string]bool{}
	for _, text := range s.In {
		// A listed value that the column cannot hold admits nothing.
		if value, err := cell.Parse(s.columnType(), catalog.Value{Text: text}); err == nil {
			listed[string(value)] = true
		}
	}
	if s.Match == "" && len(s.In) > 0 {
		return counting(s, lookUp(listed, (*cell.Vector).Append)), nil
	}
	pattern, err := regexp.Compile(s.Match)
	if err != nil {
		return nil, measure.Errorf(measure.BadDefinition, "the pattern of %s: %v", s.Column, err)
	}
	// The longest match is the whole text if any is; wrapping the pattern in anchors would break on \Q.
	pattern.Longest()
	return counting(s, func(c *counter, b *batch, v *cell.Vector) {
		// Matching is slow, and the values of a batch tend to repeat.
		const remembered = 512
		allowed := map[string]bool{}
		var value []byte
		for row, null := range v.Nulls {
			if null {
				continue
			}
			value = v.Append(value[:0], row)
			ok, known := allowed[string(value)]
			if !known {
				text := v.Text(row)
				found := pattern.FindStringIndex(text)
				ok = (len(s.In) == 0 || listed[string(value)]) && (s.Match == "" || found != nil && found[1]-found[0] == len(text))
				if len(allowed) < remembered {
					allowed[string(value)] = ok
				}
			}
			if !ok {
				c.fault(b, row)
			}
		}
	}), nil
}

// encoder appends the form in which a row's value is looked up.
type encoder func(v *cell.Vector, dst []byte, row int) []byte

// lookUp returns the test that a value is among some.
func lookUp(allowed map[string]bool, encode encoder) func(*counter, *batch, *cell.Vector) {
	return func(c *counter, b *batch, v *cell.Vector) {
		var value []byte
		for row, null := range v.Nulls {
			if null {
				continue
			}
			if value = encode(v, value[:0], row); !allowed[string(value)] {
				c.fault(b, row)
			}
		}
	}
}
