package writepolicy

import (
	"slices"
	"time"

	"github.com/carryover-memory/carryover/memory"
)

// Policy is a tenant's rules for what is remembered. It is immutable and safe
// for concurrent use.
type Policy struct {
	extractor memory.Origin
	kinds     []memory.Kind
	roles     []memory.Role
	threshold float64
	lifetimes map[memory.Kind]time.Duration
	keys      []string
}

// Default returns the policy of a tenant that has set none.
func Default() *Policy {
	return &Policy{
		extractor: memory.OriginBuiltin,
		kinds:     []memory.Kind{memory.KindProfile, memory.KindPreference, memory.KindInstruction, memory.KindDecision, memory.KindKnowledge},
		roles:     []memory.Role{memory.RoleUser},
		threshold: 0.3,
		keys:      []string{"name", "home", "employer", "job", "vehicle", "age"},
	}
}

// Extractor names who proposes facts from conversations.
func (p *Policy) Extractor() memory.Origin { return p.extractor }

// Eligible reports whether facts may be extracted from turns in this role.
func (p *Policy) Eligible(role memory.Role) bool { return slices.Contains(p.roles, role) }

// Kinds returns the kinds of fact that are kept.
func (p *Policy) Kinds() []memory.Kind { return slices.Clone(p.kinds) }

// Keys returns the attributes of which a subject has one value at a time.
func (p *Policy) Keys() []string { return slices.Clone(p.keys) }

// Expiry returns when a fact of this kind lapses, or zero if it never does.
func (p *Policy) Expiry(kind memory.Kind, statedAt time.Time) time.Time {
	if lifetime := p.lifetimes[kind]; lifetime > 0 {
		return statedAt.Add(lifetime)
	}
	return time.Time{}
}
