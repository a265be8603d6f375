package stats

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"dqsweep/parquetscan/internal/cell"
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

// Add adds values, given as their cell.Order, and returns how many are zero.
func (c *Census) Add(block Block) (zeros int64) {
	cells, first := c.cells, c.first
	for _, order := range block.Singles {
		b := math.Float64bits(cell.Unorder(order))
		into := &cells[cellOf(b)-first]
		low, carry := bits.Add64(into.low, b&(1<<cellShift-1), 0)
		if into.count, into.low = into.count+1, low; carry != 0 {
			into.high++
		}
		if b == 0 {
			zeros++
		}
	}
	for _, each := range block.Counted {
		b := math.Float64bits(cell.Unorder(each.Number))
		into := &cells[cellOf(b)-first]
		high, low := bits.Mul64(b&(1<<cellShift-1), uint64(each.Count))
		low, carry := bits.Add64(into.low, low, 0)
		into.count, into.low, into.high = into.count+uint64(each.Count), low, into.high+high+carry
		if b == 0 {
			zeros += each.Count
		}
	}
	return zeros
}

// Cells returns the value nearest to zero that each occupied cell could hold, with its count.
func (c *Census) Cells() iter.Seq2[float64, int64] {
	return func(yield func(float64, int64) bool) {
		for i, each := range c.cells {
			if each.count > 0 && !yield(math.Float64frombits(c.leadingBits(i)), int64(each.count)) {
				return
			}
		}
	}
}

func (c *Census) leadingBits(i int) uint64 {
	leading := c.first + uint64(i)
	return leading<<63 | leading>>1<<cellShift
}

// Mean returns the average, or 0 if there are no values.
func (c *Census) Mean() float64 {
	var sum Sum
	for i, each := range c.cells {
		if each.count == 0 {
			continue
		}
		exponent, mantissa, sign := split(c.leadingBits(i))
		high, low := bits.Mul64(mantissa, each.count)
		low, carry := bits.Add64(low, each.low, 0)
		sum.add(exponent, low, sign)
		sum.add(exponent+64, high+each.high+carry, sign)
		sum.Count += int64(each.count)
	}
	return sum.Mean()
}
