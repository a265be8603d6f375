package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"dqsweep/internal/app"
)

// patience is how long a command has to stop by itself after a signal.
const patience = time.Second

// untilSignal returns a context that a signal ends. Some waits heed no context, such as
// those for a locked store, a dead mount or a full pipe, so the process then exits
// from under them. That is safe, since the store and the files are written in atomic steps.
func untilSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		stop() // a second signal ends the process at once
		time.Sleep(patience)
		app.AwaitSpark()
		time.AfterFunc(patience/10, func() { os.Exit(exitUnevaluated) }) // standard error may be the full pipe
		sayInterrupted()
	})
	return ctx
}

var sayInterrupted = sync.OnceFunc(func() {
	fmt.Fprintln(os.Stderr, "dqsweep: interrupted; what was finished is stored, and the same command goes on from there")
})
