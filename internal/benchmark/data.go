package main

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/apache/arrow/go/v17/parquet"
	"github.com/apache/arrow/go/v17/parquet/compress"
	"github.com/apache/arrow/go/v17/parquet/file"
	"github.com/apache/arrow/go/v17/parquet/schema"
	"golang.org/x/sync/errgroup"
)

const (
	table, date = "bench.trips", "2024-01-31"

	files, groupsPerFile, groupRows = 4, 5, 1_000_000
	totalRows                       = files * groupsPerFile * groupRows

	sheet = `table,column,key,required
bench.trips,vehicle_id,yes,
bench.trips,started_at,yes,
bench.trips,card_id,yes,
bench.trips,route,,yes
bench.trips,distance_km,,yes
`
)

// dataset is the folder that holds the warehouse and its sheet.
type dataset string

func (d dataset) warehouse() string { return filepath.Join(string(d), "warehouse") }
func (d dataset) sheet() string     { return filepath.Join(string(d), "sheet.csv") }
func (d dataset) period() string    { return filepath.Join(d.warehouse(), "bench", "trips", "dt="+date) }

// generate writes the data unless it is there. The sheet comes last, and so marks it complete.
func (d dataset) generate() error {
	if _, err := os.Stat(d.sheet()); err == nil {
		return nil
	}
	if err := os.MkdirAll(d.period(), 0o755); err != nil {
		return err
	}
	var writers errgroup.Group
	writers.SetLimit(2)
	for i := range files {
		writers.Go(func() error {
			return writeFile(filepath.Join(d.period(), fmt.Sprintf("part-%05d.snappy.parquet", i)), i*groupsPerFile*groupRows)
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	return os.WriteFile(d.sheet(), []byte(sheet), 0o644)
}

// column collects the values of a row group.
type column[T any] struct {
	values  []T
	defined []int16
}

func (c *column[T]) add(value T, null bool) {
	if null {
		c.defined = append(c.defined, 0)
		return
	}
	c.values, c.defined = append(c.values, value), append(c.defined, 1)
}

// flush writes the values as the row group's next column.
func (c *column[T]) flush(group file.SerialRowGroupWriter) error {
	chunk, err := group.NextColumn()
	if err != nil {
		return err
	}
	_, err = chunk.(interface {
		WriteBatch([]T, []int16, []int16) (int64, error)
	}).WriteBatch(c.values, c.defined, nil)
	c.values, c.defined = c.values[:0], c.defined[:0]
	return errors.Join(err, chunk.Close())
}

type trips struct {
	vehicle                       column[int32]
	started                       column[int64]
	card, route, status           column[parquet.ByteArray]
	distance, latitude, longitude column[float64]
}

func tripSchema() *schema.GroupNode {
	node := func(name string, logical schema.LogicalType, physical parquet.Type) schema.Node {
		return schema.Must(schema.NewPrimitiveNodeLogical(name, parquet.Repetitions.Optional, logical, physical, -1, -1))
	}
	text := func(name string) schema.Node { return node(name, schema.StringLogicalType{}, parquet.Types.ByteArray) }
	double := func(name string) schema.Node { return node(name, nil, parquet.Types.Double) }
	return schema.MustGroup(schema.NewGroupNode("schema", parquet.Repetitions.Required, schema.FieldList{
		node("vehicle_id", nil, parquet.Types.Int32),
		node("started_at", schema.NewTimestampLogicalType(true, schema.TimeUnitMicros), parquet.Types.Int64),
		text("card_id"), text("route"), text("status"), double("distance_km"), double("latitude"), double("longitude"),
	}, -1))
}

func writeFile(path string, firstRow int) error {
	out, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(out)
	properties := parquet.NewWriterProperties(parquet.WithCompression(compress.Codecs.Snappy))
	writer := file.NewParquetWriter(buffered, tripSchema(), file.WithWriterProps(properties))
	var t trips
	for g := range groupsPerFile {
		for i := range groupRows {
			t.add(firstRow + g*groupRows + i)
		}
		group := writer.AppendRowGroup()
		err = errors.Join(err, t.vehicle.flush(group), t.started.flush(group), t.card.flush(group), t.route.flush(group), t.status.flush(group),
			t.distance.flush(group), t.latitude.flush(group), t.longitude.flush(group), group.Close())
	}
	return errors.Join(err, writer.Close(), buffered.Flush(), out.Close())
}

var (
	midnight = time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC).UnixMilli()
	statuses = []string{"paid", "paid", "paid", "paid", "season pass", "season pass", "transfer", "refused"}
)

// randomFor seeds each row apart, so that any row can repeat the key of any other.
func randomFor(row int, stream uint64) *rand.Rand {
	return rand.New(rand.NewPCG(uint64(row)*0x9E3779B97F4A7C15, stream))
}

func (t *trips) add(row int) {
	r := randomFor(row, 1)
	oneIn := func(n int) bool { return r.IntN(n) == 0 }
	if oneIn(20_000) {
		row = r.IntN(totalRows)
	}
	// Rows arrive roughly in order of time, up to ten minutes late.
	key := randomFor(row, 2)
	vehicle, started := key.Int32N(12_000), midnight+int64(row)*85_800_000/totalRows+key.Int64N(600_000)
	card := strconv.AppendUint([]byte("T-"), 1e11+key.Uint64N(6_000_000)*48_271, 10)
	t.vehicle.add(vehicle, false)
	t.started.add(1000*started, false)
	t.card.add(card, key.IntN(100_000) == 0)

	route := strconv.AppendInt([]byte("route "), int64(vehicle%900), 10)
	if oneIn(200_000) {
		route = route[:0]
	}
	t.route.add(route, oneIn(50_000))
	t.status.add([]byte(statuses[r.IntN(len(statuses))]), oneIn(100))

	distance, latitude, longitude := 4*math.Exp(0.7*r.NormFloat64()), 55.75+0.08*r.NormFloat64(), 37.62+0.14*r.NormFloat64()
	if oneIn(100_000) {
		distance, latitude, longitude = 10_700+distance, latitude-36.3, longitude-136.7 // a GPS failure
	}
	t.distance.add(distance, oneIn(1000))
	t.latitude.add(latitude, false)
	t.longitude.add(longitude, false)
}
