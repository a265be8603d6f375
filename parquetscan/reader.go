package parquetscan

import (
	"os"
	"slices"

	"dqsweep/catalog"
	"dqsweep/measure"
	"dqsweep/parquetscan/internal/cell"
	"dqsweep/parquetscan/internal/crew"
	"dqsweep/parquetscan/internal/parquetfile"
)

const (
	batchRows = 4096
	// batchCells shortens the batches of a very wide table.
	batchCells = 64 * batchRows
	// A window is what one remote read takes of a column: all of it, if the budget allows.
	minWindow, maxWindow = 64 << 10, 8 << 20
	// usualPages is the room for a column's dictionary and its current page.
	usualPages = 2 << 20
)

// desk holds the vectors that a worker uses again and again.
type desk struct{ read, gathered batch }

// input is one file of a scan.
type input struct {
	catalog.File
	index     int
	partition *catalog.Partition
	// route is nil if a column dates the rows.
	route *route
}

func (in input) asks(question int) bool { return in.route == nil || in.route.asks(question) }

// read feeds all the files to the gauges. A bad file is a fault of the questions that need it.
func (s *scan) read(w *crew.Worker) error {
	var inputs []input
	for i := range s.Partitions {
		in := input{partition: &s.Partitions[i]}
		if s.dateColumn < 0 {
			in.route = s.routeOf(in.partition.Period)
		}
		if format := in.partition.Format; format != catalog.Parquet && format != "" {
			s.fail(0, measure.Errorf(measure.UnsupportedFile, "%s is stored as %s, which needs Spark", s.Table.FullName(), format), in.asks)
			continue
		}
		for _, file := range in.partition.Files {
			in.File, in.index = file, len(inputs)
			inputs = append(inputs, in)
		}
	}
	err := w.Each(len(inputs), func(w *crew.Worker, i int) error {
		if err := s.readFile(w, inputs[i]); err != nil {
			s.fail(i, err, inputs[i].asks)
		}
		return s.ctx.Err()
	})
	if s.ctx.Err() != nil {
		return measure.Errorf(measure.Interrupted, "the scan was interrupted")
	}
	return err
}

func (s *scan) readFile(opener *crew.Worker, in input) error {
	file, footer, err := openFile(s.ctx, s.Open, in.File)
	if err != nil {
		return err
	}
	defer file.Close()
	defer footer.Close()
	origins, err := s.originsOf(in, footer)
	if err != nil {
		return err
	}
	return opener.Each(footer.Groups(), func(w *crew.Worker, group int) error {
		if footer.Rows(group) == 0 || in.route == nil && s.passOver(&s.shares[w.ID], footer, group) {
			return nil
		}
		own := file
		if w != opener {
			other, err := s.Open(s.ctx, in.Path)
			if err != nil {
				return fileError(in.File, measure.AsError(err, measure.StorageFailed))
			}
			defer other.Close()
			own = other
		}
		return s.readGroup(w, in, own, footer, group, slices.Clone(origins))
	})
}

// origin says where the values of a table's column come from.
type origin struct {
	position int
	// field is nil if every row has the value of the constant.
	field    *parquetfile.Field
	constant []byte

	// These last while a row group is read.
	reader *parquetfile.Column
	only   *cell.Dictionary
}

