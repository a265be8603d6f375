package sparksql

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dqsweep/measure"
)

func TestWithoutAnApplicationEveryPeriodFails(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	missing := filepath.Join(t.TempDir(), "spark-submit")
	for name, c := range map[string]struct {
		ctx     context.Context
		options Options
		reason  measure.Reason
		message string
	}{
		"no Spark":       {t.Context(), Options{Submit: missing}, measure.SparkFailed, "set SPARK_HOME"},
		"a silent exit":  {t.Context(), Options{Submit: "true"}, measure.SparkFailed, "without all the measurements"},
		"a failed exit":  {t.Context(), Options{Submit: "false"}, measure.SparkFailed, "exit status 1"},
		"cluster mode":   {t.Context(), Options{Submit: missing, Args: []string{"--deploy-mode", "cluster"}}, measure.SparkFailed, "work folder"},
		"a bad work dir": {t.Context(), Options{Submit: missing, WorkDir: os.DevNull}, measure.StorageFailed, os.DevNull},
		"cancelled":      {cancelled, Options{Submit: missing}, measure.Interrupted, "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			outcomes := 0
			New(c.options).Measure(c.ctx, []*measure.Task{newTask("trips", nil, twoDays, measure.Spec{Kind: measure.Rows})}, func(o measure.Outcome) {
				outcomes++
				if err := o.Measurements[0].Err; err == nil || err.Reason != c.reason || !strings.Contains(err.Message, c.message) {
					t.Errorf("got %#v, want %s and %q", err, c.reason, c.message)
				}
			})
			equal(t, outcomes, len(twoDays))
			if _, err := New(c.options).Probe(c.ctx); err == nil {
				t.Error("Probe found nothing wrong")
			}
		})
	}
}

func TestSplit(t *testing.T) {
	small, large := newTask("small", nil, twoDays[:1]), newTask("large", nil, twoDays)
	for limit, want := range map[int64][]int{0: {4}, 500: {4}, 300: {2, 2}, 200: {1, 2, 1}, 1: {1, 1, 1, 1}} {
		var sizes []int
		for _, share := range split([]*measure.Task{large, small, small, small}, limit) {
			sizes = append(sizes, len(share))
		}
		equal(t, sizes, want)
	}
}

func TestTheUsersArgumentsComeLast(t *testing.T) {
	options := Options{Master: "yarn", DeployMode: "cluster", Metastore: "thrift://hive:9083", Args: []string{"--queue", "a b"}}.withDefaults()
	args := strings.Join(options.arguments(&job{hive: true}, "dqsweep.py", "hdfs://ns/work"), "|")
	for _, want := range []string{
		"--master|yarn|--deploy-mode|cluster", "--conf|spark.yarn.maxAppAttempts=1",
		"--conf|spark.hadoop.hive.metastore.uris=thrift://hive:9083|--queue|a b|dqsweep.py|hdfs://ns/work",
	} {
		if !strings.Contains(args, want) {
			t.Errorf("%s is not in %s", want, args)
		}
	}
}

func TestZoneName(t *testing.T) {
	moscow, err := time.LoadLocation("Europe/Moscow")
	equal(t, err, nil)
	equal(t, []string{zoneName(time.UTC), zoneName(moscow), zoneName(time.FixedZone("", -12600))}, []string{"UTC", "Europe/Moscow", "GMT-03:30"})
}

func TestOutputKeepsTheApplicationAndTheFirstCause(t *testing.T) {
	o := &output{log: slog.New(slog.DiscardHandler)}
	for _, piece := range []string{
		"INFO YarnClientImpl: Submitted applica", "tion application_17_0042\n\t diagnostics: AM container is launched\n",
		"java.lang.OutOfMemoryError: Java heap space\ndqsweep driver: Spark stopped\n",
	} {
		_, err := o.Write([]byte(piece))
		equal(t, err, nil)
	}
	equal(t, []string{o.application, o.firstFatal}, []string{"application_17_0042", "java.lang.OutOfMemoryError: Java heap space"})
}

func TestAReportOfAnotherRunIsRefused(t *testing.T) {
	box := &mailbox{files: localFiles{}, folder: t.TempDir(), run: "ours", accept: func(*report) { t.Error("accepted") }}
	for name, text := range map[string]string{"report-0.json": `{"run": "ours", "version": "4"}`, "report-1.json": `{"run": "theirs"}`} {
		equal(t, box.files.WriteFile(t.Context(), box.folder+"/"+name, []byte(text)), nil)
	}
	if err := box.collect(t.Context()); err == nil || box.version != "4" {
		t.Errorf("got %v and the version %q", err, box.version)
	}
}
