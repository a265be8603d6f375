package measure

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRingsAreExactAtTheirEdges(t *testing.T) {
	for _, spread := range []float64{1, 0.1, 3e-300, 7e200} {
		for k := range 200 {
			edge := math.Ldexp(spread, k)
			at, _ := Ring(edge, 0, spread)
			under, outsideCore := Ring(-math.Nextafter(edge, 0), 0, spread)
			if at != k || outsideCore != (k > 0) || outsideCore && under != k-1 {
				t.Fatalf("spread %g, ring %d: got %d at its edge and %d under it", spread, k, at, under)
			}
		}
	}
}

func TestABinHoldsItsValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		v := math.Ldexp(random.NormFloat64(), random.IntN(200)-100)
		if low, high := BinEdges(Bin(v)); v < low || v > high {
			t.Fatalf("%g is in the bin %g..%g", v, low, high)
		}
	}
}
