// Package lift takes statements out of conversation. It cuts a clause down to
// what it states, says by rules how likely that is to be worth keeping, and
// completes it from its context so that it reads alone. It edits the speaker's
// words as little as it can.
package lift

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carryover-memory/carryover/memory"
	"github.com/carryover-memory/carryover/writepolicy/internal/claim"
	"github.com/carryover-memory/carryover/writepolicy/internal/phrase"
)

// Statement is a clause without its lead-in.
type Statement struct {
	Span     memory.Span // within the clause
	Text     string
	Words    phrase.Words // of Text
	Claim    claim.Claim
	Worth    Worth
	Remember bool // the speaker asked for it to be remembered
}

// Read cuts the lead-in and the tail off a clause, and rates what is left.
func Read(clause string) Statement {
	words := phrase.Split(clause)
	body := trimLead(words)
	s := cut(clause, body)
	if lead := words[:len(words)-len(body)]; asksToKeep.In(lead) || keepsThis.In(words) {
		// "Note that" is as common in pasted documents as in requests.
		incidental := notes.In(lead) && !firstPerson.In(body) || reminders.Has(body, 0)
		if incidental && body.Is(0, "to") {
			s = cut(clause, interjections.Skip(words))
		}
		if !incidental && len(claim.Topic(s.Words)) > 0 {
			s = cut(clause, body.Trim())
			s.Remember, s.Worth = true, Certain
			return s
		}
	}
	if s.Worth == Reaction || s.Worth < Certain && emptyOpeners.Has(body, 0) {
		if i := laterClause(body); i > 0 {
			if rest := cut(clause, body[i:]); rest.Worth >= Likely && !rest.Dangles() {
				return rest
			}
		}
	}
	return s
}

func cut(clause string, words phrase.Words) Statement {
	words = trimTail(words)
	s := New(words.Of(clause) + closers(clause, words))
	if len(words) > 0 {
		s.Span = memory.Span{Start: words[0].Start, End: words[len(words)-1].End}
	}
	return s
}

var (
	notes        = phrase.New(`note`)
	emptyOpeners = phrase.New(`that|it|this|they|you|sounds|good|nice|glad|i_would|i_will|i_hope`, `my|our * taste|preference|interest`, `my|our taste|preference|interest`)
	clauseEdges  = phrase.List(`, ; - : but and so cool nice great awesome good funny interesting amazing true fine ok okay congrats sorry why when because`)
)

// laterClause finds where the speaker turns to themselves, after a reaction such as "that's cool".
func laterClause(words phrase.Words) int {
	for i := 2; i < len(words)-2; i++ {
		if ownSubject.Has(words, i) && clauseEdges.Has(words, i-1) {
			return i
		}
	}
	return 0
}

// New reads a text that needs no cutting.
func New(text string) Statement {
	s := Statement{Text: capitalize(text)}
	s.Words, s.Claim = phrase.Split(s.Text), claim.Read(s.Text)
	s.Worth = s.rate()
	return s
}

