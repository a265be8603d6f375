// Package stats computes exact statistics of doubles, whatever their order and number.
package stats

import (
	"math"
	"math/big"
	"slices"
)

// Sum adds finite doubles without rounding, so that a mean does not depend on
// how the rows were split among files and workers.
type Sum struct {
	Count int64
	// limbs[i] counts units of 2^(32·(base+i)−1075). Only the limbs in use exist.
	limbs []int64
	base  int
}

// A limb takes 32 bits at a time, so it cannot overflow between two carries.
const carryEvery = 1 << 28

// Add adds a finite value.
func (s *Sum) Add(v float64) {
	if s.Count++; s.Count%carryEvery == 0 {
		s.carry()
	}
	if v != 0 {
		s.add(split(math.Float64bits(v)))
	}
}

// split takes apart a double, which is sign·mantissa·2^(exponent−1075).
func split(b uint64) (exponent int, mantissa uint64, sign int64) {
	exponent, mantissa = int(b>>52&0x7FF), b&(1<<52-1)
	if exponent > 0 {
		mantissa |= 1 << 52
	}
	return max(exponent, 1), mantissa, int64(b)>>63 | 1
}

func (s *Sum) add(exponent int, mantissa uint64, sign int64) {
	at := exponent>>5 - s.base
	if at < 0 || at+3 > len(s.limbs) {
		s.reach(exponent>>5, 3)
		at = exponent>>5 - s.base
	}
	limbs, shift := s.limbs[at:at+3], uint(exponent&31)
	upper := mantissa >> (32 - shift)
	limbs[0] += sign * int64(uint32(mantissa<<shift))
	limbs[1] += sign * int64(uint32(upper))
	limbs[2] += sign * int64(upper>>32)
}

// reach makes n limbs exist from the given one.
func (s *Sum) reach(first, n int) {
	if len(s.limbs) == 0 {
		s.base = first
	}
	if first < s.base {
		s.limbs, s.base = slices.Insert(s.limbs, 0, make([]int64, s.base-first)...), first
	}
	if lacking := first + n - s.base - len(s.limbs); lacking > 0 {
		s.limbs = append(s.limbs, make([]int64, lacking)...)
	}
}

func (s *Sum) carry() {
	for i := 0; i < len(s.limbs); i++ {
		if excess := s.limbs[i] / (1 << 32); excess != 0 {
			s.reach(s.base+i, 2)
			s.limbs[i] -= excess << 32
			s.limbs[i+1] += excess
		}
	}
}

// Merge adds another sum's values.
func (s *Sum) Merge(other *Sum) {
	if s.Count += other.Count; len(other.limbs) == 0 {
		return
	}
	s.reach(other.base, len(other.limbs))
	for i, limb := range other.limbs {
		s.limbs[other.base-s.base+i] += limb
	}
	s.carry()
}

// Mean returns the average, or 0 if there are no values.
func (s *Sum) Mean() float64 {
	if s.Count == 0 {
		return 0
	}
	total := new(big.Int)
	for _, limb := range slices.Backward(s.limbs) {
		total.Add(total.Lsh(total, 32), big.NewInt(limb))
	}
	mean := new(big.Float).SetPrec(53).Quo(new(big.Float).SetInt(total), new(big.Float).SetInt64(s.Count))
	nearest, _ := mean.SetMantExp(mean, 32*s.base-1075).Float64()
	return nearest + 0
}
