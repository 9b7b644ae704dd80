package phrase_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"I can’t go, it's Ada's turn!":      "i can not go , it is ada 's turn !",
		"white-water — 8,000 at 9:15":       "white water - 8,000 at 9:15",
		`"C++" and ada@example.com cost $5`: "c++ and ada@example.com cost $ 5",
		"J.J. is -5 on 2021-02-28.":         "j.j. is -5 on 2021-02-28 .",
	} {
		var got []string
		for _, word := range phrase.Split(text) {
			got = append(got, word.Text)
		}
		assert.Equal(t, want, strings.Join(got, " "))
	}
}

func TestFind(t *testing.T) {
	for _, test := range []struct{ pattern, text, want string }{
		{"live|reside in", "She lives in Oslo", "lives in"},
		{"a big? fan", "I'm a fan", "a fan"},
		{"very? fond", "I am fond of it", "fond"},
		{"be in_love", "We are in love", "are in love"},
		{"# * old", "He is seven years old", "seven years old"},
		{"from .. to", "from New York to Lima", "from New York to"},
		{"from .. to", "from here, to there", ""},
		{"be over $", "It is over, finally", "is over"},
		{"be over $", "It is over there", ""},
	} {
		words := phrase.Split(test.text)
		start, end, _ := phrase.New(test.pattern).Find(words)
		assert.Equal(t, test.want, words[start:end].Of(test.text), test.pattern)
	}
}
