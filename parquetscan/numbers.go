package parquetscan

import (
	"cmp"
	"encoding/binary"
	"math"
	"sync"

	"github.com/apache/arrow/go/v17/arrow"

	"dqsweep/measure"
	"dqsweep/parquetscan/internal/buffers"
	"dqsweep/parquetscan/internal/cell"
	"dqsweep/parquetscan/internal/crew"
	"dqsweep/parquetscan/internal/spool"
	"dqsweep/parquetscan/internal/stats"
)

// numberGauge answers Numbers. It keeps the finite values, each as its cell.Order.
type numberGauge struct {
	job    *job
	column int
	orders spool.Spool
	span   stats.Span

	nan, posInf, negInf int64
	// The rank of a sample is its order in lowest, and the complement of that in highest.
	lowest, highest sampler
}

const rankSize = 8

func numbers(s setting) func(*scan) gauge {
	return func(in *scan) gauge {
		return &numberGauge{job: in.job, column: s.column, span: stats.Span{Min: math.MaxUint64}, lowest: sampler{setting: &s}, highest: sampler{setting: &s}}
	}
}

func (g *numberGauge) add(b *batch) {
	v := &b.columns[g.column]
	values, scratch := v.Doubles(), buffers.Get(8*b.rows)
	defer buffers.Put(scratch)
	orders, nulls, n := arrow.GetData[uint64](scratch), v.Nulls[:len(values)], 0
	for row := 0; row < len(values); row++ {
		low, high := g.ordinary()
		row, n = keepOrdinary(orders, n, values, nulls, row, low, high)
		if row < len(values) && g.note(b, row, values[row]) {
			orders[n] = cell.Order(values[row])
			n++
		}
	}
	g.span.Count += int64(n)
	g.orders.Append(b.store, scratch[:8*n])
}

// keepOrdinary adds values to the first n orders, from a row on, and stops at one that is not ordinary.
// It makes no call, so its loop stays in registers.
func keepOrdinary(orders []uint64, n int, values []float64, nulls []bool, row int, low, high uint64) (stop, kept int) {
	for ; row < len(values); row++ {
		if nulls[row] {
			continue
		}
		order := cell.Order(values[row])
		if order <= low || order >= high {
			break
		}
		orders[n] = order
		n++
	}
	return row, n
}

// ordinary returns the orders between which a value is finite, and neither an end nor a sample.
func (g *numberGauge) ordinary() (low, high uint64) {
	switch {
	case g.lowest.Samples == 0:
		return g.span.Min, g.span.Max
	case !g.lowest.full():
		return math.MaxUint64, 0
	}
	last := g.lowest.Samples - 1
	return binary.BigEndian.Uint64(g.lowest.kept[last]), ^binary.BigEndian.Uint64(g.highest.kept[last])
}

// note deals with a value that is not ordinary, and reports whether it is finite.
func (g *numberGauge) note(b *batch, row int, value float64) bool {
	switch {
	case math.IsNaN(value):
		g.nan++
	case math.IsInf(value, 1):
		g.posInf++
	case math.IsInf(value, -1):
		g.negInf++
	default:
		var rank [rankSize]byte
		order := cell.Order(value)
		low, high := g.ordinary()
		g.span.Min, g.span.Max = min(g.span.Min, order), max(g.span.Max, order)
		if order <= low {
			g.lowest.offerRow(binary.BigEndian.AppendUint64(rank[:0], order), b, row)
		}
		if order >= high {
			g.highest.offerRow(binary.BigEndian.AppendUint64(rank[:0], ^order), b, row)
		}
		return true
	}
	return false
}

func (g *numberGauge) merge(another gauge) {
	other := another.(*numberGauge)
	g.orders.Take(&other.orders)
	g.span = stats.Span{Count: g.span.Count + other.span.Count, Min: min(g.span.Min, other.span.Min), Max: max(g.span.Max, other.span.Max)}
	g.nan, g.posInf, g.negInf = g.nan+other.nan, g.posInf+other.posInf, g.negInf+other.negInf
	g.lowest.merge(&other.lowest)
	g.highest.merge(&other.highest)
}

