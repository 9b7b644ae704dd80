package testenv

import "os"

// Size is how much data a test uses: the full amount if CARRYOVER_TEST_FULL_SIZE is set, and otherwise one that is quick.
func Size(quick, full int) int {
	if os.Getenv("CARRYOVER_TEST_FULL_SIZE") != "" {
		return full
	}
	return quick
}
