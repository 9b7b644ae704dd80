// Package writepolicy decides what is worth remembering: text in, decisions out.
//
// A tenant's Policy works in four steps. Redact removes secrets before an
// event is stored. An extractor, such as Extract, proposes facts. Judge is the
// one gate that every proposal passes, whatever its origin. Reconcile then sets
// what passed against what is already known. Each verdict names its rule and
// gives a reason that never quotes the text judged.
//
// The rules that read grammar cover English. In other languages secrets with a
// known shape are still redacted, citations are still checked, and direct
// writes work as usual.
//
// The package does no I/O and keeps no state between calls. The names of rules
// are stable. What the rules make of a given text may improve in any release.
package writepolicy