func (g *numberGauge) pass(visit func(orders []uint64)) error {
	blocks, err := g.orders.Blocks()
	if err == nil {
		err = spool.Each(blocks, func(records []byte) bool {
			visit(arrow.GetData[uint64](records))
			return g.job.ctx.Err() == nil
		})
	}
	if err != nil {
		return err
	}
	return g.job.ctx.Err()
}

func (g *numberGauge) result(*crew.Worker) (measure.Measurement, error) {
	n := g.span.Count
	d := &measure.Distribution{Finite: n, NaN: g.nan, PosInf: g.posInf, NegInf: g.negInf}
	if n == 0 {
		return measure.Measurement{Distribution: d}, nil
	}
	position := func(tenths int64) int64 { return (tenths*n+9)/10 - 1 }
	limit := min(n/16, int64(g.job.grouper.Memory/64))
	quantiles, err := stats.Select(g.pass, g.span, []int64{position(1), position(5), position(9)}, limit)
	if err != nil {
		return measure.Measurement{}, err
	}
	d.Min, d.Max = cell.Unorder(g.span.Min), cell.Unorder(g.span.Max)
	d.P10, d.P50, d.P90 = cell.Unorder(quantiles[0]), cell.Unorder(quantiles[1]), cell.Unorder(quantiles[2])
	d.Lowest, d.Highest = g.lowest.samples(rankSize), g.highest.samples(rankSize)
	return measure.Measurement{Distribution: d}, g.describe(d)
}

var censuses = sync.Pool{New: func() any { return new(stats.Census) }}

// describe makes the last pass, which needs the quantiles.
func (g *numberGauge) describe(d *measure.Distribution) error {
	median, spread, firstBin := d.P50, d.P90-d.P10, measure.Bin(d.Min)
	rings := func(end float64) []int64 {
		last, _ := measure.Ring(end, median, spread)
		return make([]int64, last+1)
	}
	bins, below, above := make([]int64, measure.Bin(d.Max)-firstBin+1), rings(d.Min), rings(d.Max)
	census, core := censuses.Get().(*stats.Census), cmp.Or(spread, math.Inf(1))
	defer censuses.Put(census)
	census.Reset(math.Abs(min(max(d.Min, 0), d.Max)), max(math.Abs(d.Min), math.Abs(d.Max)))
	err := g.pass(func(orders []uint64) {
		d.Zeros += census.Add(orders)
		for rest := skipCore(orders, median, core); len(rest) > 0; rest = skipCore(rest[1:], median, core) {
			value := cell.Unorder(rest[0])
			if ring, ok := measure.Ring(value, median, spread); ok && value < median {
				below[ring]++
			} else if ok {
				above[ring]++
			}
		}
	})
	// A cell lies within one bin, except that zero shares its cell with the least numbers.
	for value, count := range census.Cells() {
		if math.Float64bits(value) == 0 && d.Zeros > 0 {
			bins[-firstBin], count = d.Zeros, count-d.Zeros
		}
		if count > 0 {
			bins[measure.Bin(math.Copysign(max(math.Abs(value), math.SmallestNonzeroFloat64), value))-firstBin] += count
		}
	}
	d.Mean, d.Histogram, d.Below, d.Above = census.Mean(), occupied(bins, firstBin), occupied(below, 0), occupied(above, 0)
	return err
}

// skipCore drops the values up to the first that is outside the core.
func skipCore(orders []uint64, median, core float64) []uint64 {
	for i, order := range orders {
		if math.Abs(cell.Unorder(order)-median) >= core {
			return orders[i:]
		}
	}
	return nil
}

func occupied(counts []int64, first int) (tallies []measure.Tally) {
	for i, count := range counts {
		if count > 0 {
			tallies = append(tallies, measure.Tally{Index: first + i, Count: count})
		}
	}
	return tallies
}

func (g *numberGauge) release() { g.orders.Release() }
