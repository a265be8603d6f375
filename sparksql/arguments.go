package sparksql

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"
)

// tuning comes before the user's arguments, which may override it.
var tuning = []string{
	"spark.ui.showConsoleProgress=false",
	// YARN's second attempt would repeat finished work.
	"spark.yarn.maxAppAttempts=1",
	"spark.yarn.submit.waitAppCompletion=true",
	// The paths are files, so there is nothing to list in parallel.
	"spark.sql.sources.parallelPartitionDiscovery.threshold=10000",
	// Many small statements: keep their generated code, and spend little on describing them.
	"spark.sql.codegen.cache.maxEntries=1000",
	"spark.sql.ui.explainMode=simple",
	// Views and old scripts were written for Hive's lenient casts. Spark 4 is strict by default,
	// and then cannot even read the NULL partition of a text table.
	"spark.sql.ansi.enabled=false",
	// A pattern that overflows the stack should fail its task, not end a local driver.
	"spark.executor.killOnFatalError.depth=0",
}

func (o Options) arguments(j *job, driver, folder string) []string {
	args := []string{"--name", "dqsweep " + j.Run}
	if o.Master != "" {
		args = append(args, "--master", o.Master)
	}
	if o.DeployMode != "" {
		args = append(args, "--deploy-mode", o.DeployMode)
	}
	// ORC and Hive's SerDes read a timestamp in the zone of the JVM, not of the session.
	zone := zoneName(o.Zone)
	settings := append(slices.Clone(tuning), "spark.executorEnv.TZ="+zone, "spark.yarn.appMasterEnv.TZ="+zone)
	if j.hive {
		settings = append(settings, "spark.sql.catalogImplementation=hive")
	} else {
		settings = append(settings, "spark.sql.warehouse.dir="+folder) // or Spark makes an empty one in the current folder
	}
	if j.hive && o.Metastore != "" {
		settings = append(settings, "spark.hadoop.hive.metastore.uris="+o.Metastore)
	}
	for _, setting := range settings {
		args = append(args, "--conf", setting)
	}
	return slices.Concat(args, o.Args, []string{driver, folder})
}

func (o Options) environment() []string {
	environment := append(os.Environ(), "TZ="+zoneName(o.Zone))
	// In cron's bare locale, Java cannot open a local file whose name is not ASCII.
	if locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")); !strings.Contains(strings.ToUpper(locale), "UTF") {
		environment = append(environment, "LC_ALL=C.UTF-8")
	}
	return environment
}

func (o Options) inCluster() bool {
	args := " " + strings.Join(o.Args, " ")
	return o.DeployMode == "cluster" || strings.Contains(args, " --deploy-mode cluster") || strings.Contains(args, " --deploy-mode=cluster")
}

// zoneName is Java's name for a zone. One that is not in the IANA database is taken to be a fixed offset.
func zoneName(zone *time.Location) string {
	name := zone.String()
	if zone == time.Local {
		link, _ := os.Readlink("/etc/localtime")
		name = strings.TrimPrefix(cmp.Or(os.Getenv("TZ"), link), ":")
		if _, inDatabase, ok := strings.Cut(name, "zoneinfo/"); ok {
			name = inDatabase
		}
	}
	if _, err := time.LoadLocation(name); err == nil && name != "" {
		return name
	}
	return time.Now().In(zone).Format("GMT-07:00")
}
