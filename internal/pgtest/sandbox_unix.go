//go:build unix

package pgtest

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// keeperScript makes a folder and waits for its input to close, which the
// kernel does however this process ends. Then it stops its process group and
// removes the folder. SIGQUIT is PostgreSQL's immediate shutdown; it repeats
// because a server that is still starting may miss one. Older PgBouncers ignore it here.
const keeperScript = `
trap '' HUP INT QUIT TERM PIPE
folder=$(mktemp -d "$1/carryover-postgres.XXXXXX") || exit
echo "$folder"
read -r _
for _ in $(seq 100); do
	kill -s QUIT 0
	sleep 0.1
	[ -e "$folder/data/postmaster.pid" ] || break
done
[ ! -e "$folder/pgbouncer.pid" ] || kill -s KILL "$(cat "$folder/pgbouncer.pid")"
rm -rf "$folder" || { sleep 2; rm -rf "$folder"; }
`

// nobody is the user that stands in for root, whom PostgreSQL refuses.
const nobody = 65534

// sandbox is a folder and a process group that both end with this process,
// even if it is killed.
type sandbox struct {
	folder string
	group  int
	user   *syscall.Credential // nil unless this process is root
}

// keepers stops the garbage collector from closing a keeper's input early.
var keepers []*exec.Cmd

func newSandbox() (*sandbox, error) {
	box, parent := &sandbox{}, os.TempDir()
	if os.Geteuid() == 0 {
		box.user, parent = &syscall.Credential{Uid: nobody, Gid: nobody}, "/tmp" // root's TMPDIR may be private
	}

	keeper := exec.CommandContext(context.Background(), "/bin/sh", "-c", keeperScript, "sh", parent)
	keeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := keeper.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := keeper.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := keeper.Start(); err != nil {
		return nil, err
	}
	keepers = append(keepers, keeper)

	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("make a folder in %s: %w", parent, err)
	}
	box.folder, box.group = strings.TrimSuffix(line, "\n"), keeper.Process.Pid
	return box, box.own(box.folder)
}

// write puts a file in the sandbox.
func (s *sandbox) write(name, text string) error {
	path := filepath.Join(s.folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	return s.own(path)
}

func (s *sandbox) own(path string) error {
	if s.user == nil {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

// run runs a program in the sandbox, as its user.
func (s *sandbox) run(program string, args ...string) error {
	cmd := exec.CommandContext(context.Background(), program, args...)
	cmd.Dir = s.folder
	cmd.Env = []string{"PATH=/usr/bin:/bin", "LC_ALL=C"} // none of the developer's PG variables
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: s.group, Credential: s.user}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
