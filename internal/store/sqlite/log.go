package sqlite

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/carryover-memory/carryover/internal/store"
)

// After a crash, SQLite reads its write-ahead log up to the first bad checksum and drops the rest. That is right
// for a last write that the crash cut short. But a write begins only once the one before it is on disk, so if
// another was committed after the bad one, both were acknowledged. See https://www.sqlite.org/fileformat.html#walformat.
const (
	logHeaderSize   = 32
	frameHeaderSize = 24
	logMagic        = 0x377f0682 // plus one if the checksums read words as big-endian
)

// logDamage is where in a log acknowledged writes begin to be lost.
type logDamage struct {
	found  bool
	offset int64
	salts  [8]byte // which change whenever the log starts over
}

func checkLog(path string) error {
	first, err := findLogDamage(path)
	if err != nil || !first.found {
		return err
	}
	// A log that another process is writing can look damaged, but not twice in one place.
	if second, err := findLogDamage(path); err != nil || second != first {
		return err
	}
	return fmt.Errorf("%w (%s has acknowledged writes after a bad checksum; to go on without them, stop whatever uses the folder, and if this error remains, truncate the log to %d bytes)",
		store.ErrDamaged, filepath.Base(path), first.offset)
}

func findLogDamage(path string) (logDamage, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return logDamage{}, nil
	} else if err != nil {
		return logDamage{}, err
	}
	defer file.Close()
	damage, err := scanLog(bufio.NewReaderSize(file, 64<<10))
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return logDamage{}, nil
	}
	return damage, err
}

// scanLog reads until it finds damage or meets the end.
func scanLog(log *bufio.Reader) (damage logDamage, err error) {
	header, err := log.Peek(logHeaderSize + 1) // a header is on disk before any frame is written
	if err != nil {
		return damage, err
	}
	var order binary.ByteOrder = binary.LittleEndian
	magic, pageSize := binary.BigEndian.Uint32(header), binary.BigEndian.Uint32(header[8:])
	if magic&1 == 1 {
		order = binary.BigEndian
	}
	previous := storedChecksum(header[24:])
	damage.salts = [8]byte(header[16:])
	if magic&^1 != logMagic || pageSize > 64<<10 || pageSize%512 != 0 || previous != (checksum{}).add(order, header[:24]) {
		damage.found = true
		return damage, nil
	}
	_, _ = log.Discard(logHeaderSize) // it has been peeked at

	frame, badWriteEnded := make([]byte, frameHeaderSize+pageSize), false
	for offset := int64(logHeaderSize); ; offset += int64(len(frame)) {
		if _, err := io.ReadFull(log, frame); err != nil {
			return damage, err
		}
		current, stored := bytes.Equal(frame[8:16], damage.salts[:]), storedChecksum(frame[16:])
		sound := current && stored == previous.add(order, frame[:8]).add(order, frame[frameHeaderSize:])
		commits := current && binary.BigEndian.Uint32(frame[4:]) != 0
		if damage.found = badWriteEnded && sound && commits; damage.found {
			return damage, nil
		}
		if damage.offset == 0 && !sound {
			damage.offset = offset
		}
		previous, badWriteEnded = stored, badWriteEnded || (damage.offset > 0 && commits)
	}
}

// A checksum runs through the log's header and all its frames.
type checksum [2]uint32

func storedChecksum(data []byte) checksum {
	return checksum{binary.BigEndian.Uint32(data), binary.BigEndian.Uint32(data[4:])}
}

func (c checksum) add(order binary.ByteOrder, data []byte) checksum {
	for ; len(data) > 0; data = data[8:] {
		c[0] += order.Uint32(data) + c[1]
		c[1] += order.Uint32(data[4:]) + c[0]
	}
	return c
}
