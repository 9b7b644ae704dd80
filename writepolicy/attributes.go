package writepolicy

import (
	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
)

// describe infers, by rules alone, what a fact's text says about itself.
//
// The keys that it knows are those of the default policy. From "my editor is
// Vim" it also gives "editor", which counts only if a policy lists it.
func describe(text string) (kind memory.Kind, subject, key string, importance float64) {
	c := claim.Read(text)
	return c.Kind, c.Subject, c.Key(), weigh(c)
}
