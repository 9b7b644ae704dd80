// Package document holds the rules of namespaced JSON documents: how namespaces
// match, and which text of a document is searched. It does no I/O.
package document

import (
	"slices"
	"strings"
	"time"
)

// Document is a JSON value under a key in a namespace.
type Document struct {
	Namespace            Namespace
	Key                  string
	Value                string
	Revision             int64 // unique within the scope, so it also names the document
	CreatedAt, UpdatedAt time.Time
	ExpiresAt            time.Time     // zero for never
	SlidingTTL           time.Duration // how long a read keeps it alive; zero if reads do not
}

// Expired reports whether the document's time has run out.
func (d Document) Expired(now time.Time) bool {
	return !d.ExpiresAt.IsZero() && !d.ExpiresAt.After(now)
}

// Namespace is a list of labels, each ended by a NUL, which no label holds. So
// namespaces sort label by label, and a prefix of one is made of whole labels.
type Namespace string

// MaxNamespaceBytes leaves room for a key within PostgreSQL's limit on an index entry.
const MaxNamespaceBytes = 2000

const (
	labelEnd = "\x00"
	anyLabel = "*"
)

// NewNamespace joins labels.
func NewNamespace(labels []string) Namespace {
	if len(labels) == 0 {
		return ""
	}
	return Namespace(strings.Join(labels, labelEnd) + labelEnd)
}

// Labels undoes NewNamespace.
func (n Namespace) Labels() []string {
	labels := strings.Split(string(n), labelEnd)
	return labels[:len(labels)-1]
}

// End sorts after every namespace that starts with n, and before any other that follows n.
func (n Namespace) End() Namespace { return n + "\xff" } // no UTF-8 text holds that byte

// Pattern selects namespaces by how they start and end. "*" stands for any one label.
type Pattern struct {
	Prefix, Suffix []string
	MaxDepth       int // how many labels to keep of a match
}

// Root is what every match starts with.
func (p Pattern) Root() Namespace {
	if wildcard := slices.Index(p.Prefix, anyLabel); wildcard >= 0 {
		return NewNamespace(p.Prefix[:wildcard])
	}
	return NewNamespace(p.Prefix)
}

// Match reports whether a namespace matches, and cuts it to the pattern's depth.
func (p Pattern) Match(n Namespace) (Namespace, bool) {
	labels := n.Labels()
	fits := func(pattern, label string) bool { return pattern == anyLabel || pattern == label }
	if len(labels) < max(len(p.Prefix), len(p.Suffix)) ||
		!slices.EqualFunc(p.Prefix, labels[:len(p.Prefix)], fits) ||
		!slices.EqualFunc(p.Suffix, labels[len(labels)-len(p.Suffix):], fits) {
		return "", false
	}
	return NewNamespace(labels[:min(p.MaxDepth, len(labels))]), true
}
