package results

import (
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// A blob holds a period's measurements by slot: this byte, the length of the first
// frame, and a Zstandard frame for each part that pack returns.
const blobVersion = 1

type blobCodec struct {
	compress   *zstd.Encoder
	decompress *zstd.Decoder
}

var codec = sync.OnceValues(func() (c blobCodec, err error) {
	var errs [2]error
	// Transactions take turns, so one encoder serves them all.
	c.compress, errs[0] = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<17), zstd.WithEncoderConcurrency(1))
	c.decompress, errs[1] = zstd.NewReader(nil)
	return c, errors.Join(errs[:]...)
})

func encodeMeasurements(measurements map[string]*Stored) ([]byte, error) {
	c, err := codec()
	if err != nil {
		return nil, err
	}
	gist, details := pack(measurements)
	first := c.compress.EncodeAll(gist, nil)
	blob := binary.AppendUvarint([]byte{blobVersion}, uint64(len(first)))
	return c.compress.EncodeAll(details, append(blob, first...)), nil
}

// decodeMeasurements may leave out the details, unless it is to be whole.
func decodeMeasurements(blob []byte, whole bool) (map[string]*Stored, error) {
	c, err := codec()
	if err != nil || len(blob) == 0 {
		return map[string]*Stored{}, err
	}
	if blob[0] != blobVersion {
		return nil, fmt.Errorf("they have format %d, which this dqsweep does not know; upgrade it", blob[0])
	}
	frames := blob[1:]
	size, start := binary.Uvarint(frames)
	if start <= 0 || size > uint64(len(frames)-start) {
		return nil, errDamaged
	}
	var details []byte
	gist, err := c.decompress.DecodeAll(frames[start:][:size], nil)
	if err == nil && whole {
		details, err = c.decompress.DecodeAll(frames[start:][size:], []byte{})
	}
	if err != nil {
		return nil, err
	}
	return unpack(gist, details)
}
