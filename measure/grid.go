package measure

import "math"

// Ring returns the k ≥ 0 with spread·2^k ≤ |v−median| < spread·2^(k+1), where
// spread is P90−P10. It reports false for the core, the values closer than
// spread, and when spread is 0 or infinite. A distance that overflows counts as
// the largest double.
func Ring(v, median, spread float64) (k int, ok bool) {
	distance := min(math.Abs(v-median), math.MaxFloat64)
	if spread == 0 || distance < spread {
		return 0, false
	}
	// Exponents and fractions are exact; a logarithm is wrong just under a power of two.
	distanceFraction, distanceExponent := math.Frexp(distance)
	spreadFraction, spreadExponent := math.Frexp(spread)
	k = distanceExponent - spreadExponent
	if distanceFraction < spreadFraction {
		k--
	}
	return k, true
}

// The histogram's grid cuts each power of two from 2^-20 to 2^64 into four equal bins.
const (
	binShift = 50 // leaves a double's exponent and two bits of its fraction
	firstBin = (1023 - 20) << 2
	lastBin  = (1023 + 64) << 2
)

// Bin returns the histogram bin of a finite value. Bin 0 holds zero, bin 1 the
// magnitudes under 2^-20, and the last bin those from 2^64 up. Negative values
// mirror positive ones, so bins sort as their values do.
func Bin(v float64) int {
	if v == 0 {
		return 0
	}
	cell := int(math.Float64bits(math.Abs(v)) >> binShift)
	bin := min(max(cell, firstBin-1), lastBin) - firstBin + 2
	if v < 0 {
		return -bin
	}
	return bin
}

// BinEdges returns the ends of a bin. The end nearer to zero belongs to it.
func BinEdges(bin int) (low, high float64) {
	switch {
	case bin < 0:
		low, high = BinEdges(-bin)
		return -high, -low
	case bin == 0:
		return 0, 0
	}
	cell := uint64(bin + firstBin - 2)
	low, high = math.Float64frombits(cell<<binShift), math.Float64frombits((cell+1)<<binShift)
	if cell < firstBin {
		low = 0
	}
	if cell >= lastBin {
		high = math.MaxFloat64
	}
	return low, high
}
