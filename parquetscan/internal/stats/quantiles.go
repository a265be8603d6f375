package stats

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"dqsweep/parquetscan/internal/buffers"
	"dqsweep/parquetscan/internal/simd"
)

// Counted is a number that occurs several times.
type Counted struct {
	Number uint64
	Count  int64
}

// Block is some numbers: those that occur once each, and those with counts.
type Block struct {
	Singles []uint64
	Counted []Counted
}

func (b Block) entries() int64 { return int64(len(b.Singles) + len(b.Counted)) }

// Values makes one pass over some numbers, a block at a time.
type Values func(visit func(Block)) error

// Span describes some numbers.
type Span struct {
	// Entries is at least how many singles and counted numbers there are.
	Entries  int64
	Min, Max uint64
}

const (
	// binBits gives the most bins into which one pass cuts a span.
	binBits = 14
	// maxSorted is the most entries that are quicker to sort than to narrow again.
	maxSorted = 32
	// stride is how many singles stay in the cache while every search looks at them.
	stride = 2048
)

// Select returns the numbers at some ascending sorted positions, counted from 0.
// Each pass narrows a position to one bin, until at most limit entries are left, to be kept.
func Select(values Values, all Span, positions []int64, limit int64) ([]uint64, error) {
	found := make([]uint64, len(positions))
	searches := []*search{{Span: all, positions: slices.Clone(positions), found: found}}
	for {
		searches = slices.DeleteFunc(searches, (*search).settle)
		if len(searches) == 0 {
			return found, nil
		}
		for _, s := range searches {
			s.prepare(max(limit, maxSorted))
		}
		err := values(func(block Block) {
			for singles := range slices.Chunk(block.Singles, stride) {
				for _, s := range searches {
					s.takeSingles(singles, s.Span == all)
				}
			}
			for _, s := range searches {
				s.takeCounted(block.Counted)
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

// search looks for some positions among the numbers within a span.
type search struct {
	Span
	positions []int64
	found     []uint64

	// A pass fills either kept, or bins and what it learns of the span.
	kept  Block
	bins  []int64
	shift int
	seen  Span
}

// settle fills in the answers if the span leaves no choice, and reports whether it did.
func (s *search) settle() bool {
	for i := 0; i < len(s.found) && s.Min == s.Max; i++ {
		s.found[i] = s.Min
	}
	return s.Min == s.Max
}

func (s *search) prepare(limit int64) {
	if s.Entries <= limit {
		s.kept.Singles = buffers.Numbers[uint64](int(s.Entries))[:0]
		return
	}
	s.shift = max(bits.Len64(s.Max-s.Min)-min(binBits, bits.Len64(uint64(s.Entries))-1), 0)
	s.bins, s.seen = buffers.Numbers[int64](int((s.Max-s.Min)>>s.shift+1)), Span{Min: math.MaxUint64}
	clear(s.bins)
}

func (s *search) takeSingles(singles []uint64, allWithin bool) {
	bins, low, shift := s.bins, s.Min, s.shift&63
	if allWithin && bins != nil {
		for _, v := range singles {
			bins[(v-low)>>shift]++
		}
		s.seen = s.Span
		return
	}
	room := buffers.Numbers[int32](stride)
	defer buffers.PutNumbers(room)
	within := simd.Within(room, singles, s.Min, s.Max)
	if bins == nil {
		kept := s.kept.Singles
		for _, i := range within {
			kept = append(kept, singles[i])
		}
		s.kept.Singles = kept
		return
	}
	least, greatest := s.seen.Min, s.seen.Max
	for _, i := range within {
		v := singles[i]
		bins[(v-low)>>shift]++
		least, greatest = min(least, v), max(greatest, v)
	}
	s.seen = Span{s.seen.Entries + int64(len(within)), least, greatest}
}

func (s *search) takeCounted(counted []Counted) {
	for _, c := range counted {
		switch {
		case c.Number-s.Min > s.Max-s.Min:
		case s.bins == nil:
			s.kept.Counted = append(s.kept.Counted, c)
		default:
			s.bins[(c.Number-s.Min)>>s.shift] += c.Count
			s.seen = Span{s.seen.Entries + 1, min(s.seen.Min, c.Number), max(s.seen.Max, c.Number)}
		}
	}
}

// pick finds the positions among the numbers that were kept.
func (s *search) pick() {
	defer buffers.PutNumbers(s.kept.Singles)
	if s.Entries = s.kept.entries(); s.Entries > maxSorted {
		inMemory := func(visit func(Block)) error { visit(s.kept); return nil }
		found, _ := Select(inMemory, s.Span, s.positions, maxSorted) // that pass cannot fail
		copy(s.found, found)
		return
	}
	sorted := append(make([]Counted, 0, maxSorted), s.kept.Counted...)
	for _, v := range s.kept.Singles {
		sorted = append(sorted, Counted{v, 1})
	}
	slices.SortFunc(sorted, func(a, b Counted) int { return cmp.Compare(a.Number, b.Number) })
	var below int64
	for i, position := range s.positions {
		for ; below+sorted[0].Count <= position; sorted = sorted[1:] {
			below += sorted[0].Count
		}
		s.found[i] = sorted[0].Number
	}
}

// narrow returns the searches that are left after a pass.
func (s *search) narrow() (narrower []*search) {
	if s.bins == nil {
		s.pick()
		return nil
	}
	defer buffers.PutNumbers(s.bins)
	var below int64
	for bin, first := 0, 0; first < len(s.positions); bin++ {
		count, last := s.bins[bin], first
		for ; last < len(s.positions) && s.positions[last] < below+count; last++ {
			s.positions[last] -= below
		}
		if last > first {
			low := s.Min + uint64(bin)<<s.shift
			span := Span{min(count, s.seen.Entries), max(low, s.seen.Min), low + min(1<<s.shift-1, s.seen.Max-low)}
			narrower = append(narrower, &search{Span: span, positions: s.positions[first:last], found: s.found[first:last]})
		}
		below, first = below+count, last
	}
	return narrower
}
