package alerttest

import (
	"cmp"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// installed returns the one path in the cache that matches a pattern, or ends the test.
func installed(t testing.TB, pattern string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a real server, which -short leaves out")
	}
	home, _ := os.UserHomeDir()
	pattern = filepath.Join(cmp.Or(os.Getenv("DQTEST_CACHE"), filepath.Join(home, ".cache", "dqsweep")), pattern)
	if paths, _ := filepath.Glob(pattern); len(paths) > 0 {
		return paths[0]
	}
	end := t.Skipf
	if os.Getenv("DQTEST_REQUIRE_STACK") == "1" {
		end = t.Fatalf
	}
	end("%s is missing; run scripts/install-alerts.sh", pattern)
	return ""
}

// serve starts a server that ends when its input closes, as it does when the tests end in any way.
func serve(t testing.TB, command *exec.Cmd, ready func() error) (input io.Closer) {
	t.Helper()
	log, err := os.Create(filepath.Join(command.Dir, "log"))
	check(t, err)
	defer log.Close()
	command.Stdout, command.Stderr = log, log
	input, err = command.StdinPipe()
	check(t, err)
	check(t, command.Start())
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if err = ready(); err == nil {
			return input
		}
		if time.Now().After(deadline) {
			text, _ := os.ReadFile(log.Name())
			input.Close()
			t.Fatalf("%s did not come up: %v\n%s", command, err, text)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
