// Package memory is Carryover's domain: the types, errors and rules of the
// episodic, semantic and working tiers. It does no I/O and imports no other
// Carryover package.
package memory
