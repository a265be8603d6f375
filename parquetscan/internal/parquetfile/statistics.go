package parquetfile

import (
	"encoding/binary"

	"dqsweep/parquetscan/internal/cell"
)

// Span bounds the values of a date or timestamp column in a row group.
type Span struct {
	// Earliest and Latest are seconds from 1970.
	Earliest, Latest int64
	MayHaveNulls     bool
}

// Span returns what the statistics prove about a temporal field, if anything.
func (f *Footer) Span(group int, field *Field) (span Span, ok bool) {
	meta, s := f.groups[group].Columns[field.chunk].MetaData, storedAs(field.element)
	if meta == nil || meta.Statistics == nil {
		return Span{}, false
	}
	seconds := func(bound []byte) (int64, bool) {
		switch {
		case s.meaning == date && len(bound) == 4:
			return int64(int32(binary.LittleEndian.Uint32(bound))) * cell.SecondsPerDay, true
		case s.perSecond > 0 && len(bound) == 8:
			whole, _ := splitTime(int64(binary.LittleEndian.Uint64(bound)), s.perSecond)
			return whole, true
		default:
			return 0, false // absent, or INT96, which has no defined order
		}
	}
	stats := meta.Statistics
	earliest, hasEarliest := seconds(stats.MinValue)
	latest, hasLatest := seconds(stats.MaxValue)
	mayHaveNulls := field.optional() && (!stats.IsSetNullCount() || stats.GetNullCount() != 0)
	return Span{earliest, latest, mayHaveNulls}, hasEarliest && hasLatest && earliest <= latest
}
