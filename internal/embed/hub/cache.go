package hub

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var errNotCached = errors.New("not cached")

// A cache is our folder for one model. Beside each file is a record of its SHA-256,
// or of the fact that the model has no such file.
type cache string

const (
	recordSuffix  = ".sha256"
	partialSuffix = ".partial"
	absentRecord  = "absent"
)

func (c cache) path(name string) string { return filepath.Join(string(c), filepath.FromSlash(name)) }

func (c cache) find(name, pin string, optional bool) (File, error) {
	want := cmp.Or(pin, firstLine(c.path(name+recordSuffix)))
	switch {
	case want == absentRecord && optional:
		return File{}, fs.ErrNotExist
	case !isChecksum(want):
		return File{}, errNotCached
	}
	return sound(c.path(name), want)
}

// create starts a download, over whatever an earlier one left. The caller holds the lock.
func (c cache) create(name string) (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(c.path(name)), 0o755); err != nil {
		return nil, unwritable(err)
	}
	f, err := os.Create(c.path(name + partialSuffix))
	return f, unwritable(err)
}

// commit moves a finished download into place. Nothing is synced: a file that a
// power cut damages fails its checksum, and is fetched again.
func (c cache) commit(name string, download File) (File, error) {
	if err := c.record(name, download.SHA256); err != nil {
		return File{}, err
	}
	return File{Path: c.path(name), SHA256: download.SHA256}, unwritable(os.Rename(download.Path, c.path(name)))
}

func (c cache) markAbsent(name string) error { return c.record(name, absentRecord) }

func (c cache) record(name, line string) error {
	if err := os.MkdirAll(filepath.Dir(c.path(name)), 0o755); err != nil {
		return unwritable(err)
	}
	return unwritable(os.WriteFile(c.path(name+recordSuffix), []byte(line+"\n"), 0o644))
}

// unwritable does not wrap err, whose fs.ErrNotExist would say that the model lacks the file.
func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the model cache (%s): make the user's cache folder writable "+
		"(on Linux, XDG_CACHE_HOME moves it), or name a folder that holds the model", err.Error())
}

// sharedCacheDir is where the Hub's own client keeps models, on every system.
func sharedCacheDir() string {
	home, _ := os.UserHomeDir() // without one, the path holds no model
	caches := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	hfHome := cmp.Or(os.Getenv("HF_HOME"), filepath.Join(caches, "huggingface"))
	dir := cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(hfHome, "hub"))
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		return filepath.Join(home, rest)
	}
	return dir
}

// findShared looks in that client's cache, and never writes to it. There a file is
// a link to a blob that is named by its checksum, if the system has links.
func findShared(dir, name, pin string, optional bool) (File, error) {
	commit := firstLine(filepath.Join(dir, "refs", "main"))
	if !isChecksum(commit) {
		return File{}, errNotCached
	}
	if _, err := os.Stat(filepath.Join(dir, ".no_exist", commit, name)); err == nil && optional {
		return File{}, fs.ErrNotExist
	}
	path := filepath.Join(dir, "snapshots", commit, name)
	if blob, err := os.Readlink(path); err == nil && isChecksum(filepath.Base(blob)) {
		pin = cmp.Or(pin, filepath.Base(blob))
	}
	return sound(path, pin)
}

// sound takes a copy that is missing, unreadable or damaged as no copy.
func sound(path, want string) (File, error) {
	file, err := Check(path, want)
	if err != nil {
		return File{}, errNotCached
	}
	return file, nil
}

// firstLine is empty if the file cannot be read.
func firstLine(path string) string {
	data, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSpace(line)
}
