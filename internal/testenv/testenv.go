// Package testenv fits tests to the machine: what it lacks, how much data it takes, and its ports.
package testenv

import (
	"os"
	"testing"
)

// Missing skips the test for want of a database, a model or a browser. In CI it
// fails the test instead, so that a green run means that everything ran.
func Missing(tb testing.TB, what string, cause error) {
	tb.Helper()
	if os.Getenv("CI") != "" {
		tb.Fatalf("CI needs %s: %v", what, cause)
	}
	tb.Skipf("left out for want of %s: %v", what, cause)
}
