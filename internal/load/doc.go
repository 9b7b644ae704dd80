// Package load holds the tests and benchmarks that overload the real binary, or send it more than its limits allow.
// They read its memory from /proc, so they run only on Linux.
package load
