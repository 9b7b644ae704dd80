// Package e2e has no code. Its tests drive the built binary, and kill it.
package e2e
