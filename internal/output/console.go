package output

import (
	"context"
	"io"
	"log/slog"
	"strings"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// Console is standard error: log lines and, on a terminal, a progress bar under them.
// It is safe for concurrent use.
type Console struct {
	w io.Writer

	mu       sync.Mutex
	progress *mpb.Progress
	bar      *mpb.Bar
}

// NewConsole returns the console on w.
func NewConsole(w io.Writer) *Console { return &Console{w: w} }

// Write prints above the bar.
func (c *Console) Write(text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.progress != nil {
		return c.progress.Write(text)
	}
	return c.w.Write(text)
}

// Begin shows a bar for so many periods, if there is a terminal.
func (c *Console) Begin(periods int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if periods == 0 || !IsTerminal(c.w) {
		return
	}
	c.progress = mpb.New(mpb.WithOutput(c.w), mpb.WithWidth(40))
	c.bar = c.progress.AddBar(int64(periods), mpb.BarRemoveOnComplete(),
		mpb.PrependDecorators(decor.Name("checking ")),
		mpb.AppendDecorators(decor.CountersNoUnit("%d of %d periods, "), decor.Elapsed(decor.ET_STYLE_GO)))
}

// Advance moves the bar.
func (c *Console) Advance(periods int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bar != nil {
		c.bar.IncrBy(periods)
	}
}

// End takes the bar away.
func (c *Console) End() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.progress != nil {
		c.bar.Abort(true)
		c.progress.Wait()
		c.progress, c.bar = nil, nil
	}
}

// Logger returns a log of plain lines, such as "warning: a table is gone (table a.b)".
func (c *Console) Logger(verbose bool) *slog.Logger {
	return slog.New(logLines{console: c, verbose: verbose})
}

type logLines struct {
	console *Console
	verbose bool
	attrs   []slog.Attr
}

var levelNames = map[slog.Level]string{slog.LevelDebug: "debug: ", slog.LevelWarn: "warning: ", slog.LevelError: "error: "}

func (l logLines) Enabled(_ context.Context, level slog.Level) bool {
	return l.verbose || level > slog.LevelDebug
}

func (l logLines) Handle(_ context.Context, record slog.Record) error {
	var details []string
	record.AddAttrs(l.attrs...)
	for attr := range record.Attrs {
		details = append(details, attr.Key+" "+attr.Value.String())
	}
	line := levelNames[record.Level] + record.Message
	if len(details) > 0 {
		line += " (" + strings.Join(details, ", ") + ")"
	}
	_, err := io.WriteString(l.console, Plain(line)+"\n")
	return err
}

func (l logLines) WithAttrs(attrs []slog.Attr) slog.Handler {
	l.attrs = append(attrs, l.attrs...)
	return l
}

func (l logLines) WithGroup(string) slog.Handler { return l }
