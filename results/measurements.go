package results

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/klauspost/compress/zstd"

	"dqsweep/catalog"
	"dqsweep/measure"
)

// Stored is a measurement with what is needed to reuse it.
type Stored struct {
	measure.Measurement
	// Digest sums up all that the measurement depends on: if it is the same, so is the answer.
	Digest int64
	// Files is the fingerprint of the period's own files when it was measured.
	Files  int64
	Engine string
	Run    Run
	// Open is set if the period was still being written, so that the measurement is no history.
	Open bool `cbor:",omitempty"`
}

// Record is what the store holds about one period, its results aside.
type Record struct {
	Period catalog.Period
	// Run is the latest run that looked at the period, and Files the fingerprint that it saw.
	Run   Run
	Files int64
	// Measurements are by measure.Spec.Slot. Some may be of earlier files.
	Measurements map[string]*Stored
}

// Load returns a table's records from one period to another, inclusive, in order.
func (s *Store) Load(ctx context.Context, table string, from, to catalog.Period) ([]Record, error) {
	var records []Record
	var record Record
	var blob []byte
	err := s.session(ctx).each(`SELECT p.period, p.run_id, p.files, m.data
		FROM tables t JOIN periods p ON p.table_id = t.id
		LEFT JOIN measurements m ON m.table_id = p.table_id AND m.period = p.period
		WHERE t.environment = ? AND t.name = ? AND p.period BETWEEN ? AND ? ORDER BY p.period`,
		[]any{s.options.Environment, table, from, to}, []any{&record.Period, &record.Run, &record.Files, &blob},
		func() (err error) {
			if record.Measurements, err = decodeMeasurements(blob); err != nil {
				return fmt.Errorf("the measurements of %s %s: %w", table, record.Period, err)
			}
			records = append(records, record)
			return nil
		})
	return records, s.failed("read", err)
}

// Latest returns a table's latest stored period, or catalog.Undated.
func (s *Store) Latest(ctx context.Context, table string) (latest catalog.Period, err error) {
	err = s.session(ctx).scan(&latest, `SELECT coalesce(max(p.period), 0) FROM tables t JOIN periods p ON p.table_id = t.id
		WHERE t.environment = ? AND t.name = ?`, s.options.Environment, table)
	return latest, s.failed("read", err)
}

// A blob is this byte, then a Zstandard frame of the CBOR map from slot to Stored.
const blobVersion = 1

type blobCodec struct {
	encoding   cbor.EncMode
	decoding   cbor.DecMode
	compress   *zstd.Encoder
	decompress *zstd.Decoder
}

var codec = sync.OnceValues(func() (c blobCodec, err error) {
	var errs [4]error
	// Strings go as bytes, because a value in a file need not be valid UTF-8.
	c.encoding, errs[0] = cbor.EncOptions{String: cbor.StringToByteString, ShortestFloat: cbor.ShortestFloat16}.EncMode()
	c.decoding, errs[1] = cbor.DecOptions{ByteStringToString: cbor.ByteStringToStringAllowed, FieldNameByteString: cbor.FieldNameByteStringAllowed}.DecMode()
	c.compress, errs[2] = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<17))
	c.decompress, errs[3] = zstd.NewReader(nil)
	return c, errors.Join(errs[:]...)
})

func encodeMeasurements(measurements map[string]*Stored) ([]byte, error) {
	c, err := codec()
	if err != nil {
		return nil, err
	}
	data, err := c.encoding.Marshal(measurements)
	return c.compress.EncodeAll(data, []byte{blobVersion}), err
}

func decodeMeasurements(blob []byte) (map[string]*Stored, error) {
	measurements := map[string]*Stored{}
	c, err := codec()
	if err != nil || len(blob) == 0 {
		return measurements, err
	}
	if blob[0] != blobVersion {
		return nil, fmt.Errorf("they have format %d, which this dqsweep does not know; upgrade it", blob[0])
	}
	data, err := c.decompress.DecodeAll(blob[1:], nil)
	if err != nil {
		return nil, err
	}
	return measurements, c.decoding.Unmarshal(data, &measurements)
}
