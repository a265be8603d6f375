package parquetfile

import (
	"errors"

	"github.com/apache/arrow/go/v17/arrow/memory"
	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"
	format "github.com/xitongsys/parquet-go/parquet"

	"dqsweep/parquetscan/internal/buffers"
)

// values decodes the values of a column chunk with Arrow's reader for its physical type.
type values struct {
	stored   stored
	physical format.Type
	// size is that of a PLAIN value, or 0 for booleans and byte arrays.
	size   int
	reader file.ColumnChunkReader
	feed   pageFeed

	hasDictionary bool
	// inDictionary says that the page's values point into the dictionary, which outlasts it.
	inDictionary bool
	rewritten    []byte
}

var plainSizes = map[format.Type]int{
	format.Type_INT32: 4, format.Type_INT64: 8, format.Type_INT96: 12, format.Type_FLOAT: 4, format.Type_DOUBLE: 8,
}

func newValues(e *format.SchemaElement) (*values, error) {
	d := &values{stored: storedAs(e), physical: e.GetType(), size: plainSizes[e.GetType()]}
	if d.physical == format.Type_FIXED_LEN_BYTE_ARRAY {
		d.size = int(e.GetTypeLength())
	}
	node, err := schema.NewPrimitiveNode(e.Name, parquet.Repetitions.Required, parquet.Type(d.physical), -1, int32(d.size))
	if err != nil {
		return nil, errSchema
	}
	d.reader = file.NewColumnReader(schema.NewColumn(node, 0, 0), &d.feed, memory.DefaultAllocator, nil)
	return d, nil
}

func (d *values) close() { buffers.Put(d.rewritten) }

func (d *values) setDictionary(data []byte, n int) error {
	least := d.size
	if d.physical == format.Type_BYTE_ARRAY {
		least = 4
	}
	if d.hasDictionary || d.physical == format.Type_BOOLEAN || n < 0 || n*least > len(data) {
		return errors.New("its dictionary is malformed")
	}
	d.hasDictionary = true
	return d.load(file.NewDictionaryPage(memory.NewBufferBytes(data), int32(n), parquet.Encodings.Plain))
}

// setPage hands over a page of n values. Runs are walked first, because Arrow
// loops for ever on a page that has too few.
func (d *values) setPage(data []byte, encoding format.Encoding, n int) (err error) {
	d.inDictionary = encoding == format.Encoding_PLAIN_DICTIONARY || encoding == format.Encoding_RLE_DICTIONARY
	switch {
	case d.stored.meaning == nothing:
		err = errors.New("it has values but no type")
	case d.inDictionary && (len(data) == 0 || data[0] > 32):
		err = errShortPage
	case d.inDictionary:
		err = eachRun(data[1:], int(data[0]), n, func(run) {})
	case encoding == format.Encoding_RLE && d.physical == format.Type_BOOLEAN:
		var runs []byte
		if runs, _, err = cutPrefixed(data); err == nil {
			err = eachRun(runs, 1, n, func(run) {})
		}
	case encoding != format.Encoding_PLAIN:
		d.rewritten, err = d.rewrite(buffers.Resize(d.rewritten, len(data))[:0], data, encoding, n)
		data, encoding = d.rewritten, format.Encoding_PLAIN
	case len(data) < max(n*d.size, (n+7)/8):
		err = errShortPage
	}
	if err != nil {
		return err
	}
	rle := parquet.Encodings.RLE
	return d.load(file.NewDataPageV1(memory.NewBufferBytes(data), int32(n), parquet.Encoding(encoding), rle, rle, int32(len(data))))
}

func (d *values) rewrite(dst, data []byte, encoding format.Encoding, n int) (plain []byte, err error) {
	isInteger := d.physical == format.Type_INT32 || d.physical == format.Type_INT64
	isBytes := d.physical == format.Type_BYTE_ARRAY || d.physical == format.Type_FIXED_LEN_BYTE_ARRAY
	switch {
	case encoding == format.Encoding_BYTE_STREAM_SPLIT && d.size > 0:
		return joinStreams(dst, data, d.size, n)
	case encoding == format.Encoding_DELTA_BINARY_PACKED && isInteger:
		plain, _, err = undelta(dst, data, d.size, n)
		return plain, err
	case (encoding == format.Encoding_DELTA_LENGTH_BYTE_ARRAY || encoding == format.Encoding_DELTA_BYTE_ARRAY) && isBytes:
		return undeltaStrings(dst, data, encoding == format.Encoding_DELTA_BYTE_ARRAY, d.size, n)
	case encoding > format.Encoding_BYTE_STREAM_SPLIT:
		return dst, unsupported("it is encoded with %s", describe(encoding))
	default:
		return dst, errors.New("a page's encoding does not fit its type")
	}
}

func (d *values) load(page file.Page) error {
	d.feed.next = page
	d.reader.HasNext()
	return d.reader.Err()
}

// pageFeed is a file.PageReader that has a page only when given one. Arrow reads
// ahead, and would otherwise overwrite a page whose values are still in use.
type pageFeed struct{ current, next file.Page }

func (f *pageFeed) Next() bool {
	f.current, f.next = f.next, nil
	return f.current != nil
}

func (f *pageFeed) Page() file.Page { return f.current }

func (*pageFeed) Err() error { return nil }

func (*pageFeed) SetMaxPageHeaderSize(int) {}

func (*pageFeed) Reset(parquet.BufferedReader, int64, compress.Compression, *file.CryptoContext) {}
