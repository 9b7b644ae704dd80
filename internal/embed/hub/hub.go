// Package hub gets a model's files from the Hugging Face Hub or a mirror of it, and
// keeps them in a cache. It follows the environment variables of the Hub's own client.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A Model names a repository on the Hub.
type Model struct {
	Name string
	// Pins, if set, holds the SHA-256 that each file must have.
	Pins map[string]string
	// Commit is where to look for a pinned file once the main branch has moved on.
	// It is not tried first, because some mirrors serve only the main branch.
	Commit string
}

// A File is a local copy whose content has just been checked.
type File struct {
	Path   string
	SHA256 string
}

// A Repo gets the files of one model.
type Repo struct {
	model     Model
	log       *slog.Logger
	cache     cache
	noCache   error  // why we have no cache, if so
	sharedDir string // the model's folder in the cache of the Hub's own client

	endpoint, token string
	offline         bool
	transport       *http.Transport
	// How long the Hub may take to start its answer, and how long it may then pause.
	answerTimeout, stallTimeout time.Duration
}

var namePattern = regexp.MustCompile(`^(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}$`)

// Offline reports whether the environment forbids a download.
func Offline() bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE")))
}

// ValidName reports whether name has the form of a model's name on the Hub.
func ValidName(name string) bool {
	return namePattern.MatchString(name) && !strings.Contains(name, "--") && !strings.Contains(name, "..")
}

// New reads the environment. It touches neither the disk nor the network.
func New(model Model, log *slog.Logger) (*Repo, error) {
	if !ValidName(model.Name) {
		return nil, fmt.Errorf("%q is not the name of a model on Hugging Face", model.Name)
	}
	folder := strings.ReplaceAll(model.Name, "/", "--")
	r := &Repo{
		model:         model,
		log:           log.With("model", model.Name),
		sharedDir:     filepath.Join(sharedCacheDir(), "models--"+folder),
		endpoint:      strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		token:         strings.TrimSpace(os.Getenv("HF_TOKEN")),
		offline:       Offline(),
		transport:     newTransport(),
		answerTimeout: envSeconds("HF_HUB_DOWNLOAD_TIMEOUT", 10*time.Second),
		stallTimeout:  envSeconds("HF_HUB_DOWNLOAD_TIMEOUT", 30*time.Second),
	}
	if root, err := os.UserCacheDir(); err != nil {
		r.noCache = err
	} else {
		r.cache = cache(filepath.Join(root, "carryover", "models", folder))
	}
	return r, nil
}

func envSeconds(name string, fallback time.Duration) time.Duration {
	if d, err := time.ParseDuration(os.Getenv(name) + "s"); err == nil && d > 0 {
		return d
	}
	return fallback
}

// Close drops the connections that downloads left open.
func (r *Repo) Close() { r.transport.CloseIdleConnections() }

// Get returns the file at a slash-separated path in the repository. It connects
// only if no cache has a sound copy. If the model has no such file the error is
// fs.ErrNotExist; for an optional file, that answer is cached too.
func (r *Repo) Get(ctx context.Context, name string, optional bool) (File, error) {
	if !filepath.IsLocal(name) {
		return File{}, fmt.Errorf("%q is not a path inside the model", name)
	}
	optional = optional && r.model.Pins[name] == ""
	if file, err := r.local(name, optional); !errors.Is(err, errNotCached) {
		return file, err
	}
	switch {
	case r.offline:
		return File{}, fmt.Errorf("no sound copy of %s is cached, and HF_HUB_OFFLINE forbids a download: "+
			"unset it for one start, or name a folder that holds the model", name)
	case r.noCache != nil:
		return File{}, unwritable(r.noCache)
	}
	lock, err := r.lock(ctx)
	if err != nil {
		return File{}, err
	}
	defer lock.Close()
	// Whoever held the lock may have fetched it.
	if file, err := r.local(name, optional); !errors.Is(err, errNotCached) {
		return file, err
	}
	return r.fetch(ctx, name, optional)
}

func (r *Repo) local(name string, optional bool) (File, error) {
	pin := r.model.Pins[name]
	if r.noCache == nil {
		if file, err := r.cache.find(name, pin, optional); !errors.Is(err, errNotCached) {
			return file, err
		}
	}
	return findShared(r.sharedDir, name, pin, optional)
}

func (r *Repo) fetch(ctx context.Context, name string, optional bool) (File, error) {
	if _, err := os.Stat(r.cache.path(name)); err == nil {
		r.log.WarnContext(ctx, "a cached model file fails its checksum; downloading it again", "file", name)
	}
	file, err := r.download(ctx, "main", name)
	absent := errors.Is(err, fs.ErrNotExist)
	switch {
	case absent && optional:
		return File{}, cmp.Or(r.cache.markAbsent(name), err)
	case r.model.Commit != "" && (absent || errors.Is(err, errChecksum)):
		if file, err := r.download(ctx, r.model.Commit, name); err == nil {
			return file, nil
		}
	}
	if absent && r.model.Pins[name] != "" { // the model has it, so the caller must not go on without
		return File{}, fmt.Errorf("the hub lacks %s, which this model has: set HF_ENDPOINT to another mirror", name)
	}
	return file, err
}

// lock keeps other processes from writing to the model's folder. The system
// releases it if we are killed.
func (r *Repo) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(string(r.cache), 0o755); err != nil {
		return nil, unwritable(err)
	}
	lock := flock.New(r.cache.path(".lock"))
	held, err := lock.TryLock()
	if err == nil && !held {
		r.log.InfoContext(ctx, "waiting for another process that is downloading the model")
		_, err = lock.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("lock the model cache: %w", err)
	}
	return lock, nil
}
