package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/internal/testbin"
	pb "github.com/carryover-memory/carryover/proto/carryover/v1"
)

// monday names the conversation that the commands that cannot be undone are aimed at.
const monday = " --user ana --conversation monday"

func inMonday(env testbin.Env) testbin.Env {
	return env.With("CARRYOVER_USER=ana", "CARRYOVER_CONVERSATION=monday")
}

// output runs a command line that must succeed.
func output(t *testing.T, env testbin.Env, line string, more ...string) string {
	t.Helper()
	return env.Output(t, words(line, more...)...)
}

// history joins the texts that 'events' lists.
func history(t *testing.T, env testbin.Env, flags string) string {
	t.Helper()
	var texts []string
	for _, event := range answer(t, env, &pb.ListEventsResponse{}, words("events "+flags)...).GetEvents() {
		texts = append(texts, event.GetText())
	}
	return strings.Join(texts, " ")
}

func appendEach(t *testing.T, env testbin.Env, texts []string, flags string) {
	t.Helper()
	var lines strings.Builder
	for _, text := range texts {
		fmt.Fprintf(&lines, "{\"text\":%q}\n", text)
	}
	assertFails(t, env.Pipe(t, lines.String(), words("append "+flags)...), 0)
}

func TestConversationsAreDeclaredFoundAndClosed(t *testing.T) {
	t.Parallel()
	env := inMonday(serve(t))
	assertEmpty(t, env.Run(t, "conversations", "list"), "No conversations of ana")
	output(t, env, "append --agent planner --run-id r1 --trace-id t1 --expected-seq 0 Plan my trip")
	assertFails(t, env.Run(t, words("append --expected-seq 0 Again")...), exitFailed, "last_seq is 1")
	assert.Regexp(t, `(?s)history +provider\nlabels +copy\nhandle +acme response p1\n`,
		output(t, env, "conversations create --conversation hosted --provider acme --provider-response p1 --keep-copy"))
	assert.Contains(t, output(t, env, "conversations open --conversation hosted"), "acme response p1")
	output(t, env, "conversations create --conversation private --history-owner nobody")
	assertFails(t, env.Run(t, words("append --conversation private Hello")...), exitFailed, "nobody holds")

	for key, id := range map[string]string{"r1": "monday", "t1": "monday", "p1": "hosted"} {
		assert.Regexp(t, `^USER.*\nana +`+id+` .*\n$`, output(t, env, "conversations find "+key))
	}
	assertEmpty(t, env.Run(t, words("conversations find r2")...), "No conversation of ana")
	assert.Regexp(t, `^USER.*\nana +monday +planner +service +1 .* Plan my trip\n$`, output(t, env, "conversations list --agent planner"))
	output(t, env, "conversations rename The trip")
	output(t, env, "conversations close"+monday)
	assert.Regexp(t, `(?s)title +The trip.*labels +closed`, output(t, env, "conversations show"))
	assert.NotContains(t, output(t, env, "conversations list --open-only"), "monday")
}

func TestHistoryIsReadForkedCutAndWatched(t *testing.T) {
	t.Parallel()
	env := inMonday(serve(t))
	appendEach(t, env, words("a b c d e"), "")
	assert.Equal(t, "d c", history(t, env, "--before-seq 5 --last 2 --newest-first"))
	assert.Equal(t, "d e", history(t, env, "--after-seq 3"))

	assert.Regexp(t, `forked from +monday#3`, output(t, env, "conversations fork --at-seq 3 other"))
	assert.Regexp(t, `(?s)Took 1 event out of monday of ana.* e\n$`, output(t, env, "conversations pop"+monday))
	assertFails(t, env.Run(t, words("conversations pop --expected-seq 5"+monday)...), exitFailed, "last_seq is 6")
	assert.Contains(t, output(t, env, "conversations pop --last 0"+monday), "Took 0 events")
	assertFails(t, env.Run(t, words("conversations clear --user ana --conversation mnoday")...), exitFailed, "spelling")
	output(t, env.With("CARRYOVER_LAST=9"), "conversations pop"+monday)
	assert.Equal(t, "a b c", history(t, env, ""))
	output(t, env, "conversations clear"+monday)
	assert.Empty(t, history(t, env, ""))
	assert.Equal(t, "a b c", history(t, env, "--conversation other"))

	output(t, env, "append f")
	output(t, env, "conversations close"+monday)
	assert.Regexp(t, `from 1 on were taken out\.\n9 .* user  f\nThe conversation is closed\.\n$`, output(t, env, "conversations watch --after-seq 0"))
}

func TestExpectedSeqHoldsAcrossBatches(t *testing.T) {
	t.Parallel()
	env := inMonday(serve(t))
	appendEach(t, env, words(strings.Repeat("a ", 1000)+"z"), "--expected-seq 0")
	assert.Equal(t, "z", history(t, env, "--after-seq 1000"))
}

