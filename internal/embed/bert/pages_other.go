//go:build !linux

package bert

func preferHugePages([]byte) {}