var (
	interjections = phrase.New(`,|-|:|;|.|!|)
		oh|ohh|ugh|ah|aw|aww|hmm|hm|um|uh|wow|haha|hahaha|lol|yeah|yea|yep|yup|yes|nope|nah|ok|okay|hey|hi|hello|thanks|well|so|and|but|also|plus|anyway|anyways|btw|fyi|honestly|actually|personally|unfortunately|luckily|sadly|besides|however|though|although|because|since|cause|ps|p.s
		no|not_really|sure|right|true|cool|nice|great|exactly|absolutely|definitely|totally|indeed|sorry|same|look|listen|see|like|there|correction|update ,|:|-|!
		good morning|afternoon|evening
		thank you
		by the way
		you know ,
		for example|instance|context|reference|background
		for the record
		just so you know
		in fact
		to be honest|fair|clear
		as|like i said|mentioned before|earlier?
		of course
		me too ,`)
	asksToKeep = phrase.New(`please? remember|note that|this? ,|:?
		please? keep|bear in mind that?
		please? do not forget that?
		please? make a note that?
		for future reference
		can|could you please? remember|note that
		i want|need|would_like you to remember that?`)
	keepsThis = phrase.New(`,|-|so|and please? remember that|this|it please? $`, `,|-|so|and please? keep that|this in mind $`)
	reminders = phrase.New(`when|how|what|the_time|me|that_time|to|you|your|it`)
	// asides are openings that only steer the conversation, up to the next mark.
	asides = phrase.New(`speaking|talking of|about
		on that|a|another .. note|topic|subject
		that|this|which|it reminds|makes
		that|this be|was|sounds|seems
		it be|was funny|interesting|true
		while we are
		when it comes to
		as for
		come to think
		now that you
		funny you
		good point|question|idea
		you be right`)
	// framings wrap a statement in talk about it: "I was just thinking about how much".
	framings = phrase.New(`how much|often i`, `why i like|love|enjoy|prefer|hate`, `reminds me that`, `reminds me of? how|why i`, `makes me realize|realise`,
		`i have? just|recently? realized|realised|noticed|remembered that? i|my`, `i have to|must say|admit ,|that? i|my`)
	ownSubject = phrase.New(`i|my|we|our`)
	tails      = phrase.New(`,|-|;|:|!|.|(
		lol|haha|hahaha|btw|though|tho|thanks|please
		by the way
		, too|actually|honestly|you_know|right|so
		and|but|so`)
)

func trimLead(words phrase.Words) phrase.Words {
	for range 8 {
		before := len(words)
		words = interjections.Skip(words)
		if end, ok := asksToKeep.At(words, 0); ok && end < len(words.Trim()) {
			words = words[end:]
		}
		if i := slices.IndexFunc(words, phrase.Word.Mark); i > 0 && i < len(words)-2 && isAside(words, i) {
			words = words[i:]
		}
		if len(words) == before {
			break
		}
	}
	if start, end, ok := framings.Find(words); ok && start < 16 && !claim.MentionsRelation(words[:start]) && !formerUse.In(words[:start]) {
		if i, _, found := ownSubject.Find(words[start+1 : min(end+1, len(words))]); found {
			return words[start+1+i:]
		}
	}
	return words
}

// isAside reports whether the words before the mark at i can go: an aside, or the listener's name.
func isAside(words phrase.Words, i int) bool {
	if i == 1 && words[0].Name() && words.Is(1, ",", "!", "-") && ownSubject.Has(words, 2) {
		return true
	}
	return asides.Has(words, 0) && (firstPerson.In(words[i:]) || words.Is(0, "speaking", "talking"))
}

func trimTail(words phrase.Words) phrase.Words {
	if start, _, ok := keepsThis.Find(words); ok {
		words = words[:start]
	}
	for cut := true; cut; {
		cut = false
		for n := 1; n <= min(3, len(words)) && !cut; n++ {
			if end, ok := tails.At(words, len(words)-n); ok && end == len(words) {
				words, cut = words[:len(words)-n], true
			}
		}
	}
	return words
}

// closers returns the quotation mark or bracket that closes just after the words.
func closers(clause string, words phrase.Words) string {
	if len(words) == 0 {
		return ""
	}
	text, rest := words.Of(clause), strings.TrimLeft(clause[words[len(words)-1].End:], ".,!")
	for _, pair := range [][2]string{{`"`, `"`}, {"“", "”"}, {"[", "]"}, {"*", "*"}, {" '", "'"}, {"`", "`"}} {
		open, closer := pair[0], pair[1]
		unclosed := strings.Count(text, open)%2 == 1 && (open == closer || !strings.HasSuffix(text, closer))
		if open == "[" {
			unclosed = strings.LastIndex(text, open) > strings.LastIndex(text, closer)
		}
		if unclosed && strings.HasPrefix(rest, closer) {
			return closer
		}
	}
	return ""
}

// capitalize raises the first letter, unless the first word is an identifier such as "pnpm-lock" or "iOS".
func capitalize(text string) string {
	first, _, _ := strings.Cut(text, " ")
	r, size := utf8.DecodeRuneInString(text)
	if size == 0 || strings.ContainsFunc(first, func(r rune) bool { return !unicode.IsLower(r) && !strings.ContainsRune("'’,", r) }) {
		return text
	}
	return string(unicode.ToUpper(r)) + text[size:]
}
