package stats

import (
	"math"
	"math/bits"
	"slices"
)

// Values makes one pass over some numbers, a block at a time.
type Values func(visit func(block []uint64)) error

// Span describes some numbers.
type Span struct {
	Count    int64
	Min, Max uint64
}

// binBits gives the most bins into which one pass cuts a span.
const binBits = 14

// Select returns the numbers at some ascending sorted positions, counted from 0.
// Each pass narrows a position to one bin, until at most limit numbers are left, to be kept.
func Select(values Values, all Span, positions []int64, limit int64) ([]uint64, error) {
	found := make([]uint64, len(positions))
	searches := []*search{{Span: all, positions: positions, found: found}}
	for {
		searches = slices.DeleteFunc(searches, (*search).settle)
		if len(searches) == 0 {
			return found, nil
		}
		for _, s := range searches {
			s.prepare(limit)
		}
		err := values(func(block []uint64) {
			for _, s := range searches {
				s.take(block)
			}
		})
		if err != nil {
			return nil, err
		}
		var narrower []*search
		for _, s := range searches {
			narrower = append(narrower, s.narrow()...)
		}
		searches = narrower
	}
}

// search looks for some positions within a span, of which below numbers fall short.
type search struct {
	Span
	below     int64
	positions []int64
	found     []uint64

	// A pass fills either kept, or bins and the ends that the numbers really have.
	kept            []uint64
	bins            []int64
	shift           int
	least, greatest uint64
}

// settle fills in the answers if the span leaves no choice, and reports whether it did.
func (s *search) settle() bool {
	for i := 0; i < len(s.found) && s.Min == s.Max; i++ {
		s.found[i] = s.Min
	}
	return s.Min == s.Max
}

func (s *search) prepare(limit int64) {
	if s.Count <= limit {
		s.kept = make([]uint64, 0, s.Count)
		return
	}
	s.shift = max(bits.Len64(s.Max-s.Min)-min(binBits, bits.Len64(uint64(s.Count))), 0)
	s.bins, s.least = make([]int64, (s.Max-s.Min)>>s.shift+1), math.MaxUint64
}

func (s *search) take(block []uint64) {
	low, width := s.Min, s.Max-s.Min
	if s.bins == nil {
		kept, n := s.kept[:cap(s.kept)], len(s.kept)
		for _, v := range block {
			if v-low <= width {
				kept[n] = v
				n++
			}
		}
		s.kept = kept[:n]
		return
	}
	bins, shift, least, greatest := s.bins, s.shift&63, s.least, s.greatest
	for _, v := range block {
		if v-low <= width {
			bins[(v-low)>>shift]++
			least, greatest = min(least, v), max(greatest, v)
		}
	}
	s.least, s.greatest = least, greatest
}

// maxSorted is the most numbers that are quicker to sort than to narrow again.
const maxSorted = 512

// pick finds the positions among the numbers that were kept.
func (s *search) pick() {
	positions := slices.Clone(s.positions)
	for i := range positions {
		positions[i] -= s.below
	}
	if len(s.kept) > maxSorted {
		inMemory := func(visit func([]uint64)) error { visit(s.kept); return nil }
		found, _ := Select(inMemory, s.Span, positions, maxSorted) // that pass cannot fail
		copy(s.found, found)
		return
	}
	slices.Sort(s.kept)
	for i, position := range positions {
		s.found[i] = s.kept[position]
	}
}

// narrow returns the searches that are left after a pass.
func (s *search) narrow() (narrower []*search) {
	if s.bins == nil {
		s.pick()
		return nil
	}
	below, first := s.below, 0
	for bin, count := range s.bins {
		last := first
		for last < len(s.positions) && s.positions[last] < below+count {
			last++
		}
		if last > first {
			low := s.Min + uint64(bin)<<s.shift
			span := Span{Count: count, Min: max(low, s.least), Max: low + min(1<<s.shift-1, s.greatest-low)}
			narrower = append(narrower, &search{Span: span, below: below, positions: s.positions[first:last], found: s.found[first:last]})
		}
		below, first = below+count, last
	}
	return narrower
}
