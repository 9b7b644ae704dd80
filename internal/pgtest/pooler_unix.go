//go:build unix

package pgtest

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
)

// poolerConfig is as unkind as a pooler can be: it has fewer connections to give than a server opens,
// wipes the session after each transaction, and soon drops whatever is idle.
const poolerConfig = `
[databases]
* = host=%s port=%s

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
pidfile = pgbouncer.pid
auth_type = plain
auth_file = users
max_client_conn = 900
pool_mode = transaction
default_pool_size = %d
server_reset_query = DISCARD ALL
server_reset_query_always = 1
server_idle_timeout = 1
client_idle_timeout = 5
log_connections = 0
log_disconnections = 0
`

// startPooler puts a PgBouncer in front of a server until this process ends.
func startPooler(server url.URL) (url.URL, error) {
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		if program, err = exec.LookPath("/usr/sbin/pgbouncer"); err != nil { // Debian's, which only root has on the PATH
			return url.URL{}, errNoPooler
		}
	}
	box, err := newSandbox()
	if err != nil {
		return url.URL{}, err
	}
	password, _ := server.User.Password()
	password = cmp.Or(password, "unused") // PgBouncer lets nobody in without one, though the server may
	return box.serve(url.URL{Scheme: "postgres", User: url.UserPassword(server.User.Username(), password), Path: server.Path}, func(port string) ([]string, error) {
		config := fmt.Sprintf(poolerConfig, server.Hostname(), cmp.Or(server.Port(), "5432"), port, PoolerSize)
		return []string{program, "pgbouncer.ini"}, errors.Join(
			box.write("pgbouncer.ini", config), box.write("users", fmt.Sprintf("%q %q\n", server.User.Username(), password)))
	})
}
