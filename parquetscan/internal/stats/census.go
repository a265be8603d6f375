package stats

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// cellShift leaves a double's sign, its exponent and two bits of its fraction.
const cellShift = 50

// Census counts and sums finite doubles by their leading bits, which takes a third
// of the time of Sum.Add, in a table that suits only many values at once.
type Census struct {
	// cells follow the leading bits, with the sign moved to the end so that near magnitudes stay near.
	cells []struct{ count, low, high uint64 }
	first uint64
}

func cellOf(b uint64) uint64 { return b<<1>>cellShift&^1 | b>>63 }

// Reset makes room for magnitudes from one to another.
func (c *Census) Reset(least, greatest float64) {
	c.first = cellOf(math.Float64bits(least))
	n := int(cellOf(math.Float64bits(greatest))-c.first) + 2
	c.cells = slices.Grow(c.cells[:0], n)[:n]
	clear(c.cells)
}

// Add adds a value, given its bits.
func (c *Census) Add(b uint64) {
	cell := &c.cells[cellOf(b)-c.first]
	low, carry := bits.Add64(cell.low, b&(1<<cellShift-1), 0)
	cell.count, cell.low, cell.high = cell.count+1, low, cell.high+carry
}

// Cells returns the value nearest to zero that each occupied cell could hold, with its count.
func (c *Census) Cells() iter.Seq2[float64, int64] {
	return func(yield func(float64, int64) bool) {
		for i, cell := range c.cells {
			if cell.count > 0 && !yield(math.Float64frombits(c.leadingBits(i)), int64(cell.count)) {
				return
			}
		}
	}
}

func (c *Census) leadingBits(i int) uint64 {
	cell := c.first + uint64(i)
	return cell<<63 | cell>>1<<cellShift
}

// Mean returns the average, or 0 if there are no values.
func (c *Census) Mean() float64 {
	var sum Sum
	for i, cell := range c.cells {
		if cell.count == 0 {
			continue
		}
		exponent, mantissa, sign := split(c.leadingBits(i))
		high, low := bits.Mul64(mantissa, cell.count)
		low, carry := bits.Add64(low, cell.low, 0)
		sum.add(exponent, low, sign)
		sum.add(exponent+64, high+cell.high+carry, sign)
		sum.Count += int64(cell.count)
	}
	return sum.Mean()
}
