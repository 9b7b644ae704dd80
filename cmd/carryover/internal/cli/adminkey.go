package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	adminKeyVariable = "CARRYOVER_ADMIN_KEY"
	adminKeyFile     = "admin.key"
)

// defaultDataDir is empty if the user has no home.
func defaultDataDir() string {
	base := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		switch {
		case err != nil:
			return ""
		case runtime.GOOS == "windows":
			base = filepath.Join(home, "AppData", "Local")
		case runtime.GOOS == "darwin":
			base = filepath.Join(home, "Library", "Application Support")
		default:
			base = filepath.Join(home, ".local", "share")
		}
	}
	return filepath.Join(base, "carryover")
}

func configKeyPath() (string, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "carryover", adminKeyFile), nil
}

// findAdminKey looks where ensureAdminKey writes.
func findAdminKey() (key, path string, err error) {
	var paths []string
	if path, err := configKeyPath(); err == nil {
		paths = append(paths, path)
	}
	for _, dir := range []string{os.Getenv(variableName("data")), defaultDataDir()} {
		if dir != "" {
			paths = append(paths, filepath.Join(dir, adminKeyFile))
		}
	}
	for _, path := range paths {
		if exists(path) {
			key, err := readKey(path)
			return key, path, err
		}
	}
	return "", "", errors.New("no key was given, and there is no operator's key file\nSet CARRYOVER_API_KEY, or start a server as this user with 'carryover serve', which makes the file")
}

// ensureAdminKey returns the operator's key, which it makes on the first start.
func ensureAdminKey(dataDir string, log *slog.Logger) (string, error) {
	path, err := configKeyPath()
	if err == nil {
		err = createKey(path)
	}
	if err != nil && dataDir != "" {
		log.Warn("no usable config folder, so the operator's key is kept in the data folder", "cause", err)
		path = filepath.Join(dataDir, adminKeyFile)
		err = createKey(path)
	}
	if err != nil {
		return "", fmt.Errorf("nowhere to keep the operator's key: %w\nSet %s, or give --data a folder that can be written", err, adminKeyVariable)
	}
	log.Info("the operator's key is in a file", "path", path)
	return readKey(path)
}

// createKey writes a new key to path unless one is there. Linking a finished file
// into place means that of two servers starting at once, both read the winner's.
func createKey(path string) error {
	if exists(path) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), adminKeyFile+".*") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString("carryover_admin_" + rand.Text() + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func readKey(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("reading the operator's key: %w", err)
	}
	key := strings.TrimSpace(string(data))
	if key == "" {
		return "", fmt.Errorf("the operator's key file %s is empty; delete it, and 'carryover serve' makes another", path)
	}
	return key, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
