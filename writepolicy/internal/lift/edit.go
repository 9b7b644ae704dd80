package lift

import (
	"strings"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

var (
	joints    = phrase.New(`,|;|and|-  and? i|my|we|our`, `,? and live|work|drive|have|love|like|hate|prefer|enjoy|am|do_not|own|speak|study`)
	continues = phrase.New(`used to`, `no longer`, `anymore|if|when|whenever|because`, `;|,|- i much|would? prefer|rather`)
)

// maxSplitWords leaves run-on text whole, since each cut reads the rest again.
const maxSplitWords = 50

// Split reads a clause that may hold several facts, as "I'm Sam and I live in
// Oslo" does, so that one can change without the other.
func Split(clause string) []Statement {
	whole := Read(clause)
	words := phrase.Split(whole.Span.Of(clause))
	if len(words) > maxSplitWords || whole.Claim.Standing || continues.In(words) {
		return []Statement{whole}
	}
	for i := 2; i < len(words); i++ {
		end, ok := joints.At(words, i)
		if !ok || words.Is(i-1, ",") {
			continue
		}
		at := whole.Span.Start + words[i].Start
		left := Read(clause[:at])
		if left.Worth < Likely || len(left.Claim.Parts) == 0 || len(left.Claim.Parts[0].Object) == 0 || words.Is(i-2, "my", "our") && words.Is(end-1, "i") {
			continue
		}
		if rest := splitRest(clause, at, left); rest[0].Worth >= Likely && !rest[0].Dangles() && !rest[0].Facet() {
			return append([]Statement{left}, rest...)
		}
		break
	}
	return []Statement{whole}
}

// splitRest reads what follows a joint, lending it the subject "I" if it has none.
func splitRest(clause string, at int, left Statement) []Statement {
	rest := interjections.Skip(phrase.Split(clause[at:]))
	if len(rest) == 0 {
		return []Statement{{}}
	}
	at += rest[0].Start
	lent := ""
	if !ownSubject.Has(rest, 0) {
		if !left.Words.Is(0, "i") {
			return []Statement{{}}
		}
		lent = "I "
	}
	statements := Split(lent + clause[at:])
	for i, s := range statements {
		statements[i].Span = memory.Span{Start: at + max(s.Span.Start-len(lent), 0), End: at + max(s.Span.End-len(lent), 0)}
		if left.Remember {
			statements[i].Remember, statements[i].Worth = true, Certain
		}
	}
	return statements
}

var (
	turns     = phrase.New(`,? but|and now|lately|nowadays|these_days? ,? i|we|my`, `,|;|- now|lately|nowadays|these_days ,? i|we|my`)
	pronouns  = phrase.List(`it them him her`)
	formerUse = phrase.New(`used to`)
)

// Present cuts "I used to live in Oslo, but" from a statement whose remainder
// replaces the old value by itself. Otherwise the old value has to stay, since
// it is all that tells which fact has ended.
func (s Statement) Present() Statement {
	start, end, ok := turns.Find(s.Words)
	if !ok || !formerUse.In(s.Words[:start]) || len(s.Claim.Parts) < 2 {
		return s
	}
	old, words := s.Claim.Parts[0], s.Words[end-1:]
	text := words.Of(s.Text) + s.Text[words[len(words)-1].End:]
	now := claim.Read(text)
	if len(now.Parts) == 0 {
		return s
	}
	switch object := now.Parts[0].Object; {
	case old.Key != "" && old.Key == now.Key():
	case old.Sort == claim.Taste && now.Parts[0].Sort == claim.Taste && now.Parts[0].Negative == old.Negative &&
		len(object) == 1 && pronouns.Has(object, 0) && len(old.Object) > 0 && !pronouns.Has(old.Object, 0):
		text = text[:object[0].Start] + old.Object.Of(s.Text) + text[object[0].End:]
	default:
		return s
	}
	if !now.Change {
		text = "Now " + lowerFirst(text)
	}
	return s.reworded(text)
}

func (s Statement) reworded(text string) Statement {
	next := New(text)
	next.Span, next.Remember, next.Worth = s.Span, s.Remember, max(next.Worth, min(s.Worth, Unlikely))
	if s.Remember {
		next.Worth = Certain
	}
	return next
}

func lowerFirst(text string) string {
	if words := phrase.Split(text); words.Is(0, "my", "we", "our", "the", "a", "an") {
		return strings.ToLower(text[:1]) + text[1:]
	}
	return text
}