// originsOf finds, in a file or its partition, the columns that the questions need.
func (s *scan) originsOf(in input, footer *parquetfile.Footer) ([]origin, error) {
	var needed []int
	if s.dateColumn >= 0 {
		needed = append(needed, s.dateColumn)
	}
	for i, q := range s.questions {
		if in.asks(i) {
			needed = append(needed, q.columns...)
		}
	}
	slices.Sort(needed)
	var origins []origin
	dataColumns := len(s.Table.Columns) - len(s.Table.PartitionColumns())
	for _, position := range slices.Compact(needed) {
		o, column := origin{position: position, constant: cell.Null}, s.Table.Columns[position]
		var err error
		if column.Partition {
			if o.constant, err = cell.Parse(column.Type, in.partition.Values[position-dataColumns]); err != nil {
				err = measure.Errorf(measure.TypeMismatch, "its partition's %s: %v", column.Name, err)
			}
		} else if o.field = footer.Field(column.Name); o.field != nil && !o.field.ReadsAs(column.Type) {
			err = measure.Errorf(measure.TypeMismatch, "its column %s is %s, but the table's is %s", column.Name, o.field.HiveType(), column.Type.Name)
		}
		if err = s.giveUp(in, &o, err); err != nil {
			return nil, err
		}
		origins = append(origins, o)
	}
	return origins, nil
}

// giveUp fails the questions about a column that a sound file cannot supply, and
// lets the others go on. Any other error is the whole file's, and is returned.
func (s *scan) giveUp(in input, o *origin, err error) error {
	if err == nil {
		return nil
	}
	known := fileError(in.File, err)
	if o.position == s.dateColumn || known.Reason != measure.TypeMismatch && known.Reason != measure.UnsupportedFile {
		return known
	}
	s.fail(in.index, known, func(i int) bool { return in.asks(i) && slices.Contains(s.questions[i].columns, o.position) })
	o.field, o.constant = nil, cell.Null
	return nil
}

func (s *scan) readGroup(w *crew.Worker, in input, file File, footer *parquetfile.Footer, group int, origins []origin) error {
	window := min(max(s.readingSize/int64(2*s.Workers*max(len(origins), 1)), minWindow), maxWindow)
	if _, local := file.(*os.File); local {
		window = minWindow // a page that was just read is still in the cache
	}
	var memory int64
	for i := range origins {
		o := &origins[i]
		if o.field == nil {
			continue
		}
		reader, err := footer.Column(file, group, o.field, s.Table.Columns[o.position].Type)
		if err != nil {
			if err = s.giveUp(in, o, err); err != nil {
				return err
			}
			continue
		}
		defer reader.Close()
		_, size, inflated := reader.Extent()
		if reader.SetWindow(int(window)); len(s.periods) == 1 {
			reader.AllowCodes() // a gauge keeps something for each code, which many periods would multiply
		}
		o.reader, memory = reader, memory+min(size, window)+min(inflated, usualPages)
	}
	memory = min(memory, s.readingSize)
	if err := s.reading.Acquire(s.ctx, memory); err != nil {
		return err
	}
	defer s.reading.Release(memory)

	d, sh, left := &s.desks[w.ID], &s.shares[w.ID], footer.Rows(group)
	d.read.widen(s.Table)
	size := left // with no column to read, the footer's count is the answer
	if len(origins) > 0 {
		size = int64(min(batchRows, batchCells/len(origins)+1))
	}
	for ; left > 0 && s.ctx.Err() == nil; left -= size {
		d.read.rows = int(min(left, size))
		if err := s.fill(&d.read, in, origins); err != nil {
			return err
		}
		if in.route != nil {
			s.deliver(sh, in.route, &d.read)
		} else {
			s.deliverByDate(sh, d, origins)
		}
	}
	return s.ctx.Err()
}

func (s *scan) fill(b *batch, in input, origins []origin) error {
	for i := range origins {
		o := &origins[i]
		vector := &b.columns[o.position]
		if o.field != nil {
			if err := s.giveUp(in, o, o.reader.Read(vector, b.rows)); err != nil {
				return err
			}
		}
		if o.field == nil {
			if o.only == nil {
				o.only = cell.Constant(s.Table.Columns[o.position].Type, o.constant)
			}
			vector.Fill(o.only, b.rows)
		}
	}
	return nil
}

// widen gives the batch a vector for each of a table's columns.
func (b *batch) widen(table *catalog.Table) {
	if lacking := len(table.Columns) - len(b.columns); lacking > 0 {
		b.columns = append(b.columns, make([]cell.Vector, lacking)...)
	}
}
