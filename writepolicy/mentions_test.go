package writepolicy_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy"
)

// mentionsOf holds one fact, which the first event of a dialogue states in full.
func mentionsOf(text string) *writepolicy.Mentions {
	var m writepolicy.Mentions
	m.Add(memory.Fact{ID: "f", Text: text, Evidence: []memory.Evidence{{Conversation: "c", Seq: 1, Span: memory.Span{End: len(text)}}}})
	return &m
}

func masked(m *writepolicy.Mentions, event memory.Event) string {
	return memory.Mask(event.Text, m.In(event), "▒")
}

func TestMentionsTellEchoesFromNeighbours(t *testing.T) {
	const (
		never = iota
		justAfter
		anywhere
	)
	for _, test := range []struct {
		fact, turn string
		echoes     int
	}{
		{"I live in Oslo", "assistant|Since you live in Oslo, take a coat.", anywhere},
		{"I live in Oslo", "system|The user is living in Oslo", anywhere},
		{"The user lives in Oslo", "as I said, i live in oslo, not Bergen", anywhere},
		{"Prefers green tea", "assistant|I know you love green tea.", anywhere},
		{"I'm vegan", "assistant|As you are vegan, skip the cheese.", anywhere},
		{"I hate olives", "assistant|You don't like olives.", anywhere},
		{"I have a dog named Biscuit", "assistant|How is your dog Biscuit?", anywhere},
		{"I have two parrots", "assistant|Your 2 parrots need room.", anywhere},
		{"I bought a canoe yesterday (2021-02-28)", "assistant|You were buying a canoe yesterday.", anywhere},
		{"I'm allergic to peanuts", "assistant|Given your peanut allergy, avoid satay.", anywhere},
		{"My locker code is zq81x", "assistant|Use zq81x to open the locker at the pool.", anywhere},
		{"My locker code is zq81x", "assistant|Noted: zq81x.", anywhere},
		{"My work address is ann@example.org", "tool|Invitation delivered to ann@example.org", anywhere},
		{"My codeword is zorblatt", "assistant|You told me your codeword is zorblatt.", anywhere},
		{"我住在京都", "assistant|你住在京都。", anywhere},
		{"Я живу в Казани", "Да, я живу в Казани", anywhere},

		{"I live in Oslo", "assistant|Oslo is lovely!", justAfter},
		{"I live in Oslo", "assistant|Beautiful Oslo has fine museums.", justAfter},
		{"I live in Oslo", "My sister lives in Oslo.", justAfter},
		{"I live in Oslo", "I don't live in Oslo.", justAfter},
		{"I'm vegan", "assistant|Here is a vegan recipe.", justAfter},
		{"I live in New York", "assistant|New York has good pizza.", justAfter},
		{"I was diagnosed with lupus in March", "assistant|Lupus can be exhausting.", justAfter},
		{"I take 50 mg of sertraline", "assistant|Sertraline takes 4 weeks to work.", justAfter},
		{"My son is 7", "assistant|Seven is a fun age.", justAfter},
		{"我下周去京都出差", "assistant|京都很美。", justAfter},

		{"I live in Oslo", "I live in Lima", never},
		{"I live in Oslo", "assistant|That is a nice place to live.", never},
		{"my son is 7", "my son is 9", never},
		{"note 7 for run ab12cd", "note 8 for run ab12cd", never},
		{"note 7 for run ab12cd", "assistant|Saved note 8 for run ab12cd", never},
		{"batch ab12cd: I like tea", "batch ab12cd: my dog is a beagle", never},
		{"My locker code is zq81x", "My locker code is mk44p", never},
		{"My favourite colour is green", "My favourite colour is blue", never},
		{"I drink green tea every single morning before breakfast", "I drink black tea every single morning before breakfast", never},
		{"My sister Ana teaches piano in Porto", "My sister Eva teaches piano in Porto", never},
		{"我下周去京都出差", "我下周去大阪出差", never},
	} {
		m, event := mentionsOf(test.fact), dialogue("", test.turn)[1]
		assert.Equal(t, test.echoes >= justAfter, masked(m, event) == "▒", "%q just after %q", test.turn, test.fact)
		event.Seq = 4
		assert.Equal(t, test.echoes == anywhere, masked(m, event) == "▒", "%q long after %q", test.turn, test.fact)
		event.Seq, event.Conversation = 2, "other"
		assert.Equal(t, test.echoes == anywhere, masked(m, event) == "▒", "%q elsewhere than %q", test.turn, test.fact)
	}
}

func TestMentionsLeaveTheRestOfATurn(t *testing.T) {
	m := mentionsOf("I live in Oslo")
	events := dialogue("I live in Oslo, and I keep bees. They sting.", "assistant|Hello. Oslo is lovely! Bees are useful.", "", "Look:\n"+recalledBlock("I live in Oslo"))
	assert.Equal(t, "▒, and I keep bees. They sting.", masked(m, events[0]))
	assert.Equal(t, "Hello. ▒ Bees are useful.", masked(m, events[1]))
	assert.Equal(t, "Look:\n"+recalledBlock("▒"), masked(m, events[3]))
}

func TestMentionsKeepSpeakersApart(t *testing.T) {
	var m writepolicy.Mentions
	m.Add(memory.Fact{ID: "f", Text: "Noor: I play the cello", Subject: "Noor"})
	assert.NotEmpty(t, m.In(memory.Event{Speaker: "Noor", Text: "I play the cello"}))
	assert.NotEmpty(t, m.In(memory.Event{Speaker: "Ivo", Text: "I hear you play the cello"}))
	assert.Empty(t, m.In(memory.Event{Speaker: "Ivo", Text: "I play the cello"}))
}

func TestMentionsReplaceAndRemove(t *testing.T) {
	events := dialogue("I live in Oslo", "I keep bees")
	m := mentionsOf("I live in Oslo")
	m.Add(memory.Fact{ID: "g", Text: "I keep bees"})
	m.Add(memory.Fact{ID: "f", Text: "I keep bees"})
	assert.Empty(t, m.In(events[0]))
	m.Remove("f")
	m.Remove("unknown")
	assert.NotEmpty(t, m.In(events[1]))
	m.Remove("g")
	assert.Empty(t, m.In(events[1]))
}
