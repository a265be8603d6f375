package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// answers holds values by check and column: "not_null route".
type answers map[string]float64

// run is one timed execution.
type run struct {
	Seconds float64
	Answers answers
	// Version is DuckDB's.
	Version string
	peakRSS int64
}

//go:embed duckdb_peer.py
var peerScript string

// duckDB runs one method of the peer script, which times itself.
func (b *bench) duckDB(method string) (r run, err error) {
	command := exec.Command(b.python, "-c", peerScript, b.data.period(), method)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		return r, fmt.Errorf("run DuckDB with %s: %w; -python must name a Python that has duckdb", b.python, err)
	}
	// A long query may print a progress bar first.
	err = json.Unmarshal(output[max(bytes.Index(output, []byte(`{"seconds"`)), 0):], &r)
	r.peakRSS = peakRSS(command.ProcessState)
	return r, err
}

// dqsweep times a whole process.
func (b *bench) dqsweep(store string, arguments ...string) (run, error) {
	command := exec.Command(b.binary, slices.Concat(arguments, []string{
		"--date", date, "--warehouse", b.data.warehouse(), "--sheet", b.data.sheet(), "--store", store, "--format", "json", "--fail-on", "never",
	})...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return run{}, fmt.Errorf("%s: %w\n%s%s", command, err, &stdout, &stderr)
	}
	r := run{Seconds: time.Since(start).Seconds(), Answers: answers{}, peakRSS: peakRSS(command.ProcessState)}
	for line := range bytes.Lines(stdout.Bytes()) {
		var result struct {
			Check, Column string
			Value         float64
		}
		if err := json.Unmarshal(line, &result); err != nil {
			return r, fmt.Errorf("read the output of %s: %w", command, err)
		}
		if slices.Contains(strings.Split(basicChecks, ","), result.Check) {
			r.Answers[strings.TrimSpace(result.Check+" "+result.Column)] = result.Value
		}
	}
	return r, nil
}

// series are the repeats of one run.
type series []run

func (s series) sortedSeconds() (seconds []float64) {
	for _, r := range s {
		seconds = append(seconds, r.Seconds)
	}
	slices.Sort(seconds)
	return seconds
}

func (s series) median() float64 {
	seconds := s.sortedSeconds()
	return (seconds[len(s)/2] + seconds[(len(s)-1)/2]) / 2
}

func (s series) peakMiB() (peak float64) {
	for _, r := range s {
		peak = max(peak, float64(r.peakRSS)/(1<<20))
	}
	return peak
}
