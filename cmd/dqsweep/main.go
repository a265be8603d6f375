// Command dqsweep checks the quality of the data in a warehouse.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"dqsweep/internal/app"
	"dqsweep/internal/output"
	"dqsweep/internal/suggest"
)

const (
	exitFine = iota
	exitBadData
	exitMistake
	exitUnevaluated
)

const exitCodes = `Exit codes:
  0  fine
  1  bad data (see --fail-on)
  2  wrong usage or configuration
  3  something could not be evaluated; this wins over 1`

func main() { os.Exit(run()) }

func run() (code int) {
	defer func() {
		// Go's own code for a panic is 2, which here would blame the user.
		if cause := recover(); cause != nil {
			fmt.Fprintf(os.Stderr, "dqsweep: internal error: %v\n%s", cause, debug.Stack())
			code = exitUnevaluated
		}
	}()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	err := newRoot().ExecuteContext(ctx)
	var failure commandError
	switch {
	case err == nil:
		return exitFine
	case errors.Is(err, app.ErrBadData):
		return exitBadData
	case errors.Is(err, app.ErrUnevaluated):
		return exitUnevaluated
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "dqsweep: interrupted; what was finished is stored, and the same command goes on from there")
		return exitUnevaluated
	}
	fmt.Fprintln(os.Stderr, "dqsweep:", output.Plain(strings.Join(strings.Fields(err.Error()), " ")))
	if errors.As(err, &failure) && !errors.As(err, new(suggest.Mistake)) {
		return exitUnevaluated
	}
	return exitMistake
}
