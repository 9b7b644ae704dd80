// Package layout has no code. Its test holds the project's imports to the
// direction that the architecture depends on.
package layout
