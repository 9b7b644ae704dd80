package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const programsVariable = "CARRYOVER_TEST_POSTGRES_BIN"

var errNotInstalled = errors.New("none is installed; `make test` installs one if micromamba, mamba or conda is on the PATH, or set " + urlVariable)

// startingFolder is read before any test can change it.
var startingFolder, _ = os.Getwd()

// Find returns the folder that holds the programs of a PostgreSQL with
// pgvector. That is the one that CARRYOVER_TEST_POSTGRES_BIN names, or else the
// first among make's installation, the PATH, Debian's and Homebrew's.
func Find() (string, error) {
	if folder := os.Getenv(programsVariable); folder != "" {
		programs, err := usable(folder)
		if err != nil {
			return "", fmt.Errorf("%s names no usable PostgreSQL with pgvector: %w", programsVariable, err)
		}
		return programs, nil
	}
	for _, folder := range candidates() {
		if programs, err := usable(folder); err == nil {
			return programs, nil
		}
	}
	return "", errNotInstalled
}

func candidates() []string {
	folders := []string{filepath.Join(moduleRoot(), "bin", "pg", "bin")}
	folders = append(folders, filepath.SplitList(os.Getenv("PATH"))...)
	for _, pattern := range []string{
		"/usr/lib/postgresql/*/bin",
		"/opt/homebrew/opt/postgresql*/bin",
		"/usr/local/opt/postgresql*/bin",
	} {
		versions, _ := filepath.Glob(pattern) // the patterns are well formed
		slices.Reverse(versions)              // newest first
		folders = append(folders, versions...)
	}
	return folders
}

func moduleRoot() string {
	for folder := startingFolder; ; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil || folder == filepath.Dir(folder) {
			return folder
		}
	}
}

// usable follows the folder's postgres to where it is really installed, and
// checks that pgvector is installed there too.
func usable(folder string) (programs string, err error) {
	postgres, err := filepath.EvalSymlinks(filepath.Join(folder, "postgres"))
	if err != nil {
		return "", err
	}
	if programs, err = filepath.Abs(filepath.Dir(postgres)); err != nil {
		return "", err
	}
	if os.Geteuid() == 0 {
		if err := openToAll(programs); err != nil {
			return "", err
		}
	}
	share, err := exec.CommandContext(context.Background(), filepath.Join(programs, "pg_config"), "--sharedir").Output()
	if err != nil {
		return "", err
	}
	_, err = os.Stat(filepath.Join(strings.TrimSpace(string(share)), "extension", "vector.control"))
	return programs, err
}

// openToAll checks that any user can reach a folder. PostgreSQL will not run as
// root, and conda's build does not survive being copied elsewhere.
func openToAll(folder string) error {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		info, err := os.Stat(folder)
		if err != nil {
			return err
		}
		if info.Mode()&0o001 == 0 {
			return fmt.Errorf("PostgreSQL will not run as root, and other users cannot enter %s", folder)
		}
	}
	return nil
}
