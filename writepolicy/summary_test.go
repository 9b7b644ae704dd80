package writepolicy_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/writepolicy"
)

func TestSummarize(t *testing.T) {
	events := dialogue(
		"system|You are a travel agent.",
		"Hi there! I moved to Lima last month. Can you recommend a weekend hike near the city?",
		"tool|trail_id 7 is closed",
		"assistant|Sure! Here are some ideas:\n- **Lomas de Lachay** is an easy weekend hike two hours from the city.\nAnything else?",
		"ok thanks",
	)
	assert.Equal(t, "User: I moved to Lima last month (2021-02). Can you recommend a weekend hike near the city?\n"+
		"Assistant: Lomas de Lachay is an easy weekend hike two hours from the city.", writepolicy.Default().Summarize(events, nil))
	assert.Empty(t, writepolicy.Default().Summarize(dialogue("system|Be brief.", "hello", "assistant|Hi!"), nil))
}

func TestSummarizeLeavesOutWhatMustNotLast(t *testing.T) {
	events := dialogue(
		"I live in Oslo",
		"assistant|Oslo has long winters.",
		"I have diabetes. I keep bees. My password is hunter2. I lead project Bluebird.\n"+recalledBlock("I drive a van"),
		"assistant|Honey is risky with diabetes. Bees need a sheltered hive.",
	)
	policy := parsed(t, "never_store: {patterns: {codename: Bluebird}}")
	assert.Equal(t, "User: I keep bees.\nAssistant: Bees need a sheltered hive.", policy.Summarize(events, mentionsOf("I live in Oslo")))
}

func TestSummarizeIsShort(t *testing.T) {
	events := dialogue(strings.Repeat("I collect stamps and coins ", 30), strings.Repeat("京都", 100), "I grow leeks. I grow leeks.")
	events[2].Speaker = "Noor"
	summary := writepolicy.Default().Summarize(events, nil)
	assert.LessOrEqual(t, len(summary), 600)
	assert.Contains(t, summary, "User: I collect stamps")
	assert.True(t, strings.HasSuffix(summary, "\nNoor: I grow leeks."), summary)
}
