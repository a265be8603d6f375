// Benchmark times dqsweep against DuckDB on one period of 20 million rows, and
// checks that their answers agree. The method is in docs/benchmarks.md.
//
// It exits with 1 if an answer differs or a run fails. A missed target is printed
// but is no failure, since a busy machine can cause one.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const basicChecks = "rows,not_null,duplicates,outliers"

// The runs of dqsweep.
const (
	basic       = "dqsweep, four checks"
	limited     = "dqsweep, four checks, --memory 256MiB"
	firstSweep  = "dqsweep, all checks (first sweep)"
	secondSweep = "dqsweep, all checks (second sweep)"
)

// DuckDB answers two questions, each by plain SQL and by a cleverer method.
var (
	quantileMethods  = []string{"quantile_disc", "bracketed"}
	duplicateMethods = []string{"select_distinct", "hash_filter"}
)

type bench struct {
	binary, python string
	data           dataset

	series map[string]series
}

func main() {
	log.SetFlags(0)
	home, _ := os.UserHomeDir() // with none, the default is under the working folder
	b := bench{series: map[string]series{}}
	flag.StringVar(&b.binary, "dqsweep", "bin/dqsweep", "the `program` to time")
	flag.StringVar(&b.python, "python", "python3", "a Python `interpreter` that has duckdb")
	flag.StringVar((*string)(&b.data), "dir", filepath.Join(home, ".cache", "dqsweep", "bench"), "the `folder` that keeps the data, about 900 MB")
	repeats := flag.Int("repeats", 5, "how many `times` to run each")
	generateOnly := flag.Bool("generate-only", false, "write the data and stop")
	flag.Parse()
	if flag.NArg() > 0 || *repeats < 1 {
		log.Fatal("benchmark takes only flags, and -repeats is at least 1; see -help")
	}

	var err error
	if *generateOnly {
		err = b.data.generate()
	} else {
		err = b.measure(*repeats)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (b *bench) measure(repeats int) error {
	// A child's peak RSS starts from its parent's, so another process writes the data.
	if output, err := exec.Command(os.Args[0], "-generate-only", "-dir", string(b.data)).CombinedOutput(); err != nil {
		return fmt.Errorf("write the data: %w\n%s", err, output)
	}
	// This untimed run also brings the files into the page cache.
	expected, err := b.duckDB("gap_rule")
	if err != nil {
		return err
	}
	for i := range repeats {
		log.Printf("round %d of %d", i+1, repeats)
		if err := b.round(); err != nil {
			return err
		}
	}
	maps.Copy(expected.Answers, b.series[quantileMethods[0]][0].Answers)
	maps.Copy(expected.Answers, b.series[duplicateMethods[0]][0].Answers)
	if err := b.compare(expected.Answers); err != nil {
		return err
	}
	b.report(os.Stdout, expected.Version)
	return nil
}

// round runs everything once, the two programs in turn, so that a change in load touches both.
func (b *bench) round() error {
	stores, err := os.MkdirTemp("", "dqsweep-benchmark-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stores)
	for _, step := range []struct{ name, store, arguments, peer string }{
		{basic, "basic.db", "check " + table + " --checks " + basicChecks, quantileMethods[0]},
		{limited, "limited.db", "check " + table + " --checks " + basicChecks + " --memory 256MiB", quantileMethods[1]},
		{firstSweep, "sweep.db", "sweep", duplicateMethods[0]},
		{secondSweep, "sweep.db", "sweep", duplicateMethods[1]},
	} {
		own, err := b.dqsweep(filepath.Join(stores, step.store), strings.Fields(step.arguments)...)
		if err != nil {
			return err
		}
		peer, err := b.duckDB(step.peer)
		if err != nil {
			return err
		}
		b.series[step.name], b.series[step.peer] = append(b.series[step.name], own), append(b.series[step.peer], peer)
	}
	return nil
}

// compare checks every run against the answers of DuckDB's plain SQL.
func (b *bench) compare(expected answers) error {
	for name, runs := range b.series {
		for _, r := range runs {
			for question, want := range expected {
				check, _, _ := strings.Cut(question, " ")
				due := strings.HasPrefix(name, "dqsweep") && strings.Contains(basicChecks, check)
				if got, answered := r.Answers[question]; answered && got != want {
					return fmt.Errorf("%s: %s is %v, but DuckDB gives %v", name, question, got, want)
				} else if due && !answered {
					return fmt.Errorf("%s: there is no result for %s", name, question)
				}
			}
		}
	}
	return nil
}
