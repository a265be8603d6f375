package sparksql

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// graceTime is how long Spark has to release its executors before it is killed.
const graceTime = 5 * time.Second

// runProcess runs spark-submit. When it returns, nothing that it started is left.
func (e *Engine) runProcess(ctx context.Context, args []string) error {
	// The signal at the parent's death is tied to the thread that started the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	output := &output{log: e.options.Log}
	cmd := exec.CommandContext(ctx, e.options.Submit, args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = e.options.environment(), output, output
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return signalGroup(cmd.Process, syscall.SIGTERM) }
	cmd.WaitDelay = graceTime
	if err := cmd.Start(); ctx.Err() != nil && err != nil {
		return stopped(ctx)
	} else if err != nil {
		return fmt.Errorf("cannot start Spark: %w; set SPARK_HOME, or put spark-submit on PATH", err)
	}
	err := cmd.Wait()
	_ = signalGroup(cmd.Process, syscall.SIGKILL) // as a rule, the group is empty by now
	if cmd.ProcessState.Success() {
		return nil
	}
	if output.application != "" {
		e.killOnYARN(ctx, output.application)
	}
	if ctx.Err() != nil {
		return stopped(ctx)
	}
	return errors.New(strings.TrimSuffix(fmt.Sprintf("spark-submit ended with %v: %s", err, output.cause(cmd.ProcessState)), ": "))
}

// killOnYARN stops an application, which the death of spark-submit does not.
func (e *Engine) killOnYARN(ctx context.Context, application string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
	defer cancel()
	yarn := "yarn"
	if home := os.Getenv("HADOOP_HOME"); home != "" {
		yarn = filepath.Join(home, "bin", "yarn")
	}
	if err := exec.CommandContext(ctx, yarn, "application", "-kill", application).Run(); err != nil {
		e.options.Log.Warn("cannot kill the YARN application; its driver stops when it finds its job gone", "application", application, "error", err)
	}
}

var (
	yarnApplication = regexp.MustCompile(`(?:Submitted application|Application report for) (application_\d+_\d+)`)
	fatalLine       = regexp.MustCompile(`^dqsweep driver: |OutOfMemoryError|^Error: |^Exception in thread "main"|^: \S+(Exception|Error)|Application diagnostics message: `)
	errorLine       = regexp.MustCompile(`^[\w.]+(Exception|Error): |\bERROR\b`)
	routineLine     = regexp.MustCompile(`\b(INFO|WARN|WARNING)\b|^Using Spark's default log4j|^\s+at `)
)

// output logs what spark-submit prints, and keeps the lines that best explain a failure.
type output struct {
	log     *slog.Logger
	partial []byte

	application                 string
	firstFatal, lastError, last string
}

func (o *output) Write(data []byte) (int, error) {
	o.partial = append(o.partial, data...)
	for {
		line, rest, whole := bytes.Cut(o.partial, []byte("\n"))
		if !whole {
			return len(data), nil
		}
		o.note(string(line))
		o.partial = rest
	}
}

func (o *output) note(line string) {
	o.log.Debug("spark-submit", "output", line)
	if match := yarnApplication.FindStringSubmatch(line); match != nil && o.application == "" {
		o.application = match[1]
	}
	switch {
	case fatalLine.MatchString(line):
		o.firstFatal = cmp.Or(o.firstFatal, strings.TrimPrefix(strings.TrimPrefix(line, "dqsweep driver"), ": "))
	case errorLine.MatchString(line):
		o.lastError = line
	case strings.TrimSpace(line) != "" && !routineLine.MatchString(line):
		o.last = line
	}
}

func (o *output) cause(state *os.ProcessState) string {
	if !state.Exited() {
		return "the Spark driver was stopped from outside, perhaps for want of memory"
	}
	return fmt.Sprintf("%.500s", oneLine(cmp.Or(o.firstFatal, o.lastError, string(o.partial), o.last)))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
