//go:build unix

package doctor

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

func mayWrite(path string) error { return unix.Access(path, unix.R_OK|unix.W_OK) }

func othersMay(path string, do fs.FileMode) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&do != 0
}

func freeBytes(dir string) (uint64, error) {
	var disk unix.Statfs_t
	err := unix.Statfs(dir, &disk)
	return disk.Bavail * uint64(disk.Bsize), err //nolint:gosec // a block's size is positive
}
