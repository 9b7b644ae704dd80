package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
)

const (
	progressInterval = 2 * time.Second
	largeFileBytes   = 4 << 20 // smaller files are not worth a line in the log
)

var errSilent = errors.New("timed out waiting for data (HF_HUB_DOWNLOAD_TIMEOUT sets how many seconds to wait)")

// download puts one file in the cache, whole and checked or not at all.
func (r *Repo) download(ctx context.Context, revision, name string) (File, error) {
	// A slow download may take as long as it needs, but a silent one may not.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(r.answerTimeout, func() { cancel(errSilent) })
	defer watchdog.Stop()

	response, reported, err := r.request(ctx, revision, name)
	if err != nil {
		return File{}, err
	}
	defer response.Body.Close()
	watchdog.Reset(r.stallTimeout)

	partial, err := r.cache.create(name)
	if err != nil {
		return File{}, err
	}
	defer os.Remove(partial.Name())
	sink := &progress{repo: r, name: name, file: partial, total: response.ContentLength, watchdog: watchdog}
	_, err = io.Copy(sink, response.Body)
	if err := cmp.Or(sink.err, partial.Close()); err != nil {
		return File{}, unwritable(err)
	}
	if err != nil {
		return File{}, fmt.Errorf("the download of %s broke off after %d bytes: %w; try again",
			name, sink.done, cmp.Or(context.Cause(ctx), err))
	}

	file, err := Check(partial.Name(), cmp.Or(r.model.Pins[name], reported))
	if err != nil {
		return File{}, fmt.Errorf("%s as downloaded from %s: %w; try again, or set HF_ENDPOINT to another mirror",
			name, response.Request.URL.Host, err)
	}
	if sink.done >= largeFileBytes {
		r.log.InfoContext(ctx, "downloaded a file of the model", "file", name, "folder", string(r.cache))
	}
	return r.cache.commit(name, file)
}

// progress writes a download to its file, reports on it and holds off its watchdog.
type progress struct {
	repo        *Repo
	name        string
	file        *os.File
	watchdog    *time.Timer
	done, total int64 // the total is -1 if unknown
	reported    time.Time
	err         error
}

func (p *progress) Write(data []byte) (n int, err error) {
	n, p.err = p.file.Write(data)
	p.done += int64(n)
	p.watchdog.Reset(p.repo.stallTimeout)
	if max(p.done, p.total) >= largeFileBytes && time.Since(p.reported) >= progressInterval {
		p.reported = time.Now()
		amount := fmt.Sprintf("%d MB", p.done/1e6)
		if p.total > 0 {
			amount = fmt.Sprintf("%d of %d MB", p.done/1e6, p.total/1e6)
		}
		p.repo.log.Info("downloading the model", "file", p.name, "progress", amount)
	}
	return n, p.err
}