func TestWindowsAndSnapshots(t *testing.T) {
	t.Parallel()
	env := inMonday(serve(t))
	appendEach(t, env, words("one two three"), "")
	assertFails(t, env.Pipe(t, `{"role":"assistant","callIds":["c1"],"payload":"AP8="}`, "append"), 0)
	assertFails(t, env.Run(t, words("conversations window --max-events 1")...), 0, "1 event", "did not fit")
	output(t, env, "conversations compact --to-seq 2 She counted.")
	const window = `^summary +She counted\.\nSEQ.*\n3 .*three\n\nLeft out: calls with no result\n.*\n4 .*\[calls c1\]\n$`
	assert.Regexp(t, window, output(t, env, "conversations window"))

	saved := tempFile(t, output(t, env, "conversations snapshot save"))
	output(t, env, "conversations snapshot load --conversation copy", saved)
	assert.Regexp(t, window, output(t, env, "conversations window --conversation copy"))
	assert.Contains(t, output(t, env, "conversations open --conversation mine --snapshot", saved), "She counted.")
	assertFails(t, env.Run(t, words("conversations snapshot load", saved)...), exitFailed, "already has a conversation")
	assertFails(t, env.Pipe(t, "[]", words("conversations snapshot load -")...), exitFailed, "not a snapshot")
}

func TestOpenAccountsForWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	env := inMonday(serve(t))
	tea := addFact(t, env, "Ana likes green tea.")
	home := addFact(t, env, "--attribute", "home", "Ana lives in Oslo.")
	gate := addFact(t, env, words("--owner airline --for-run r1 --fresh-for 2h", "Ana flies from gate nine.")...)
	assert.Regexp(t, `owner +airline\nlifetime +run r1\nfresh for +2h0m0s`, output(t, env, "facts show", gate))
	assert.Contains(t, output(t, env, "recall --run-id r1 gate"), "gate nine")
	assert.NotContains(t, output(t, env, "recall gate"), "gate nine")
	output(t, env, "append Hello")
	output(t, env, "state put order shipped --owner orders --replay refresh")
	output(t, env, "state put seat 14C --sensitivity pii --ttl 1h")
	assert.Regexp(t, `lifetime +duration 1h0m0s\nsensitivity +pii`, output(t, env, "state get seat"))
	output(t, env, "facts retract --reason bored", tea)

	opened := output(t, env, "conversations open --latest --profile --current", "home=Ana lives in Lima.")
	for _, line := range []string{
		`\] Hello`, `Ana lives in Lima`, `replayed +history +monday`, `refresh +state +order +orders +refresh`,
		`withheld +state +seat +- +sensitive`, `withheld +fact +` + home + ` +- +overridden`, tea + ` +retracted`,
	} {
		assert.Regexp(t, line, opened)
	}
	assert.NotRegexp(t, `shipped|14C|Oslo|green tea`, opened)
	assert.Regexp(t, `(?s)14C.*Oslo`, output(t, env, "conversations open --include-sensitive --profile"))
	assert.Equal(t, strings.TrimSpace(answer(t, env, &pb.OpenConversationResponse{}, "conversations", "open").GetContext()),
		strings.TrimSpace(output(t, env, "conversations open --context")))
}

func TestRecallsShowWhatARunKnew(t *testing.T) {
	t.Parallel()
	env := inMonday(serve(t))
	output(t, env, "append --wait --role tool The tea arrives on Friday.")
	green, black := addFact(t, env, "Ana likes green tea."), addFact(t, env, "Ana keeps her tea in a red tin.")
	addFact(t, env, "--space", "team", "Tea is served at four.")
	output(t, env, "recall --conversation tuesday --space team --trace-id t1 tea")
	output(t, env, "facts retract --reason bored", green)
	output(t, env, "facts forget --user ana", black)

	known := output(t, env, "recalls --trace-id t1")
	for _, line := range []string{
		`ana +tuesday +fact +` + green + ` +retracted +Ana likes green tea`, black + ` +gone +-\n`,
		`fact:team .* current +Tea is served`, `turn +monday/\S+ +- +The tea arrives`,
	} {
		assert.Regexp(t, line, known)
	}
	assertEmpty(t, env.Run(t, words("recalls --trace-id t2")...), "No recall for ana")
}

func TestWhatCannotBeUndoneIsNotAimedByVariables(t *testing.T) {
	t.Parallel()
	env := inMonday(testbin.NewEnv(t)).With("CARRYOVER_API_KEY=unused")
	for _, name := range words("close pop clear") {
		assertFails(t, env.Run(t, "conversations", name, "--user", "ana"), exitUsage, "does not read CARRYOVER_CONVERSATION")
		assertFails(t, env.Run(t, "conversations", name, "--conversation", "monday"), exitUsage, "does not read CARRYOVER_USER")
	}
	for _, line := range []string{"tasks finish", "tasks abandon", "approvals grant", "approvals deny", "effects complete", "effects abandon"} {
		assertFails(t, env.Run(t, words(line, "x")...), exitUsage, "does not read CARRYOVER_USER")
	}
}
