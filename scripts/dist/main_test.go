//go:build unix

package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/carryover-memory/carryover/internal/embed/embedtest"
	"github.com/carryover-memory/carryover/internal/testbin"
)

func TestTheArchiveOfThisPlatformInstallsAndRunsTheDemo(t *testing.T) {
	t.Chdir("../..")
	out, home := t.TempDir(), t.TempDir()
	flags := os.Getenv("GOFLAGS") // any others would compile everything again
	require.NoError(t, run(t.Context(), "v9.8.7", flags, []string{runtime.GOOS + "/" + runtime.GOARCH}, out))

	name := fmt.Sprintf("carryover-v9.8.7-%s-%s", runtime.GOOS, runtime.GOARCH)
	read := func(path ...string) []byte {
		data, err := os.ReadFile(filepath.Join(path...))
		require.NoError(t, err)
		return data
	}
	assert.Equal(t, fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(read(out, name+".tar.gz")), name), string(read(out, "SHA256SUMS")))

	t.Chdir(home)
	_, err := output(t.Context(), nil, "tar", "-xzf", filepath.Join(out, name+".tar.gz"))
	require.NoError(t, err)
	carryover := func(command string) string {
		said, err := output(t.Context(), testbin.NewEnv(t).With("TMPDIR="+home), filepath.Join(home, name, "carryover"), command)
		require.NoError(t, err)
		return said
	}
	assert.Equal(t, "carryover v9.8.7", carryover("version"))
	assert.Contains(t, string(read(name, "LICENSE")), "Apache License")
	assert.Contains(t, string(read(name, "THIRD_PARTY_NOTICES")), "==== google.golang.org/grpc v")
	assert.FileExists(t, filepath.Join(name, "docs", "install.md"))
	embedtest.Encoder(t)
	assert.Contains(t, carryover("demo"), "Every check passed")
}

func TestAZipHoldsItsFilesInOneFolder(t *testing.T) {
	archive, err := packZip("carryover-v1", []file{{"docs/api.md", 0o644, []byte("# API")}})
	require.NoError(t, err)
	reader, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	require.NoError(t, err)
	text, err := fs.ReadFile(reader, "carryover-v1/docs/api.md")
	require.NoError(t, err)
	assert.Equal(t, "# API", string(text))
}
