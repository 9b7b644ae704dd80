package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
)

var errChecksum = errors.New("wrong checksum")

// isChecksum reports whether s has the form of one of the Hub's checksums: SHA-256
// for a large file, and Git's SHA-1 object id for a small one.
func isChecksum(s string) bool {
	sum, err := hex.DecodeString(s)
	return err == nil && (len(sum) == sha256.Size || len(sum) == sha1.Size)
}

// Check hashes the file at path, and compares it with want unless that is empty.
func Check(path, want string) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return File{}, err
	}
	content := sha256.New()
	compared, hashes := content, io.Writer(content)
	if len(want) == hex.EncodedLen(sha1.Size) {
		compared = sha1.New()
		fmt.Fprintf(compared, "blob %d\x00", info.Size())
		hashes = io.MultiWriter(content, compared)
	}
	if _, err := io.Copy(hashes, f); err != nil {
		return File{}, err
	}
	if got := hex.EncodeToString(compared.Sum(nil)); want != "" && got != want {
		return File{}, fmt.Errorf("%w: %s instead of %s", errChecksum, got, want)
	}
	return File{Path: path, SHA256: hex.EncodeToString(content.Sum(nil))}, nil
}
