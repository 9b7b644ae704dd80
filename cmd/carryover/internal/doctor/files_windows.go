package doctor

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// mayWrite sees only a file's read-only attribute, and not its access list.
func mayWrite(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() && info.Mode()&0o200 == 0 {
		return fs.ErrPermission
	}
	return err
}

// othersMay is false, since a mode says nothing of other users here.
func othersMay(string, fs.FileMode) bool { return false }

func freeBytes(dir string) (free uint64, err error) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, err
	}
	err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	return free, err
}
