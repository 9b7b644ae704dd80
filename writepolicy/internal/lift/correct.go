package lift

import (
	"slices"
	"strings"

	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

var (
	correctionCues = phrase.New(`correction :|,|-
		sorry|oops|no|wait|actually|typo|whoops ,|:|-|.|!? wait|sorry|no? ,? i? meant|mean to_say? :|,?
		i meant to_say?
		sorry|oops|no|wait|actually? ,? make that
		sorry|oops|no|wait|actually|whoops ,? it be|was|should_be
		that should be|say|have_been
		scratch that ,|:|-`)
	denials  = phrase.New(`,? not`)
	calendar = [2]*phrase.Set{
		phrase.List(`monday tuesday wednesday thursday friday saturday sunday`),
		phrase.List(`january february march april may june july august september october november december`),
	}
)

const maxCorrectionWords = 4

// correction returns the value that a bare "Correction: Quito" gives, and the one that it denies, if any.
func correction(text string) (value, wrong phrase.Words) {
	words := phrase.Split(text[:min(len(text), 200)])
	end, ok := correctionCues.At(words, 0)
	if !ok {
		return nil, nil
	}
	value = words[end:].Trim()
	if value.Is(0, "it") && value.Is(1, "be", "was") {
		value = value[2:]
	}
	if start, end, ok := denials.Find(value); ok {
		value, wrong = value[:start], value[end:].Trim()
	}
	if value = trimTail(value); len(value) > maxCorrectionWords || firstPerson.In(value) || slices.ContainsFunc(value, phrase.Word.Mark) {
		return nil, nil
	}
	return value, wrong
}

// Corrects reports whether text is a bare correction, which means nothing alone.
func Corrects(text string) bool {
	value, _ := correction(text)
	return len(value) > 0
}

// Correct applies a bare correction to the statement that it corrects.
func Correct(previous, text string) (corrected string, ok bool) {
	value, wrong := correction(text)
	if len(value) == 0 {
		return "", false
	}
	c := claim.Read(previous)
	old := replaceable(phrase.Split(previous), c, value, wrong)
	if len(old) == 0 || strings.EqualFold(old.Of(previous), value.Of(text)) {
		return "", false
	}
	corrected = previous[:old[0].Start] + value.Of(text) + previous[old[len(old)-1].End:]
	if now := claim.Read(corrected); !now.Clashes(c, func(string) bool { return now.Fills() }).Clear {
		corrected = strings.TrimRight(corrected, ".!") + ", not " + old.Of(previous)
	}
	return corrected, true
}

// replaceable finds the words that a corrected value stands for: the ones denied, or the last of its type.
func replaceable(words phrase.Words, c claim.Claim, value, wrong phrase.Words) phrase.Words {
	words = asideStart.Before(words)
	for i := 0; len(wrong) > 0 && i+len(wrong) <= len(words); i++ {
		if slices.EqualFunc(words[i:i+len(wrong)], wrong, func(a, b phrase.Word) bool { return a.Text == b.Text }) {
			return words[i : i+len(wrong)]
		}
	}
	if len(wrong) > 0 {
		return nil
	}
	want := typeOf(value[0])
	for _, part := range c.Parts {
		if part.Key != "" && !part.Negative && len(part.Object) > 0 && typeOf(part.Object[0]) == want {
			return part.Object
		}
	}
	fits := func(w phrase.Word) bool {
		return typeOf(w) == want && (want != typeOther || w.Name() && value[0].Capital)
	}
	for end := len(words); end > 0; end-- {
		start := end
		for start > 0 && fits(words[start-1]) {
			start--
		}
		if start < end {
			return words[start:end]
		}
	}
	return nil
}

var asideStart = phrase.New(`(`, `, not`)

const (
	typeNumber = len(calendar) + iota
	typeOther
)

func typeOf(word phrase.Word) int {
	for i, names := range calendar {
		if names.Has(phrase.Words{word}, 0) {
			return i
		}
	}
	if word.Number() {
		return typeNumber
	}
	return typeOther
}
