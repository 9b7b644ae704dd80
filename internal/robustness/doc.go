// Package robustness tests the promises in docs/guarantees.md: against real processes that are killed
// and cut off, against builds with a protection taken away, and against a reference kept in memory.
package robustness
