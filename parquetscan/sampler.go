package parquetscan

import (
	"bytes"
	"slices"

	"dqsweep/measure"
	"dqsweep/parquetscan/internal/cell"
)

// sampler keeps the smallest distinct samples that it is offered, as joined cells.
type sampler struct {
	*setting
	kept    [][]byte
	scratch []byte
	reader  *cell.Vector
}

func (s *sampler) full() bool { return len(s.kept) >= s.Samples }

// offerRow offers a row, ranked by a prefix and then by its cells.
func (s *sampler) offerRow(prefix []byte, b *batch, row int) {
	if s.Samples == 0 {
		return
	}
	s.scratch = append(s.scratch[:0], prefix...)
	for _, column := range s.sampled {
		if s.scratch = b.columns[column].Append(s.scratch, row); s.beaten() {
			return
		}
	}
	s.offer(s.scratch)
}

// beatsAll reports whether every row of a batch would lose, if offered with a prefix.
func (s *sampler) beatsAll(prefix []byte, b *batch) bool {
	s.scratch = append(s.scratch[:0], prefix...)
	for _, column := range s.sampled[:len(s.Show)] {
		if s.scratch = b.columns[column].AppendFloor(s.scratch); s.beaten() {
			return true
		}
		if !bytes.HasPrefix(s.kept[len(s.kept)-1], s.scratch) {
			break
		}
	}
	return false
}

// offerKey offers a key of cell.Keys whose columns are those of a sample.
func (s *sampler) offerKey(key []byte) {
	if s.Samples == 0 {
		return
	}
	if s.scratch = s.scratch[:0]; s.reader == nil {
		s.reader = new(cell.Vector)
	}
	for _, column := range s.sampled {
		s.reader.Reset(s.table.Columns[column].Type, 1)
		if s.scratch, key = s.reader.AppendFromKey(s.scratch, key); s.beaten() {
			return
		}
	}
	s.offer(s.scratch)
}

// beaten reports whether the sample that is being built has lost already, as most do by their first cell.
func (s *sampler) beaten() bool {
	return s.full() && bytes.Compare(s.scratch, s.kept[len(s.kept)-1]) > 0
}

func (s *sampler) offer(sample []byte) {
	if s.Samples == 0 || s.full() && bytes.Compare(sample, s.kept[len(s.kept)-1]) >= 0 {
		return
	}
	at, known := slices.BinarySearchFunc(s.kept, sample, bytes.Compare)
	if known {
		return
	}
	var spare []byte
	if s.full() {
		s.kept, spare = s.kept[:len(s.kept)-1], s.kept[len(s.kept)-1][:0]
	}
	s.kept = slices.Insert(s.kept, at, append(spare, sample...))
}

func (s *sampler) merge(other *sampler) {
	for _, sample := range other.kept {
		s.offer(sample)
	}
}

// samples returns what was kept, without prefixes of the given size.
func (s *sampler) samples(prefix int) (samples []measure.Sample) {
	var scratch cell.Vector
	for _, cells := range s.kept {
		sample := make(measure.Sample, len(s.sampled))
		cells = cells[prefix:]
		for i, column := range s.sampled {
			sample[i], cells = scratch.Decode(s.table.Columns[column].Type, cells)
		}
		samples = append(samples, sample)
	}
	return samples
}
