// Package release tells which version of Carryover is running.
package release

import "runtime/debug"

// stamp is set by the linker, in scripts/dist.
var stamp string

// Version returns the release, or else what Go knows of the commit that was built.
func Version() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
