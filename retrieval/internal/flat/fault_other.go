//go:build !linux

package flat

func faultIn([]byte) {}
