// Package deps pins modules until the code that uses them is written.
package deps

import (
	_ "github.com/agnivade/levenshtein"
	_ "github.com/apache/arrow/go/v17/parquet/file"
	_ "github.com/apache/arrow/go/v17/parquet/pqarrow"
	_ "github.com/beltran/gohive"
	_ "github.com/colinmarc/hdfs/v2"
	_ "github.com/dustin/go-humanize"
	_ "github.com/jedib0t/go-pretty/v6/table"
	_ "github.com/pierrec/lz4/v4"
	_ "github.com/pressly/goose/v3"
	_ "github.com/rogpeppe/go-internal/testscript"
	_ "github.com/spf13/cobra"
	_ "github.com/spf13/viper"
	_ "github.com/vbauerster/mpb/v8"
	_ "github.com/xitongsys/parquet-go/writer"
	_ "github.com/zeebo/xxh3"
	_ "golang.org/x/sync/errgroup"
	_ "golang.org/x/term"
	_ "golang.org/x/text/encoding/unicode"
	_ "modernc.org/sqlite"
	_ "pgregory.net/rapid"
)
