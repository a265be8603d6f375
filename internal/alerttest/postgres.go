package alerttest

import (
	"database/sql"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver

	"dqsweep/internal/teststack"
)

// PostgresPassword is in every address that Postgres returns.
const PostgresPassword = "pg-s3cret"

// postgres is the server that the tests of a process share. It stops with that process.
var postgres struct {
	sync.Mutex
	address string
	admin   *sql.DB
	// input is kept open for as long as the server should run.
	input   io.Closer
	schemas int
}

// EachStore runs a test twice, with the path of a new SQLite file and with the address of an empty PostgreSQL schema.
func EachStore(t *testing.T, test func(t *testing.T, path string)) {
	t.Run("sqlite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "dqsweep.db")) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// Postgres returns the address of an empty schema on a real server.
func Postgres(t testing.TB) string {
	t.Helper()
	usr := filepath.Join(filepath.Dir(teststack.Installed(t, "postgres", ".installed")), "usr")
	postgres.Lock()
	defer postgres.Unlock()
	if postgres.admin == nil {
		startPostgres(t, usr)
	}
	postgres.schemas++
	_, err := postgres.admin.Exec(fmt.Sprintf("CREATE SCHEMA test%d", postgres.schemas))
	check(t, err)
	return fmt.Sprintf("%s&search_path=test%d", postgres.address, postgres.schemas)
}

// The server runs from a copy, since it refuses to run as root and nobody else may be able to reach the cache.
const postgresScript = `
trap 'rm -rf "$PWD"' EXIT
export LD_LIBRARY_PATH=$(echo "$PWD"/usr/lib/*-linux-gnu)
echo "$2" >password
usr/lib/postgresql/*/bin/initdb --no-sync -D data -U dq --pwfile password -A scram-sha-256 -E UTF8 --locale C.UTF-8
usr/lib/postgresql/*/bin/postgres -D data -h 127.0.0.1 -p "$1" -k '' -c fsync=off -c jit=off -c dynamic_shared_memory_type=mmap &
read _
kill -QUIT $!
wait`

func startPostgres(t testing.TB, usr string) {
	dir, err := os.MkdirTemp("", "dqtest-")
	check(t, err)
	check(t, exec.Command("cp", "-a", usr, dir).Run())
	port := teststack.FreePort(t)
	command := exec.Command("sh", "-c", postgresScript, "postgres", fmt.Sprint(port), PostgresPassword)
	if command.Dir = dir; os.Geteuid() == 0 {
		const nobody = 65534
		check(t, exec.Command("chown", "-hR", fmt.Sprint(nobody), dir).Run())
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	address := fmt.Sprintf("postgres://dq:%s@127.0.0.1:%d/postgres?sslmode=disable", PostgresPassword, port)
	admin, err := sql.Open("pgx", address)
	check(t, err)
	postgres.input = serve(t, command, admin.Ping)
	postgres.address, postgres.admin = address, admin
}
