package app

import (
	"github.com/carryover-memory/carryover/memory"
)

// completeManifest fills in a caller's manifest, or says where it contradicts itself.
// conversation is the one that the thing is written in, if any.
func completeManifest(field string, m memory.Manifest, conversation string, usual memory.Lifetime) (memory.Manifest, error) {
	switch {
	case m.Lifetime != "":
	case m.TTL > 0:
		m.Lifetime = memory.LifetimeDuration
	case m.Run != "":
		m.Lifetime = memory.LifetimeRun
	default:
		m.Lifetime = usual
	}
	bound := m.Lifetime == memory.LifetimeRun || m.Lifetime == memory.LifetimeConversation
	switch {
	case (m.Lifetime == memory.LifetimeDuration) != (m.TTL > 0):
		return m, memory.Invalidf(field+".ttl", "goes with a lifetime of a duration, which needs one")
	case (m.Lifetime == memory.LifetimeRun) != (m.Run != ""):
		return m, memory.Invalidf(field+".run_id", "goes with a lifetime of a run, which needs one")
	case bound && conversation == "":
		return m, memory.Invalidf("conversation", "is required with a lifetime of a %s", m.Lifetime)
	case bound:
		m.Conversation = conversation
	}
	return m, nil
}
