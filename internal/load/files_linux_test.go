package load

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/testbin"
)

// zipBomb holds a file that unpacks to start and then so many MiB of one letter.
func zipBomb(t *testing.T, start string, mib int) []byte {
	t.Helper()
	deflate := func(data string) []byte {
		var packed bytes.Buffer
		w, _ := flate.NewWriter(&packed, flate.BestCompression)
		_, _ = w.Write([]byte(data))
		require.NoError(t, w.Flush())
		return packed.Bytes()
	}
	packed := append(deflate(start), bytes.Repeat(deflate(strings.Repeat("a", 1<<20)), mib)...)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	entry, err := archive.CreateRaw(&zip.FileHeader{Name: "conversations.json", Method: zip.Deflate, CompressedSize64: uint64(len(packed)), UncompressedSize64: uint64(len(start) + mib<<20)})
	require.NoError(t, err)
	_, _ = entry.Write(packed)
	require.NoError(t, archive.Close())
	return file.Bytes()
}

func TestBombsAndDeepFilesAreRefusedByName(t *testing.T) {
	s, _ := capped(t)
	header, _, _ := strings.Cut(s.Output(t, "export", "--output", "-"), "\n")
	deep := strings.Repeat("[", 5e6)
	sealed := func(body string) string {
		return fmt.Sprintf(`%s,"crc":"%08x"}`+"\n", body, crc32.ChecksumIEEE([]byte(body)))
	}
	const message = `{"role": "user", "content": `
	for _, c := range []struct {
		command, says string
		file          []byte
	}{
		{"import", "limit of 128 MiB", bomb(message+`"`, 2048)},
		{"import", "limit of 128 MiB", slices.Concat(bomb(`{"a": "`, 0), bytes.Repeat(bomb(`", "a": "`, 8), 1024))},
		{"import", "more than 200 times its size", bomb(message+`"`, 100)},
		{"import", "limit of 128 MiB", zipBomb(t, "["+message+`"`, 2048)},
		{"import", "nested more than", []byte(deep)},
		{"import", "max depth", []byte(message + deep)},
		{"restore", "longer than the limit", bomb(header+"\n", 2048)},
		{"restore", "limit of 10000 levels", []byte(header + "\n" + sealed(`{"type":"scope","name":`+deep))},
	} {
		path := filepath.Join(t.TempDir(), "file")
		require.NoError(t, os.WriteFile(path, c.file, 0o600))
		cmd := exec.CommandContext(t.Context(), testbin.Path(t), c.command, path)
		if c.command == "import" {
			cmd.Args = append(cmd.Args, "--user", "u")
		}
		var stderr strings.Builder
		cmd.Env, cmd.Stderr = s.Env, &stderr
		require.NoError(t, cmd.Start())
		// The peak that the system reports at a child's end is at least its parent's.
		peak, ended := 0, make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		for ; len(ended) == 0; time.Sleep(10 * time.Millisecond) {
			peak = max(peak, peakMiB(cmd.Process.Pid))
		}
		require.Error(t, <-ended, c.says)
		assert.Regexp(t, c.says, fmt.Sprintf("%.1000s", &stderr))
		assert.Less(t, peak, 2*capMiB, c.says)
		t.Logf("%s peaked at %d MiB: %.200s", c.command, peak, &stderr)
	}
}
