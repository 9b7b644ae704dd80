package retrieval

import (
	"encoding/hex"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/carryover-memory/carryover/memory"
)

func passagesOf(text string) []string {
	var passages []string
	for _, p := range Split(text) {
		passages = append(passages, p.Span.Of(text))
	}
	return passages
}

func TestWordsMatch(t *testing.T) {
	for _, c := range []struct{ stored, query string }{
		{"She was RUNNING late", "runs"},
		{"I bought a kayak", "what did I buy?"},
		{"Un café à Zürich", "CAFE"},
		{"Un cafe a Zurich", "zu\u0308rich"},
		{"Hauptstraße in Łódź", "HAUPTSTRASSE"},
		{"Hauptstraße in Łódź", "lodz"},
		{"ΟΔΟΣ Αθηνάς", "οδός"},
		{"İstanbul trip", "istanbul"},
		{"Ёлка дома", "елка"},
		{"مَدْرَسَة كبيرة", "مدرسة"},
		{"मुझे किताब पसंद है", "किताब"},
		{"ｆｕｌｌ ｗｉｄｔｈ", "width"},
		{"hyphen\u00adation matters", "hyphenation"},
		{"Ada’s bicycle", "ada"},
		{"près de l'hôtel", "hotel"},
		{"my dog 🐕 barks", "🐕"},
		{"before\x00after", "after"},
		{"broken\xff\xed\xa0\xbdbytes", "\x00bytes\xff"},
		{"我下周去京都出差", "京都"},
		{"我的猫很可爱", "猫"},
		{"来週ラーメンを食べに行きます", "ﾗｰﾒﾝ"},
		{"다음 주에 교토로 출장을 갑니다", "교토"},
		{"집에 갑니다", "집"},
		{"สัปดาห์หน้าฉันจะไปเกียวโต", "เกียวโต"},
		{"我用iPhone拍照", "iphone"},
		{"plan a-b", "a-b"},
		{"I write c++ (x:y)", "c++ (x:y)"},
		{"cats sleep", `NOT "cats* OR (`},
	} {
		ix := indexOf(turn(1, 1, c.stored), turn(2, 1, "something else entirely"))
		hits := ix.Search(query(c.query))
		if assert.Equal(t, []Ref{{Conversation: 1, Seq: 1}}, refsOf(hits), "%q in %q", c.query, c.stored) {
			assert.Positive(t, hits[0].Score.Words)
		}
	}
}

func TestWordsDoNotMatch(t *testing.T) {
	for _, c := range []struct{ stored, query string }{
		{"it is in the garden", "what is the time?"},
		{"I won't go", "who won?"},
		{"Ada's bicycle", "Bob's"},
		{"मुझे काम पसंद है", "कम"},
		{"bad \xff byte", "\xfe"},
		{"anything", `"`},
		{"anything", "*"},
	} {
		assert.Empty(t, indexOf(turn(1, 1, c.stored)).Search(query(c.query)), "%q in %q", c.query, c.stored)
	}
}

// Terms are stored. If this fails, rows already written no longer match queries:
// the format needs a new version, and those rows new terms.
func TestTermsAreStable(t *testing.T) {
	assert.Equal(t, "010278d6025351f8c43782695b430124cbd1490173f1c64c026c9dc25801e98a507a01",
		hex.EncodeToString(Terms("I bought cafés in 京都, cafés!")))
}

func TestUnreadableTermsMatchNothing(t *testing.T) {
	good := Terms("kayak")
	for _, terms := range [][]byte{nil, good[:4], good[:len(good)-1], append([]byte{99}, good[1:]...)} {
		ix := indexOf(turn(1, 1, "", func(r *Record) { r.Terms = terms }))
		assert.Empty(t, ix.Search(query("kayak")))
		assert.Len(t, ix.Search(query("")), 1)
	}
}

func TestSplitCutsAtTheStrongestBoundary(t *testing.T) {
	sentence := "The ferry leaves the harbour at dawn. "
	paragraph := strings.TrimSpace(strings.Repeat(sentence, 10))
	assert.Equal(t, []string{paragraph, paragraph}, passagesOf(paragraph+"\r\n\r\n"+paragraph))

	for ending, unit := range map[string]string{
		"dawn[.]": sentence, "(harbour|ferry)": "harbour ferry ", "。": "我下周去京都出差。",
		"\u0301": "e\u0301", "🚀": "👩🏽‍🚀",
	} {
		passages := passagesOf(strings.Repeat(unit, 400))
		assert.Greater(t, len(passages), 1, unit)
		for _, passage := range passages {
			assert.Regexp(t, ending+"$", passage)
		}
	}
}

func TestSplitLeavesOutBlanksAndRecalledContext(t *testing.T) {
	block := Pack([]Item{{Text: "I live in Oslo"}}, 1, 1000, now).Text
	assert.Empty(t, Split(""))
	assert.Empty(t, Split(" \n\t\u3000\x00"))
	assert.Empty(t, Split(block))
	assert.Equal(t, []string{"Before.", "After."}, passagesOf("Before.\n"+block+"\nAfter."))
}

func TestSplitCoversTheRestOnCharacterBoundaries(t *testing.T) {
	unit := textOf(12, "word ", ". ", "\n\n", "京都", "😀", "\u200d", "\u0301", "\x00", "\xff", "   ", memory.RecalledItem)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(unit.Draw(t, "unit"), rapid.IntRange(1, 400).Draw(t, "times"))
		recalled := memory.RecalledSpans(text)
		var spans []memory.Span
		for _, p := range Split(text) {
			require.Less(t, p.Span.Start, p.Span.End)
			if len(spans) > 0 {
				require.LessOrEqual(t, spans[len(spans)-1].End, p.Span.Start)
			}
			if utf8.ValidString(text) {
				require.True(t, utf8.ValidString(p.Span.Of(text)))
			}
			require.Empty(t, memory.RecalledSpans(p.Span.Of(text)))
			spans = append(spans, p.Span)
		}
		require.Empty(t, strings.TrimFunc(memory.Mask(text, append(spans, recalled...), ""), isBlank))
	})
}

func TestTheLastLineOfALongTurnIsFound(t *testing.T) {
	last := "My locker code is under the geranium."
	text := strings.Repeat("Nothing much happened on that day. ", memory.MaxEventTextBytes/36) + "\n" + last
	var ix Index
	for part, p := range Split(text) {
		ix.Put(Record{Ref: Ref{Conversation: 1, Seq: 1}, Part: part, Span: p.Span, Terms: p.Terms})
	}
	hits := ix.Search(query("geranium"))
	require.Len(t, hits, 1)
	assert.Contains(t, hits[0].Span.Of(text), last)
}
