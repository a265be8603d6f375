package stats

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"dqsweep/parquetscan/internal/cell"
)

// cellShift leaves a double's sign, its exponent and two bits of its fraction.
const cellShift, restMask = 50, 1<<50 - 1

// Census counts and sums finite doubles by their leading bits, which takes a third
// of the time of Sum.Add, in a table that suits only many values at once.
type Census struct {
	// cells follow the leading bits, with the sign moved to the end so that near magnitudes stay near.
	cells []tally
	first uint64
}

// tally counts some values, and sums the bits after their leading ones.
type tally struct{ count, low, high uint64 }

func (t *tally) add(other tally) {
	low, carry := bits.Add64(t.low, other.low, 0)
	t.count, t.low, t.high = t.count+other.count, low, t.high+other.high+carry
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
	for singles := range slices.Chunk(block.Singles, stride) {
		if !c.addAlike(singles) {
			zeros += c.addEach(singles)
		}
	}
	for _, each := range block.Counted {
		b := math.Float64bits(cell.Unorder(each.Number))
		high, low := bits.Mul64(b&restMask, uint64(each.Count))
		c.cells[cellOf(b)-c.first].add(tally{uint64(each.Count), low, high})
		if b == 0 {
			zeros += each.Count
		}
	}
	return zeros
}

// addAlike adds a stride of values if they are all in one positive cell, as coordinates are.
// One by one, each would wait for the cell that the last has just written.
func (c *Census) addAlike(orders []uint64) bool {
	first := orders[0]
	if first>>cellShift <= 1<<63>>cellShift || (first^orders[len(orders)/2]|first^orders[len(orders)-1])>>cellShift != 0 {
		return false
	}
	var sum, differing uint64
	for _, order := range orders {
		sum, differing = sum+order, differing|(order^first)
	}
	if differing>>cellShift != 0 {
		return false
	}
	n := uint64(len(orders))
	c.cells[cellOf(first^1<<63)-c.first].add(tally{count: n, low: sum - n*(first&^restMask)})
	return true
}

func (c *Census) addEach(orders []uint64) (zeros int64) {
	cells, first := c.cells, c.first
	for _, order := range orders {
		b := math.Float64bits(cell.Unorder(order))
		cells[cellOf(b)-first].add(tally{count: 1, low: b & restMask})
		if b == 0 {
			zeros++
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
