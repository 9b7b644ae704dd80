package flat

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func faultIn(memory []byte) {
	toPage := -uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize()) //nolint:gosec // only the address is read
	_ = unix.Madvise(memory[toPage:], unix.MADV_POPULATE_WRITE)                // an older kernel refuses, and faults as usual
}
