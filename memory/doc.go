// Package memory is Carryover's domain: the types, errors and rules of the
// episodic, semantic and working tiers. It does no I/O and imports no other
// Carryover package.
//
// A program that calls a server needs only the classes of error, [Error] and the
// limits. The rest is what packages writepolicy and retrieval take and give.
// Structs may gain fields and the sets of constants may grow, so name the fields
// in a literal, and give a switch a default.
package memory
